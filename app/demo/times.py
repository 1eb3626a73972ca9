"""When the city's people go out: their habits, and evenings that lead from one place to the next."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from venuerec.app.demo.definitions import CATEGORIES
from venuerec.app.demo.people import Codes, Haunts, draw
from venuerec.app.demo.places import FESTIVAL
from venuerec.app.demo.rhythms import CLOSES, DAYS, OPENS, PEAKS, RHYTHMS
from venuerec.domain.geography import to_points

FIRST_DAY = np.datetime64("2025-01-06", "s")  # a Monday
WEEKS = 51
FESTIVAL_DAY = 7 * 23 + 5  # Saturday 21 June
KEEP_THEIR_DAY = 0.6  # the share of a regular's visits that fall on their usual weekday
GOING_ON = 0.25  # the share of haunts from which people go on to another place
LAST_ENTRY = 0.25  # hours before closing

Floats = NDArray[np.float64]


class Outings(NamedTuple):
    """One entry for each check-in."""

    user: Codes
    venue: Codes
    day: Codes  # from FIRST_DAY
    hour: Floats  # past 24 in the night after that day

    def times(self) -> NDArray[np.datetime64]:
        times: NDArray[np.datetime64] = FIRST_DAY + ((24 * self.day + self.hour) * 3600).astype("m8[s]")
        return times


def schedule(haunts: Haunts, venues: pd.DataFrame, rng: np.random.Generator) -> Outings:
    """Each haunt has its weekday and hour, and each person is an early or a late one."""
    kinds = np.asarray(venues["category"].cat.codes, np.int64)
    kind, count = kinds[haunts.venue], len(haunts.venue)
    lateness = rng.normal(0, 0.6, haunts.user.max() + 1)[haunts.user]
    usual_hour = PEAKS[kind, rng.integers(2, size=count)] + lateness + rng.normal(0, 0.8, count)

    haunt = np.repeat(np.arange(count), haunts.visits)
    kind, weekday = kind[haunt], draw(DAYS, kind, rng)[haunt]
    varied = np.flatnonzero(rng.random(len(haunt)) > KEEP_THEIR_DAY)
    weekday[varied] = draw(DAYS, kind[varied], rng)
    day = np.where(kind == FESTIVAL, FESTIVAL_DAY, 7 * rng.integers(WEEKS, size=len(haunt)) + weekday)
    hour = _while_open(usual_hour[haunt] + rng.normal(0, 0.4, len(haunt)), kind)
    first = Outings(haunts.user[haunt], haunts.venue[haunt], day, hour)

    onward = _next_doors(venues, kinds)[haunts.venue, (rng.random(count) < 0.3).astype(int)]
    onward = np.where(rng.random(count) < GOING_ON, onward, -1)[haunt]
    going = np.flatnonzero(onward >= 0)
    second = Outings(
        first.user[going], onward[going], day[going], hour[going] + rng.uniform(1, 2.5, len(going))
    )
    kind = kinds[second.venue]
    is_open = (DAYS[kind, second.day % 7] > 0) & (_while_open(second.hour, kind) == second.hour)
    return Outings._make(np.append(one, more[is_open]) for one, more in zip(first, second, strict=True))


def any_times(count: int, rng: np.random.Generator, days: int = 7 * WEEKS) -> pd.DatetimeIndex:
    """In waking hours, on the year's last so many days."""
    seconds = (7 * WEEKS - 1 - rng.integers(days, size=count)) * 86_400 + rng.integers(
        7 * 3600, 86_400, count
    )
    return pd.DatetimeIndex(FIRST_DAY + seconds.astype("m8[s]"), tz="UTC")


def _while_open(hours: Floats, kinds: Codes) -> Floats:
    """Whoever would be early or late comes as much after opening, or before closing."""
    opens, closes = OPENS[kinds], CLOSES[kinds] - LAST_ENTRY
    inside: Floats = (2 * hours.clip(opens, closes) - hours).clip(opens, closes)
    return inside


def _next_doors(venues: pd.DataFrame, kinds: Codes) -> Codes:
    """For each venue, the nearest two of the kind that people go on to, or -1."""
    points = to_points(venues[["latitude", "longitude"]].to_numpy())
    visited, nearest = venues["appeal"].to_numpy() > 0, np.full((len(venues), 2), -1)
    for kind, rhythm in enumerate(RHYTHMS):
        if rhythm.then and len(there := np.flatnonzero(visited & (kinds == CATEGORIES.index(rhythm.then)))):
            _, found = KDTree(points[there]).query(points[kinds == kind], k=2)
            nearest[kinds == kind] = there.take(found, mode="clip")
    return nearest
