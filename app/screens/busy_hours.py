"""When a venue is open and when it is busy, told so that no one visitor's habits show."""

from datetime import datetime
from typing import Literal

import numpy as np
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters, most_visited
from venuerec.app.index.index import Index
from venuerec.app.index.usual_hours import HOUR_OF_DAY, LIKENESS, WEEKEND, timed_visits
from venuerec.app.index.zones import local_time
from venuerec.app.screens.opening import shut
from venuerec.domain.arrays import Positions
from venuerec.domain.local_time import WEEK_HOURS

LEAST_VISITORS = 10  # whose check-ins count
LEAST_COMPANY = 3  # visitors within an hour of a check-in, on such a day, for it to count
STEPS = 20  # between 0 and 1
CATEGORY_VENUES = 200


class VenueHours(TypedDict):
    venue_id: str
    time_zone: str
    hours: str | None
    open: bool | None  # at the time asked for; null with no `hours`
    busy: list[list[float]] | None  # 7 days from Monday × 24 hours, where the busiest is 1
    based_on: Literal["venue", "category"] | None


def venue_hours(venue_id: str, moment: datetime, index: Index) -> VenueHours:
    venue = index.venue(venue_id)
    row, alone = index.venues.rows[venue], np.array([venue])
    answer = VenueHours(
        venue_id=row.venue_id,
        time_zone=str(local_time(index, venue, moment).tzinfo),
        hours=row.hours,
        open=not shut(index, alone, moment).item() if row.hours else None,
        busy=None,
        based_on=None,
    )
    if index.private[venue] or row.hidden:
        return answer
    if busy := _busy(index, alone):
        return answer | {"busy": busy, "based_on": "venue"}
    alike = Filters([row.category or ""], include_travel=True, include_everyday=True)
    if row.category and (busy := _busy(index, most_visited(index, alike, CATEGORY_VENUES))):
        return answer | {"busy": busy, "based_on": "category"}
    return answer


def _busy(index: Index, venues: Positions) -> list[list[float]] | None:
    entries, hours = timed_visits(index, index.visits.at_venues(venues))
    users = index.visits.columns.users[entries].astype(np.int64)
    slots = [WEEKEND[hours] * 24 + (HOUR_OF_DAY[hours] + apart) % 24 for apart in (0, -1, 1)]
    company = np.bincount(np.unique(users * 48 + slots) % 48, minlength=48)
    counted = company[slots[0]] >= LEAST_COMPANY
    if len(np.unique(users[counted])) < LEAST_VISITORS:
        return None
    shares = LIKENESS @ np.bincount(hours[counted], minlength=WEEK_HOURS)
    busy: list[list[float]] = ((shares / shares.max() * STEPS).round() / STEPS).reshape(7, 24).tolist()
    return busy
