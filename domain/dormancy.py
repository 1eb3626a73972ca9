"""Which venues are dormant: their check-ins have stopped, by more than chance.

Time is measured in everyone's check-ins, so that a lull or a gap in the data makes no venue dormant.
"""

from typing import NamedTuple

import numpy as np

from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.present import present
from venuerec.domain.values import DAY, NO_TIME

LEAST_SILENCE = 21 * DAY
# The chance that n visitors all came so early is (life / (life + silence)) ** (n - 1). This is its -ln.
EVIDENCE = 10


class Lifetimes(NamedTuple):
    """By venue, from the check-ins that have a time. All three are 0 where there is none."""

    visitors: Positions
    first_times: Positions
    last_times: Positions


class DailyCheckins(NamedTuple):
    present: int
    first_day: int
    before: Floats  # the check-ins before each day, from the first day to the one after the present

    @classmethod
    def of(
        cls, users: Positions, counts: Floats, first: Positions, last: Positions
    ) -> "DailyCheckins | None":
        """From pairs with check-ins, or None if none has a time.

        A pair's are spread evenly from its first day to its last, and count once a day at the most.
        """
        if (now := present(users, last.astype(np.int64, copy=False))) is None:
            return None
        timed = (last != NO_TIME) & (first <= now)
        starts, ends = first[timed] // DAY, last[timed].clip(max=now) // DAY + 1
        rates, first_day = (counts[timed] / (ends - starts)).clip(max=1), int(starts.min())
        days = now // DAY + 2 - first_day
        steps = np.bincount(starts - first_day, rates, days) - np.bincount(ends - first_day, rates, days)
        return cls(now, first_day, np.append(0, steps.cumsum()[:-1].cumsum()))

    @property
    def silent_since(self) -> int:
        """No venue with a later check-in is dormant."""
        return self.present - LEAST_SILENCE

    def dormant(self, venues: Lifetimes) -> Mask:
        dormant: Mask = (venues.visitors > 1) & (venues.last_times <= self.silent_since)
        silent = dormant.nonzero()[0]
        began = self._before(venues.first_times[silent])
        ended = self._before(venues.last_times[silent] + DAY)
        life, silence = (ended - began).clip(min=1), self.before[-1] - ended
        dormant[silent] = (venues.visitors[silent] - 1) * np.log1p(silence / life) > EVIDENCE
        return dormant

    def _before(self, times: Positions) -> Floats:
        return self.before.take(times // DAY - self.first_day, mode="clip")
