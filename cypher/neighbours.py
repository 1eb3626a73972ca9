"""User-user cosine, which Cypher computes on the live graph."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from venuerec.cypher.graph import Graph, query_text
from venuerec.domain.weights import Weighting

EVERYONE = 2**31 - 1  # as a limit
_WEIGHTS = {"log": "pair.weight", "raw": "coalesce(pair.strength, pair.count)", "binary": "sign(pair.weight)"}


class NeighbourRule(NamedTuple):
    weighting: Weighting
    neighbours: int
    min_common: int


class FoundNeighbours(NamedTuple):
    """The most similar first."""

    users: list[str]
    similarities: list[float]
    common: list[int]


def find_neighbours(
    graph: Graph, rule: NeighbourRule, user: str | None, posted: Mapping[str, float]
) -> FoundNeighbours:
    """Of a stored user or, if it is given, of a history: its weights by venue, scaled to length 1."""
    return _find(graph, "neighbours/of_anyone", rule, user=user or "", posted=posted)


def find_neighbours_among(
    graph: Graph, rule: NeighbourRule, history: Mapping[str, float], users: Sequence[str]
) -> FoundNeighbours:
    return _find(graph, "neighbours/among", rule, search={"history": history, "users": users})


def _find(graph: Graph, query: str, rule: NeighbourRule, **parameters: Any) -> FoundNeighbours:
    parameters |= {"neighbours": rule.neighbours, "min_common": rule.min_common}
    return FoundNeighbours._make(graph.read_text(_weighted(query, rule.weighting), parameters)[0])


@cache
def _weighted(query: str, weighting: Weighting) -> str:
    """The files are written for `log`. A parameter would have Neo4j choose again for every visit.

    Their test `similarity < 2` drops the quotient of a norm too small to hold in a number.
    """
    text = query_text(query).replace(_WEIGHTS["log"], _WEIGHTS[weighting])
    return text.replace("norm_log", f"norm_{weighting}")
