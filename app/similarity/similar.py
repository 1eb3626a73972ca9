"""The venues most like one venue."""

from typing import NamedTuple

import numpy as np

from venuerec.app.index.eligibility import Filters, eligible
from venuerec.app.index.index import Index
from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import SimilarVenue, SimilarVenues, Source, compared
from venuerec.app.similarity.measures import Measure
from venuerec.app.similarity.options import MIN_CHECKINS, MIN_USERS, SimilarOptions
from venuerec.app.similarity.overlaps import with_all_others
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions


class _Matches(NamedTuple):
    venues: Positions = np.zeros(0, np.intp)
    similarities: Floats = np.zeros(0)
    common: Floats = np.zeros(0)

    def at(self, chosen: Positions | slice) -> "_Matches":
        return _Matches._make(column[chosen] for column in self)


def similar_venues(index: Index, settings: Settings, venue_id: str, options: SimilarOptions) -> SimilarVenues:
    """By visitors, or by features if the venue has none."""
    venue, stated = index.venue(venue_id), options.filters(settings)
    source: Source = "visitors" if index.totals.voters[venue] or index.private[venue] else "features"
    message: str | None
    if index.private[venue]:  # its list would be that of the places where its owner goes
        matches, message = _Matches(), "This is a private venue, and is compared with no other."
    elif source == "visitors":
        filters = stated._replace(
            min_checkins=MIN_CHECKINS if stated.min_checkins is None else stated.min_checkins,
            min_users=MIN_USERS if stated.min_users is None else stated.min_users,
        )
        matches = _by_visitors(index, venue, options.measure, filters, options.end)
        message = None if len(matches.venues) else _why_none(index, venue, options.measure, filters)
    else:
        from venuerec.app.similarity.venue_features import alike_in_features  # pandas is slow to import

        # The default thresholds guard against chance overlaps of visitors, which play no part here.
        venues, scores = alike_in_features(index, venue, stated, options.end)
        matches = _Matches(venues, scores, np.zeros(len(venues)))
        disliked = index.visits.at_venues(np.array([venue])).size
        message = ("Nobody likes the venue yet, " if disliked else "The venue has no visitors yet, ") + (
            "so these are alike in category and attributes."
            if len(venues)
            else "and none that passes the filters is like it in category or attributes."
        )
    venues, similarities, common = matches.at(slice(options.offset, None))
    fields = compared(index, venues, index.venues.columns.points[venue])
    return SimilarVenues(
        venue_id=venue_id,
        source=source,
        measure=options.measure if source == "visitors" else "overlap",
        message=options.message(index, settings) or message,
        items=[
            SimilarVenue(**each, similarity=similarity, common=int(shared))
            for each, similarity, shared in zip(fields, similarities.tolist(), common, strict=True)
        ],
    )


def _by_visitors(index: Index, venue: int, measure: Measure, filters: Filters, limit: int) -> _Matches:
    (pairs,) = with_all_others(index, np.array([venue]), measure, count_common=True)
    rounded = pairs.similarity.round(TIE_DECIMALS)
    kept = (eligible(index, filters, pairs.b) & (pairs.b != venue) & (rounded > 0)).nonzero()[0]
    return _Matches(pairs.b, pairs.similarity, pairs.common).at(
        kept[index.best(pairs.b[kept], rounded[kept], limit)]
    )


def _why_none(index: Index, venue: int, measure: Measure, filters: Filters) -> str:
    lifted = filters._replace(min_checkins=None, min_users=None)
    if len(_by_visitors(index, venue, measure, lifted, 1).venues):
        return (
            f"No similar venue reaches the thresholds of {filters.min_checkins:g} check-ins and "
            f"{filters.min_users} visitors. Lower min_checkins or min_users to see some."
        )
    if len(next(with_all_others(index, np.array([venue]), "cooccurrence")).b) == 1:
        return "Its visitors have been nowhere else."
    if len(_by_visitors(index, venue, "cooccurrence", lifted, 1).venues):
        return f"No venue shares more visitors with it than chance would, so {measure} ranks none."
    return "No venue that shares a visitor with it passes the filters."
