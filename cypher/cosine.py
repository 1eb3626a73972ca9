"""User-user cosine: runs the query, and splits its scores among the user's own venues."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from cypher.areas import Circle
from cypher.eligibility import EVERYTHING
from cypher.graph import Graph
from cypher.users import history_parameters

Weighting = Literal["log", "raw", "binary"]
Aggregate = Literal["sum", "mean"]
Paths = list[tuple[int, float]]  # the neighbours who went to a venue, by position, with their weights


@dataclass(frozen=True)
class CosineRule:
    weighting: Weighting = "log"
    aggregate: Aggregate = "sum"
    neighbours: int | Literal["all"] = 100
    min_common: int = 2


class Contribution(NamedTuple):
    """What one of the user's own venues adds to a score."""

    venue_id: str
    name: str | None
    hidden: bool
    amount: float


@dataclass(frozen=True)
class CosineResult:
    rule: CosineRule
    known: bool
    dismissed: list[str]
    visited: list[str]
    norm: float
    neighbours: list[
        tuple[str, float, int, float]
    ]  # id, similarity, venues in common, norm; most similar first
    venues: list[str]  # best first, not yet filtered
    scores: list[float]
    paths: list[Paths]
    complete: bool  # no other venue has a score
    own: list[tuple[str, str | None, bool | None, float]]  # id, name, hidden, weight; no travel venues
    own_paths: list[tuple[str, Paths]]  # of the own venues that are not among `venues`

    def contributions(self, venue: str) -> list[Contribution]:
        """Own venue s gives the sum over neighbours n of w(u,s)·w(n,s)·w(n,venue) / (‖u‖‖n‖)."""
        paths = self._paths[venue]
        divisor = sum(self.neighbours[n][1] for n, _ in paths) if self.rule.aggregate == "mean" else 1
        amounts: dict[int, float] = defaultdict(float)
        for neighbour, weight in paths:
            for own, share in self._shares[neighbour]:
                amounts[own] += share * weight
        return [
            Contribution(self.own[own][0], self.own[own][1], bool(self.own[own][2]), amount / divisor)
            for own, amount in amounts.items()
        ]

    @cached_property
    def _paths(self) -> dict[str, Paths]:
        return dict(zip(self.venues, self.paths, strict=True)) | dict(self.own_paths)

    @cached_property
    def _shares(self) -> list[list[tuple[int, float]]]:
        """Each neighbour's similarity, split among the venues in common."""
        shares: list[list[tuple[int, float]]] = [[] for _ in self.neighbours]
        for own, (venue, _, _, own_weight) in enumerate(self.own):
            for neighbour, weight in self._paths.get(venue, ()):
                shares[neighbour].append(
                    (own, own_weight * weight / self.norm / self.neighbours[neighbour][3])
                )
        return shares


def cosine(
    graph: Graph,
    user: str | None,
    counts: Mapping[str, float],
    rule: CosineRule,
    depth: int,
    been_to: Circle | None = None,
) -> CosineResult:
    """Scores for a stored user, or for counts by venue: at least `depth` unvisited venues, if so many
    have a score. At depth 0 only the neighbours are found."""
    (found,) = graph.read(
        "recommend/cosine",
        ask=history_parameters(user, counts) | {"been_to": been_to and been_to.parameter()},
        weighting=rule.weighting,
        mean=rule.aggregate == "mean",
        neighbours=EVERYTHING if rule.neighbours == "all" else rule.neighbours,
        min_common=rule.min_common,
        depth=min(depth, EVERYTHING // 2),
    )
    return CosineResult(rule, **found)
