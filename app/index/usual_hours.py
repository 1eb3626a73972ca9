"""When people go to each venue and to each category, by the hour of the week in local time.

It is counted from each visitor's first and latest check-in. The index holds those already, and a regular
then weighs no more than any other visitor.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from venuerec.app.index.index import Index
from venuerec.app.index.zones import local_hours
from venuerec.domain.arrays import Floats, Positions, spans
from venuerec.domain.local_time import WEEK_HOURS
from venuerec.domain.values import DAY, NO_TIME

DAY_BEGINS = 4  # o'clock: a night out belongs to the day before
HOUR_SPREAD = 1.25  # a check-in also speaks for the hours around it: their standard deviation
LIKE_DAY, OTHER_DAY = 0.5, 0.2  # and for the other days, by whether both or neither are at the weekend
CATEGORY_PRIOR, VENUE_PRIOR = 50, 40  # check-ins that it takes to weigh as much as the broader profile
STALE_SHARE, STALE_SECONDS = 0.01, 600

_DAY, HOUR_OF_DAY = np.divmod((np.arange(WEEK_HOURS) - DAY_BEGINS) % WEEK_HOURS, 24)  # by hour of the week
WEEKEND = _DAY >= 5


def _likeness() -> Floats:
    """Hours × hours: how one check-in at the second is shared among the first."""
    apart = (HOUR_OF_DAY[:, None] - HOUR_OF_DAY + 12) % 24 - 12
    days = np.where(_DAY[:, None] == _DAY, 1, np.where(WEEKEND[:, None] == WEEKEND, LIKE_DAY, OTHER_DAY))
    weights: Floats = days * np.exp(-((apart / HOUR_SPREAD) ** 2) / 2)
    weights /= weights.sum(axis=0)
    return weights


LIKENESS = _likeness()


def timed_visits(index: Index, entries: Positions) -> tuple[Positions, Positions]:
    """An entry and its local hour of the week, for the first and the latest check-in of each."""
    columns = index.visits.columns
    entries = entries[columns.counts[entries] > 0]
    again = entries[columns.last_times[entries] != columns.first_times[entries]]
    times = np.concatenate([columns.first_times[entries], columns.last_times[again]])
    timed = (times != NO_TIME) & (times % DAY != 0)  # a bare date is stored as midnight UTC
    entries = np.concatenate([entries, again])[timed]
    return entries, local_hours(index, columns.venues[entries], times[timed]).astype(np.intp)


@dataclass(frozen=True, eq=False)
class UsualHours:
    """A venue with few check-ins takes after its category, and a category with few after all venues."""

    overall: Floats  # each hour's share of the week
    category_rows: dict[str | None, int]  # row 0 is for no category, and equals `overall`
    by_category: Floats  # rows × hours, as shares
    # A venue's hours with check-ins are one run of `hours` and `counts`.
    bounds: Positions
    hours: Positions
    counts: Positions

    @classmethod
    def of(cls, index: Index) -> "UsualHours":
        entries, hours = timed_visits(index, index.visits.of_everyone())
        venues = index.visits.columns.venues[entries].astype(np.int64)
        cells, counts = np.unique(venues * WEEK_HOURS + hours, return_counts=True)
        venues, hours = np.divmod(cells, WEEK_HOURS)

        rows: dict[str | None, int] = {None: 0}
        categories = np.array([rows.setdefault(row.category, len(rows)) for row in index.venues.rows], int)
        cells = categories[venues] * WEEK_HOURS + hours
        totals = np.bincount(cells, counts, len(rows) * WEEK_HOURS).reshape(len(rows), -1) @ LIKENESS.T
        overall = (totals.sum(axis=0) + 1) / (totals.sum() + WEEK_HOURS)
        totals[0] = 0
        shares = (totals + CATEGORY_PRIOR * overall) / (totals.sum(axis=1, keepdims=True) + CATEGORY_PRIOR)
        bounds = venues.searchsorted(np.arange(len(categories) + 1))
        return cls(overall, rows, shares, bounds, hours.astype(np.uint8), counts.astype(np.int32))

    def of_categories(self, categories: Iterable[str | None], hours: Positions | int) -> Floats:
        """The share of each category's week that falls in its hour."""
        return self.by_category[[self.category_rows.get(category, 0) for category in categories], hours]

    def of_venues(self, index: Index, venues: Positions, hours: Positions) -> Floats:
        """The share of each venue's week that falls in its hour."""
        starts, ends = (self.bounds.take(venue, mode="clip") for venue in (venues, venues + 1))
        cells, owners = spans(starts, ends - starts), np.arange(len(venues)).repeat(ends - starts)
        counts = self.counts[cells]
        then = np.bincount(owners, counts * LIKENESS[hours[owners], self.hours[cells]], len(venues))
        rows = index.venues.rows
        prior = self.of_categories([rows[venue].category for venue in venues.tolist()], hours)
        return (then + VENUE_PRIOR * prior) / (np.bincount(owners, counts, len(venues)) + VENUE_PRIOR)

    def fit(self, index: Index, venues: Positions, at: int) -> Floats:
        """How well each venue suits this time: 2 if it has twice its usual share of everyone's check-ins."""
        hours = local_hours(index, venues, at).astype(np.intp)
        return self.of_venues(index, venues, hours) / self.overall[hours]


class _Counted(NamedTuple):
    usual: UsualHours
    cursor: object
    checkins: float
    when: float

    def serves(self, index: Index) -> bool:
        if index.cursor == self.cursor:
            return True
        alike = abs(index.totals.checkins.sum() - self.checkins) <= STALE_SHARE * self.checkins
        return alike and time.monotonic() - self.when < STALE_SECONDS


_counting = Lock()
_counted: LRUCache[object, _Counted] = LRUCache(4)  # by numbering


def usual_hours(index: Index) -> UsualHours:
    """Habits change slowly, so they are counted again only after 1% more check-ins, or ten minutes."""
    held = _counted.get(index.numbering)
    if held and (held.serves(index) or _counting.locked()):
        return held.usual
    with _counting:
        if not ((held := _counted.get(index.numbering)) and held.serves(index)):
            state = index.cursor, float(index.totals.checkins.sum()), time.monotonic()
            held = _counted[index.numbering] = _Counted(UsualHours.of(index), *state)
        return held.usual
