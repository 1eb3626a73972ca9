"""User-user cosine: runs the query, and splits its scores among the user's own venues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from cypher.areas import Circle
from cypher.eligibility import EVERYTHING
from cypher.graph import Graph
from cypher.users import history_parameters

Weighting = Literal["log", "raw", "binary"]
Aggregate = Literal["sum", "mean"]
Weighted = list[tuple[int, float]]  # positions in another list, each with a number

COMPARED_PER_NEIGHBOUR = 7
SHORT_LIST, CUT_AT_NEIGHBOUR = 50, 4


@dataclass(frozen=True)
class CosineRule:
    weighting: Weighting = "log"
    aggregate: Aggregate = "sum"
    neighbours: int | Literal["all"] = 100
    min_common: int = 2
    crowd: int | None = None  # visitors, summed over the user's venues, past which the search is bounded


@dataclass(frozen=True)
class Wanted:
    depth: int  # at 0, only the neighbours are found
    reasons: bool = False
    include_visited: bool = False
    include_travel: bool = False
    among: Sequence[str] | None = None  # only these venues
    been_to: Circle | None = None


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
    crowded: bool
    # Most similar first: id, similarity, venues in common, norm, and the dot product by own venue.
    neighbours: list[tuple[str, float, int, float, Weighted]]
    venues: list[str]  # best first; some may yet be ineligible
    scores: list[float]
    votes: list[Weighted]  # for each venue, its weight for each neighbour who went there
    own: list[tuple[str, str | None, bool]]  # id, name, hidden

    def contributions(self, venue: str) -> list[Contribution]:
        """Own venue s gives the sum over neighbours n of w(u,s)·w(n,s)·w(n,venue) / (‖u‖‖n‖)."""
        votes = self.votes[self.venues.index(venue)]
        divisor = sum(self.neighbours[n][1] for n, _ in votes) if self.rule.aggregate == "mean" else 1
        amounts: dict[int, float] = defaultdict(float)
        for neighbour, weight in votes:
            _, _, _, norm, shares = self.neighbours[neighbour]
            scale = weight / norm / divisor
            for own, share in shares:
                amounts[own] += share * scale
        return [Contribution._make((*self.own[own], amount)) for own, amount in amounts.items()]


def cosine(
    graph: Graph, user: str | None, counts: Mapping[str, float], rule: CosineRule, wanted: Wanted
) -> CosineResult:
    """Scores for a stored user, or for counts by venue."""
    neighbours = EVERYTHING if rule.neighbours == "all" else rule.neighbours
    # A visitor's few neighbours could be missed by any bounded search.
    crowd = None if wanted.been_to or rule.neighbours == "all" else rule.crowd
    been_to = wanted.been_to and wanted.been_to.parameter()
    run = partial(
        graph.read,
        "recommend/cosine",
        ask=history_parameters(user, counts) | {"among": wanted.among, "been_to": been_to},
        log=rule.weighting == "log",
        raw=rule.weighting == "raw",
        mean=rule.aggregate == "mean",
        neighbours=neighbours,
        min_common=rule.min_common,
        crowd=crowd or 2**62,
        compared=min(COMPARED_PER_NEIGHBOUR * max(neighbours, 100), EVERYTHING),
        depth=min(wanted.depth, EVERYTHING),
        reasons=wanted.reasons or rule.aggregate == "mean",
        include_visited=wanted.include_visited,
        include_travel=wanted.include_travel,
    )
    # A cut leaves the head of the ranking as it is, and seldom leaves it too short.
    if wanted.depth <= SHORT_LIST and rule.aggregate == "sum" and wanted.among is None:
        result = CosineResult(rule, *run(cut=CUT_AT_NEIGHBOUR)[0])
        if len(result.venues) == wanted.depth or len(result.neighbours) <= CUT_AT_NEIGHBOUR:
            return result
    return CosineResult(rule, *run(cut=EVERYTHING)[0])
