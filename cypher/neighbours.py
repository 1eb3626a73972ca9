"""User-user cosine, which Cypher computes on the live graph."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from venuerec.cypher.graph import Graph
from venuerec.domain.weights import Weighting

EVERYONE = 2**31 - 1  # as a limit
_WEIGHT_PROPERTIES = {"log": "weight", "raw": "strength", "binary": "weight"}  # if missing, the count


class NeighbourRule(NamedTuple):
    weighting: Weighting
    neighbours: int
    min_common: int

    def parameters(self) -> dict[str, Any]:
        properties = {"weight": _WEIGHT_PROPERTIES[self.weighting], "norm": f"norm_{self.weighting}"}
        limits = {"neighbours": self.neighbours, "min_common": self.min_common}
        return properties | limits | {"binary": self.weighting == "binary"}


class FoundNeighbours(NamedTuple):
    """The most similar first."""

    users: list[str]
    similarities: list[float]
    common: list[int]


def find_neighbours(
    graph: Graph, rule: NeighbourRule, user: str | None, posted: Mapping[str, float]
) -> FoundNeighbours:
    """Of a stored user, or else of a posted history, given as weights by venue."""
    visits = [{"venue": venue, "weight": weight} for venue, weight in posted.items()]
    rows = graph.read("neighbours/of_anyone", user=user or "", posted={"visits": visits}, **rule.parameters())
    return FoundNeighbours._make(rows[0])


def find_neighbours_among(
    graph: Graph, rule: NeighbourRule, history: Mapping[str, float], users: Sequence[str]
) -> FoundNeighbours:
    """`history` has the weights by venue, scaled to length 1."""
    rows = graph.read("neighbours/among", search={"history": history, "users": users}, **rule.parameters())
    return FoundNeighbours._make(rows[0])
