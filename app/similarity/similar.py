"""The venues most like one venue, live from the graph."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import SimilarVenue, SimilarVenues, Source, compared
from venuerec.app.similarity.measures import (
    BY_COUNTS,
    TIE_DECIMALS,
    Floats,
    Measure,
    Pairs,
    VenueSums,
    similarity,
)
from venuerec.app.similarity.options import MIN_CHECKINS, MIN_USERS, SimilarOptions
from venuerec.cypher.eligibility import Filters, Listed, eligible
from venuerec.cypher.graph import Graph
from venuerec.cypher.similarity import Overlaps, read_overlaps

FURTHER = 8  # how much longer each stretch of candidates is than the last


class _Match(NamedTuple):
    venue: Listed
    similarity: float
    common: int


def similar_venues(graph: Graph, settings: Settings, venue: str, options: SimilarOptions) -> SimilarVenues:
    """By visitors, or by features if the venue has none."""
    stated = options.filters(settings)
    filters = replace(
        stated,
        min_checkins=MIN_CHECKINS if stated.min_checkins is None else stated.min_checkins,
        min_users=MIN_USERS if stated.min_users is None else stated.min_users,
    )
    overlaps = read_overlaps(graph, venue, filters, by_counts=options.measure in BY_COUNTS)
    source: Source = "visitors" if overlaps.visitors[0] else "features"
    if source == "visitors":
        matches = _by_visitors(graph, overlaps, options.measure, filters, options.end)
        message = None if matches else _why_none(graph, venue, options.measure, filters)
    else:
        from venuerec.app.similarity.venue_features import (
            alike_in_features,  # its libraries are slow to import
        )

        # The default thresholds guard against chance overlaps of visitors, which play no part here.
        matches = [_Match(*alike, 0) for alike in alike_in_features(graph, venue, stated)[: options.end]]
        message = "The venue has no visitors yet, " + (
            "so these are alike in category and attributes."
            if matches
            else "and none that passes the filters is like it in category or attributes."
        )
    matches = matches[options.offset :]
    fields = compared([match.venue for match in matches], overlaps.location)
    items = [
        SimilarVenue(**each, similarity=match.similarity, common=match.common)
        for each, match in zip(fields, matches, strict=True)
    ]
    for item in items:
        item.setdefault("distance_km", None)
    measure = options.measure if source == "visitors" else "overlap"
    return SimilarVenues(venue_id=venue, source=source, measure=measure, message=message, items=items)


def _by_visitors(
    graph: Graph, overlaps: Overlaps, measure: Measure, filters: Filters, n: int
) -> list[_Match]:
    scores = _scores(overlaps, measure)
    matches: list[_Match] = []
    for stretch in _best_first(scores, overlaps.ids, 2 * n + 10):
        for venue in eligible(graph, filters, list(stretch), n - len(matches)):
            position = stretch[venue.venue_id]
            matches.append(_Match(venue, float(scores[position]), overlaps.common[position]))
        if len(matches) == n:
            break
    return matches


def _best_first(scores: Floats, ids: list[str], length: int) -> Iterator[dict[str, int]]:
    """Ids with their positions, in ever longer stretches, since the first is nearly always enough."""
    rounded = scores.round(TIE_DECIMALS)
    waiting = np.flatnonzero(rounded > 0)
    while len(waiting):
        reached = rounded[waiting] >= np.sort(rounded[waiting])[-length:][0]
        ranked = sorted(waiting[reached].tolist(), key=lambda position: (-rounded[position], ids[position]))
        yield {ids[position]: position for position in ranked}
        waiting, length = waiting[~reached], length * FURTHER


def _scores(overlaps: Overlaps, measure: Measure) -> Floats:
    visitors, total, squares = np.array([overlaps.visitors, overlaps.checkins, overlaps.squares], float)
    common, dot = np.array([overlaps.common, overlaps.dot], float)
    sums = VenueSums(visitors, total, squares, overlaps.users)
    return similarity(measure, Pairs(sums, np.array([0]), np.arange(1, len(visitors)), common, dot))


def _why_none(graph: Graph, venue: str, measure: Measure, filters: Filters) -> str:
    lifted = replace(filters, min_checkins=None, min_users=None)
    overlaps = read_overlaps(graph, venue, lifted, by_counts=measure in BY_COUNTS)
    if _by_visitors(graph, overlaps, measure, lifted, 1):
        return (
            f"No similar venue reaches the thresholds of {filters.min_checkins:g} check-ins and "
            f"{filters.min_users} visitors. Lower min_checkins or min_users to see some."
        )
    if not overlaps.ids:
        return "Its visitors have been nowhere else."
    if _by_visitors(graph, overlaps, "cooccurrence", lifted, 1):
        return f"No venue shares more visitors with it than chance would, so {measure} ranks none."
    return "No venue that shares a visitor with it passes the filters."
