"""The times that `blend` works with, in which neither a wrong clock nor a long silence counts.

The ranker learns at moments when check-ins were flowing. If the present lay years after most of them, it
would be asked about trends and ages unlike any that it has seen.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from venuerec.app.models.arrays import Floats
from venuerec.app.models.snapshot import History, Snapshot
from venuerec.domain.present import present
from venuerec.domain.values import latest_allowed

DAY = 86_400
MICROSECONDS = 1e6
LONGEST_SILENCE = 7  # in days, or in the usual steps between times if those are longer


@dataclass(frozen=True, eq=False)
class Timeline:
    """Runs as the clock does, but takes a long silence in one step, and stops soon after the present."""

    real: Floats  # the start, both ends of each long silence, and the end
    adjusted: Floats  # the same moments on this timeline

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self | None:
        """None if there is no usable time."""
        now = present_of(snapshot)
        if now is None:
            return None
        times = np.concatenate([snapshot.first_times, snapshot.last_times])
        times = np.unique(np.append(times[times < now], now))
        gaps = np.diff(times)
        # With only a few gaps, the silences themselves could be the usual step.
        step = max(DAY, float(np.median(gaps))) if len(gaps) > LONGEST_SILENCE else DAY
        long = np.flatnonzero(gaps > LONGEST_SILENCE * step)
        silences = np.column_stack([times[long], times[long + 1]])
        real = np.concatenate([times[:1], silences.ravel(), [now + LONGEST_SILENCE * step]])
        skipped = np.cumsum([0, *(gaps[long] - step)])
        return cls(real, real - skipped.repeat(2))

    def adjust_snapshot(self, snapshot: Snapshot) -> Snapshot:
        """Times past the end are too few to trust, and become unknown lest they pass for a trend."""
        first, last = (
            np.interp(times, self.real, self.adjusted, right=np.nan)
            for times in (snapshot.first_times, snapshot.last_times)
        )
        return replace(snapshot, first_times=first, last_times=np.fmax(first, last))

    def adjust_history(self, history: History) -> History:
        """A check-in past the end is the user's latest, but does not make all their others ancient."""
        times = np.interp(history.last_times, self.real, self.adjusted)
        times[history.last_times > latest_allowed() / MICROSECONDS] = np.nan
        return replace(history, last_times=times)


def present_of(snapshot: Snapshot) -> float | None:
    """In seconds. First times count too, as a pair's last may be a wrong one."""
    times = np.rint(np.concatenate([snapshot.first_times, snapshot.last_times]) * MICROSECONDS)
    known = np.isfinite(times)
    moment = present(np.tile(snapshot.pair_users, 2)[known], times[known].astype(np.int64))
    return None if moment is None else moment / MICROSECONDS
