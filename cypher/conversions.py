"""How often a venue that an app showed was then visited. Both queries read every `SHOWN` relationship."""

from typing import NamedTuple

from venuerec.cypher.graph import Graph
from venuerec.domain.values import DAY


class DayOfSource(NamedTuple):
    source: str  # "" if the app gave none
    day: int  # from 0, the first that was asked for
    shown: int
    visited: int


def count_conversions(graph: Graph, since: int, days: int, window: int) -> list[DayOfSource]:
    span = {"since": since, "until": since + days * DAY, "day": DAY, "window": window}
    return list(map(DayOfSource._make, graph.stream("conversions/by_source_and_day", **span)))


def latest_showing(graph: Graph) -> int | None:
    ((time,),) = graph.stream("conversions/latest")
    return None if time is None else int(time)
