"""Examples to learn from: past check-ins, each described by only what was known before it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from venuerec.app.habits.chances import VenueFigures, first_chances
from venuerec.app.habits.checkins import TimedCheckins
from venuerec.app.habits.routine import Occasion, Routine
from venuerec.app.models.arrays import Ints, best
from venuerec.app.models.next_checkin.crowd import Crowd
from venuerec.app.models.next_checkin.features import describe
from venuerec.app.models.ranker import Example
from venuerec.app.models.snapshot import Snapshot
from venuerec.domain.geography import to_points

# Shares of all check-ins, by time. Those between two are foreseen with the crowd as it was at the first,
# just as a served model's crowd is older than its requests.
STAGES = (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1)


def choose_checkins(checkins: TimedCheckins, most: int, random: np.random.Generator) -> Ints:
    """In order of time, and none a user's first. Busy users do not drown out the rest."""
    users, _, times, _ = checkins
    if not len(times):
        return users
    usable = ((times > times[users.searchsorted(users)]) & (times > _cutoffs(checkins)[0])).nonzero()[0]
    luck = random.exponential(np.sqrt(np.bincount(users)[users[usable]]))
    chosen: Ints = usable[luck.argsort()[:most]]
    return chosen[times[chosen].argsort(kind="stable")]


def rehearse(
    snapshot: Snapshot, checkins: TimedCheckins, chosen: Ints, candidates: int
) -> Iterator[Example | None]:
    """One for each of the chosen. None where its venue was no candidate, which leaves nothing to learn."""
    users, venues, times, hours = checkins
    states = _states(snapshot, checkins, times[chosen])
    columns = np.arange(len(snapshot.catalogue.venue_ids))
    for cutoff, end in pairwise(_cutoffs(checkins)) if len(chosen) else ():
        crowd = Crowd.of(checkins.at(times <= cutoff), snapshot.catalogue.categories)
        for n in chosen[(times[chosen] > cutoff) & (times[chosen] <= end)].tolist():
            state, start = next(states), users.searchsorted(users[n])
            before = checkins.at(slice(start, start + times[start:n].searchsorted(times[n])))
            routine = Routine(before, Occasion(times.item(n), hours.item(n)), state.points)
            chances = first_chances(routine, state)
            listed = best(chances, state.last_times != 0, candidates)
            if (found := listed == venues[n]).any():
                features = describe(listed, chances[listed], routine, state, crowd, columns)
                yield Example.of(features, found.astype(np.float32))
            else:
                yield None


def _cutoffs(checkins: TimedCheckins) -> list[int]:
    return list(np.quantile(checkins.times, STAGES, method="lower"))


def _states(snapshot: Snapshot, checkins: TimedCheckins, moments: Ints) -> Iterator[VenueFigures]:
    """The venues just before each moment, in one state that is brought forward. The check-ins may be a
    sample, so everyone's first and last are taken from the snapshot."""
    visited, size = snapshot.counts.indices, len(snapshot.catalogue.venue_ids)
    firsts, lasts = (
        (np.nan_to_num(seconds) * 1e6).round().astype(np.int64)
        for seconds in (snapshot.first_times, snapshot.last_times)
    )
    arrivals = _batches(visited, firsts, moments)
    visits = _batches(
        np.concatenate([visited, visited, checkins.venues]),
        np.concatenate([firsts, lasts, checkins.times]),
        moments,
    )
    points = np.ascontiguousarray(to_points(snapshot.catalogue.coordinates))
    state = VenueFigures(points, np.zeros(size, np.intp), np.zeros(size, np.int64))
    for (first_visited, _), (venues, times) in zip(arrivals, visits, strict=True):
        np.add.at(state.visitors, first_visited, 1)
        np.maximum.at(state.last_times, venues, times)
        yield state


def _batches(venues: Ints, times: Ints, moments: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For each moment, the entries that come before it but not before the one that it follows."""
    order = times.argsort()
    venues, times = venues[order], times[order]
    for start, end in pairwise([0, *times.searchsorted(moments).tolist()]):
        yield venues[start:end], times[start:end]
