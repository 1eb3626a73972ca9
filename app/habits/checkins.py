"""Check-ins in order of time."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile
from venuerec.app.index.usual_hours import DAY_BEGINS
from venuerec.app.index.zones import local_hours
from venuerec.cypher.checkin_times import UserPeriod, read_checkin_times
from venuerec.cypher.graph import Graph
from venuerec.domain.arrays import Floats, Mask, Positions


class TimedCheckins(NamedTuple):
    """User after user, each one's oldest first."""

    users: Positions  # numbers that only tell users apart, ascending
    venues: Positions
    times: Positions
    hours: Floats  # of the week, by the venue's clock

    def at(self, chosen: Positions | Mask | slice) -> "TimedCheckins":
        return TimedCheckins._make(column[chosen] for column in self)


NO_CHECKINS = TimedCheckins(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.int64), np.zeros(0))


def read_checkins(graph: Graph, index: Index, periods: Sequence[UserPeriod]) -> TimedCheckins:
    """Those with a time, at venues that the index knows. Users are numbered as their periods are."""
    found, flat = read_checkin_times(graph, periods), chain.from_iterable
    lists = list(flat(one.times for one in found))
    lengths = np.fromiter(map(len, lists), np.intp, len(lists))
    users = np.arange(len(found)).repeat([len(one.venues) for one in found]).repeat(lengths)
    venues = index.venues.ids.locate(flat(one.venues for one in found)).repeat(lengths)
    times = np.fromiter(flat(lists), np.int64, len(users))
    known = (venues >= 0).nonzero()[0]
    order = known[np.lexsort((index.venues.ids.order[venues[known]], times[known], users[known]))]
    venues, times = venues[order], times[order]
    return TimedCheckins(users[order], venues, times, local_hours(index, venues, times))


def own_checkins(graph: Graph, index: Index, profile: Profile, before: int) -> TimedCheckins:
    if profile.user_id is None or not profile.counts.any():
        return NO_CHECKINS
    return read_checkins(graph, index, [UserPeriod(profile.user_id, end=before - 1)])


def weekday(hours: Floats | float) -> Floats:
    """From 0 for Monday, given hours of the week."""
    days: Floats = np.subtract(hours, DAY_BEGINS) // 24 % 7
    return days


def is_weekend(hours: Floats | float) -> Mask:
    return weekday(hours) >= 5
