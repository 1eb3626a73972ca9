"""The counts and sums behind venue similarity. The formulas are in `app.similarity.measures`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from venuerec.cypher.areas import Place
from venuerec.cypher.eligibility import Filters
from venuerec.cypher.graph import Graph
from venuerec.cypher.venues import unknown_venue


class Overlaps(NamedTuple):
    """One venue against the others that share a visitor with it."""

    location: Place | None
    users: int
    ids: list[str]
    common: list[int]
    dot: list[float]
    # These three begin with the venue itself.
    visitors: list[int]
    checkins: list[float]
    squares: list[float]


class VisitorRows(NamedTuple):
    """For each visitor of some venues, the positions of those that they went to, and how often."""

    columns: list[list[int]]
    counts: list[list[float]]
    users: int


class Surroundings(NamedTuple):
    """The whole histories of some venues' visitors, who are numbered from 0 to `rows`."""

    # Each has its id, the rows that went there, their counts, and its visitors, check-ins and squares.
    venues: list[tuple[str, list[int], list[float], int, float, float]]
    rows: int
    users: int


def read_overlaps(graph: Graph, venue: str, filters: Filters, *, by_counts: bool) -> Overlaps:
    """Venues below the filters' thresholds are dropped early. `dot` is 0 unless `by_counts`."""
    thresholds = {"min_users": filters.min_users or 0, "min_checkins": filters.min_checkins or 0}
    for location, *rest in graph.read(
        "similarity/overlaps", ask={"venue": venue, "by_counts": by_counts} | thresholds
    ):
        return Overlaps(None if None in location else tuple(location), *rest)
    raise unknown_venue(venue)


def read_visitor_rows(graph: Graph, venues: Sequence[str]) -> VisitorRows:
    (found,) = graph.stream("similarity/visitors", ask={"venues": list(venues)})
    return VisitorRows(*found)


def read_surroundings(graph: Graph, venues: Sequence[str]) -> Surroundings:
    (found,) = graph.stream("similarity/surroundings", ask={"venues": list(venues)})
    return Surroundings(*found)


def stream_histories(graph: Graph) -> Iterator[tuple[list[str], list[float]]]:
    """For each user, in no set order, the ids of their venues and the counts."""
    return ((venues, counts) for venues, counts in graph.stream("similarity/histories"))
