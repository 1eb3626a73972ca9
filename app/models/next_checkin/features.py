"""What the ranker is told of each venue where a user might check in next."""

import numpy as np

from venuerec.app.habits.chances import VenueFigures
from venuerec.app.habits.checkins import is_weekend
from venuerec.app.habits.routine import YEAR, Routine, Weights, shifted
from venuerec.app.index.usual_hours import DAY_BEGINS
from venuerec.app.models.arrays import Floats, Ints
from venuerec.app.models.next_checkin.crowd import Crowd
from venuerec.domain.geography import closeness, km_between
from venuerec.domain.local_time import HOUR

LEAST_SHARE = 0.002
UNKNOWN_KM = 3.0
BLOCK_KM = 0.3

# The weights whose shares also count for other venues: those close by, and those of the same category.
_SPREAD = [Weights._fields.index(name) for name in ("last_months", "hour", "last_few", "everything")]
# The weights of which the total says how much the user's past has to go on.
_EVIDENCE = [
    Weights._fields.index(name) for name in ("hour", "previous", "previous_and_gap", "gap", "everything")
]


def describe(
    candidates: Ints, chances: Floats, routine: Routine, venues: VenueFigures, crowd: Crowd, columns: Ints
) -> Floats:
    """Candidates × features. `chances` are first estimates, and `columns` is each venue's in `crowd`."""
    own, points = routine.venues, venues.points.take(candidates, axis=0)
    rows = own.searchsorted(candidates)
    rows[own.take(rows, mode="clip") != candidates] = len(own)
    categories, spread = crowd.categories[columns[candidates]], routine.shares[_SPREAD]
    around = closeness(venues.points[own], points, BLOCK_KM) * (own[:, None] != candidates)
    alike = crowd.categories[columns[own]][:, None] == categories
    km = km_between(points, venues.points[routine.previous])
    km[np.isnan(km)] = UNKNOWN_KM
    # A later check-in than the occasion says nothing of how quiet the venue was then.
    quiet = (routine.occasion.time - venues.last_times[candidates]) / HOUR
    quiet = np.where(quiet < 0, 24, np.minimum(quiet, YEAR))
    features = [
        np.log(chances),
        *_of_own_venues(routine).take(rows, axis=1),
        *np.log(spread @ around + LEAST_SHARE),
        *np.log(spread @ alike + LEAST_SHARE),
        categories == crowd.categories[columns[routine.previous]],
        *np.log([km + 0.03, km / (routine.gap + 0.05) + 0.05, venues.visitors[candidates] + 1, quiet + 0.03]),
        *crowd.features(columns[candidates], columns.item(routine.previous), routine.occasion.hour),
        *_of_occasion(routine)[:, None].repeat(len(candidates), axis=1),
    ]
    return np.ascontiguousarray(np.array(features, np.float32).T)


def _of_own_venues(routine: Routine) -> Floats:
    """Features × the user's venues, and then any other venue."""
    returns, never = zip(*_returns(routine), strict=True)
    own = np.concatenate([routine.shares + LEAST_SHARE, returns])
    features: Floats = np.log(np.column_stack([own, [LEAST_SHARE] * len(routine.shares) + list(never)]))
    return features


def _returns(routine: Routine) -> list[tuple[Floats, float]]:
    """Whether the user is due back at each venue. Beside each feature is its value for one never visited."""
    order, firsts = routine.by_venue, routine.firsts
    lasts = np.append(firsts[1:], len(order)) - 1
    ages, counts = routine.ages[order], lasts - firsts + 1
    absence = ages[lasts] + routine.gap
    intervals = shifted(ages, 0) - ages
    intervals[firsts] = np.nan
    ratios = np.log((intervals + 0.5) / (absence + 0.5).repeat(counts))
    today = ages + routine.gap <= (routine.occasion.hour - DAY_BEGINS) % 24
    as_long, at_least, same_day, visits_today = np.add.reduceat(
        np.array([abs(ratios) < 0.35, ratios > -0.35, intervals < 12, today], float), firsts, axis=1
    )
    return [
        (counts + 1, 1),
        (absence + 0.03, YEAR),
        (len(order) - order[lasts], 1000),  # check-ins since
        (ages[lasts] + 1, YEAR),
        (ages[firsts] + 1, YEAR),
        ((ages[firsts] + routine.gap + 24) / counts, YEAR),  # the mean interval
        ((as_long + 0.05) / (at_least + 1), 0.05),  # how often an absence this long ended about now
        (at_least + 1, 1),
        ((same_day + 0.1) / (counts + 1), 0.05),
        (visits_today + 1, 1),
    ]


def _of_occasion(routine: Routine) -> Floats:
    hour, venues = routine.occasion.hour, routine.checkins.venues
    staying = routine.lately((venues == shifted(venues, -1)).nonzero()[0], 0.1)
    amounts = [routine.gap + 0.03, len(venues), routine.novelty, staying, *routine.totals[_EVIDENCE] + 0.05]
    angle = hour * np.pi / 12
    return np.append(np.log(amounts), [np.sin(angle), np.cos(angle), is_weekend(hour)])
