"""A user's visits, as the API and the saved map show them."""

from datetime import datetime

from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile
from venuerec.app.listing import VenueFields, venue_fields
from venuerec.domain.counting import plain_number
from venuerec.domain.values import to_moment


class VisitedVenue(VenueFields):
    count: float
    travel: bool
    last_time: datetime | None


def visited_venues(index: Index, profile: Profile, page: slice = slice(None)) -> list[VisitedVenue]:
    """The most visited first, without the hidden ones."""
    order = profile.most_visited_first(index)
    order = order[(profile.counts[order] > 0) & ~index.venues.columns.hidden[profile.venues[order]]][page]
    venues, counts, times = profile.venues[order], profile.counts[order], profile.last_times[order]
    return [
        VisitedVenue(
            **fields,
            count=plain_number(count),
            travel=index.venues.rows[venue].travel,
            last_time=to_moment(time),
        )
        for fields, venue, count, time in zip(
            venue_fields(index, venues), venues.tolist(), counts.tolist(), times.tolist(), strict=True
        )
    ]
