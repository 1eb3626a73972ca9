"""What a user's own check-ins say of their next one.

Each past check-in is weighed in several ways: by its age, and by how like the occasion its hour, its day and
the check-in before it were. A venue's shares of those weights say how much of a habit it is just then.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from venuerec.app.habits.checkins import TimedCheckins, is_weekend, weekday
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import closeness
from venuerec.domain.local_time import HOUR

MOST_CHECKINS = 2000  # the latest
YEAR = 24.0 * 365  # in hours, as all ages and gaps here are


class Occasion(NamedTuple):
    """The time of the check-in to be foreseen."""

    time: int
    hour: float  # of the week, by the local clock


class Weights(NamedTuple):
    """A value for each past check-in, or for each venue. All but the first fade with age."""

    ever: Floats
    last_few: Floats
    last_days: Floats
    last_months: Floats
    minute: Floats
    hour: Floats
    part_of_day: Floats
    hour_lately: Floats
    kind_of_day: Floats  # working day or weekend
    hour_and_kind_of_day: Floats
    weekday: Floats
    hour_and_weekday: Floats
    gap: Floats  # as long after the check-in before it
    gap_and_hour: Floats
    previous: Floats  # straight after the venue where the user last was
    previous_and_gap: Floats
    previous_and_hour: Floats
    from_nearby: Floats  # straight after a venue near that one
    from_nearby_and_gap: Floats
    soon_after_previous: Floats
    just_before_previous: Floats
    everything: Floats


class Routine:
    """A user's check-ins, at least one, as seen from a later occasion. `points` is by venue."""

    def __init__(self, checkins: TimedCheckins, occasion: Occasion, points: Floats) -> None:
        self.checkins = checkins = checkins.at(slice(-MOST_CHECKINS, None))
        self.occasion = occasion
        self.previous: int = checkins.venues.item(-1)
        self.gap: float = min(max(occasion.time - checkins.times.item(-1), 0) / HOUR, YEAR)
        # From the last check-in rather than the occasion, or a long absence would erase every habit.
        self.ages = (checkins.times[-1] - checkins.times) / HOUR
        self.by_venue = checkins.venues.argsort(kind="stable")
        in_order = checkins.venues[self.by_venue]
        self.firsts = (in_order != shifted(in_order, -1)).nonzero()[0]  # where each venue's run begins
        self.venues: Positions = in_order[self.firsts]  # the user's own, ascending
        self.weights = self._weights(points.take(checkins.venues, axis=0))
        sums = self.sum_by_venue(np.array(self.weights))
        self.totals = sums.sum(axis=1)
        # Weights × venues. Little weight in all is little evidence, and gives small shares.
        self.shares: Floats = sums / (self.totals[:, None] + 0.2)

    def sum_by_venue(self, rows: Floats) -> Floats:
        sums: Floats = np.add.reduceat(rows.take(self.by_venue, axis=1), self.firsts, axis=1)
        return sums

    def lately(self, chosen: Positions, prior: float) -> float:
        """The share of recent check-ins that are among these."""
        weights = self.weights.last_months
        return float((weights[chosen].sum() + prior) / (weights.sum() + 1))

    @property
    def novelty(self) -> float:
        """How often the user has lately been somewhere new."""
        return self.lately(self.by_venue[self.firsts], 0.5)

    def _weights(self, points: Floats) -> Weights:
        hours, ages, now = self.checkins.hours, self.ages, self.occasion.hour
        months = 1 / (1 + ages / (24 * 20))
        apart = np.square((hours - now + 12) % 24 - 12)
        hour, part = np.exp(apart / -2), np.exp(apart / -12)
        day, kind = months * (weekday(hours) == weekday(now)), months * (is_weekend(hours) == is_weekend(now))
        gaps = shifted(ages, YEAR + ages[0]) - ages
        gap = np.exp(np.square(np.log((gaps + 0.03) / (self.gap + 0.03))) / -1.5)
        there = self.checkins.venues == self.previous
        followed = shifted(there, False)
        previous = months * followed
        from_nearby = months * shifted(closeness(points, points[-1], 0.5), 0)
        last_there = shifted(np.minimum.accumulate(np.where(there, ages, np.inf)), np.inf)
        return Weights(
            ever=np.ones(len(ages)),
            last_few=np.exp(np.arange(len(ages))[::-1] / -6),
            last_days=np.exp(ages / -(24 * 3)),
            last_months=months,
            minute=months / np.square(1 + apart / 0.1),
            hour=months * hour,
            part_of_day=months * part,
            hour_lately=hour * np.exp(ages / -(24 * 7)),
            kind_of_day=kind,
            hour_and_kind_of_day=kind * hour,
            weekday=day,
            hour_and_weekday=day * np.exp(apart / -5),
            gap=months * gap,
            gap_and_hour=months * gap * part,
            previous=previous,
            previous_and_gap=previous * gap,
            previous_and_hour=previous * part,
            from_nearby=from_nearby,
            from_nearby_and_gap=from_nearby * gap,
            soon_after_previous=months * np.exp((ages - last_there) / 2),
            just_before_previous=months * np.append(there[1:] * np.exp(gaps[1:] / -6), 0),
            everything=(kind + 0.3 * months) * (hour + 0.1) * (gap + 0.1) * (followed + 0.15),
        )


def shifted(values: NDArray[Any], first: float) -> NDArray[Any]:
    """For each entry, the value of the one before it."""
    result = np.empty_like(values)
    result[0], result[1:] = first, values[:-1]
    return result
