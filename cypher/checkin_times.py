"""The times of check-ins, of which an index holds only each pair's first and last."""

from collections.abc import Sequence
from typing import NamedTuple

from venuerec.cypher.graph import Graph
from venuerec.domain.values import NO_TIME


class UserPeriod(NamedTuple):
    user: str
    start: int = NO_TIME + 1
    end: int = -(NO_TIME + 1)


class CheckinTimes(NamedTuple):
    """Of one user, side by side."""

    venues: list[str]
    times: list[list[int]]


def read_checkin_times(graph: Graph, periods: Sequence[UserPeriod]) -> list[CheckinTimes]:
    """One for each period. Both of its ends belong to it."""
    rows = graph.run_on_leader("visits/times", batch={"periods": list(map(list, periods))})
    return list(map(CheckinTimes._make, rows[0]["users"]))
