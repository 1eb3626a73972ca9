"""User-user cosine: runs the query, and splits its scores among the user's own venues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from venuerec.cypher.areas import Circle
from venuerec.cypher.eligibility import EVERYTHING, Filters
from venuerec.cypher.graph import Graph
from venuerec.cypher.users import history_parameters

Weighting = Literal["log", "raw", "binary"]
Aggregate = Literal["sum", "mean"]
Key = TypeVar("Key")
Weighted = list[tuple[Key, float]]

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
    described: int = 0  # how many of the best to look up for `public`
    reasons: bool = False
    include_visited: bool = False
    filters: Filters = field(default_factory=Filters)  # only their `lenient` part is applied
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
    crowded: bool
    history: Weighted[str]  # each venue with its weight over the user's norm
    neighbours: list[tuple[str, float, int, float]]  # most similar first: id, similarity, in common, norm
    venues: list[str]  # best first; some may yet be ineligible
    scores: list[float]
    votes: list[Weighted[int]]  # for each venue, the neighbours who went there, by position
    public: list[list[Any]]  # as `Listed`: venues at the head that only the user or a filter can bar
    shared: list[tuple[str, str | None, bool | None, Weighted[int]]]  # own venues: id, name, hidden, votes

    def contributions(self, venues: Sequence[str]) -> list[list[Contribution]]:
        """Own venue s gives v the sum over neighbours n of w(u,s)·w(n,s)·w(n,v) / (‖u‖‖n‖)."""
        units = dict(self.history)
        shares: dict[int, Weighted[int]] = defaultdict(list)  # each neighbour's similarity, by own venue
        for own, (venue, _, _, votes) in enumerate(self.shared):
            for neighbour, weight in votes if units.get(venue) else ():
                shares[neighbour].append((own, units[venue] * weight / self.neighbours[neighbour][3]))
        return [self._split(self.votes[self.venues.index(venue)], shares) for venue in venues]

    def _split(self, votes: Weighted[int], shares: dict[int, Weighted[int]]) -> list[Contribution]:
        divisor = sum(self.neighbours[n][1] for n, _ in votes) if self.rule.aggregate == "mean" else 1
        amounts: dict[int, float] = defaultdict(float)
        for neighbour, weight in votes:
            for own, share in shares[neighbour]:
                amounts[own] += share * weight
        return [
            Contribution(venue, name, bool(hidden), amounts[own] / divisor)
            for own, (venue, name, hidden, _) in enumerate(self.shared)
            if own in amounts
        ]


def cosine(
    graph: Graph, user: str | None, counts: Mapping[str, float], rule: CosineRule, wanted: Wanted
) -> CosineResult:
    """Scores for a stored user, or for counts by venue."""
    neighbours = EVERYTHING if rule.neighbours == "all" else rule.neighbours
    # A visitor's few neighbours could be missed by any bounded search.
    crowd = None if wanted.been_to or rule.neighbours == "all" else rule.crowd
    been_to = wanted.been_to and wanted.been_to.parameter()
    filters = wanted.filters
    limits = {"among": filters.candidates, "been_to": been_to} | filters.area_parameters()
    run = partial(
        graph.read,
        "recommend/cosine",
        ask=history_parameters(user, counts) | limits,
        log=rule.weighting == "log",
        raw=rule.weighting == "raw",
        mean=rule.aggregate == "mean",
        neighbours=neighbours,
        min_common=rule.min_common,
        crowd=crowd or 2**61,
        compared=min(COMPARED_PER_NEIGHBOUR * max(neighbours, 100), EVERYTHING),
        depth=min(wanted.depth, EVERYTHING),
        described=wanted.described if filters.lenient else 0,
        reasons=wanted.reasons or rule.aggregate == "mean",
        include_visited=wanted.include_visited,
        include_travel=filters.include_travel,
    )
    # A cut leaves the head of the ranking as it is, and seldom leaves it too short.
    if wanted.depth <= SHORT_LIST and rule.aggregate == "sum" and not filters.narrow:
        result = CosineResult(rule, *run(cut=CUT_AT_NEIGHBOUR)[0])
        if len(result.venues) == wanted.depth or len(result.neighbours) <= CUT_AT_NEIGHBOUR:
            return result
    return CosineResult(rule, *run(cut=EVERYTHING)[0])
