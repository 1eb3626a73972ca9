"""What everyone's check-ins say of venues: their usual hours, and where people go from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from venuerec.app.habits.checkins import TimedCheckins, is_weekend
from venuerec.app.habits.moves import common_moves
from venuerec.app.models.arrays import Floats, Ints, Sparse, totals, with_values
from venuerec.domain.local_time import HOUR

PERIODS = 48  # each hour of a working day, and of a day at the weekend
PRIOR_CHECKINS = 10  # a venue with fewer is known more by its category than by itself
RECENT_HOURS = 24 * 30


@dataclass(frozen=True, eq=False)
class Crowd:
    """By a model's columns, with one more at the end for any venue that it does not know."""

    categories: Ints
    traits: Floats  # venues × features that no occasion changes
    periods: Floats  # periods × venues: the log of how much busier it is then than venues at large
    category_periods: Floats
    moves: Sparse  # venues × venues: people who went straight from one to the other
    category_moves: Sparse  # the same, as a multiple of what chance would give

    @classmethod
    def of(cls, checkins: TimedCheckins, categories: Ints) -> Self:
        categories = np.append(categories, 0)
        keys = checkins.users.astype(np.int64) << 32 | checkins.venues
        _, pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)
        weights = counts[pairs] ** -0.5  # or a regular's ways would stand for everyone's
        by_category = checkins._replace(venues=categories[checkins.venues])
        return cls(
            categories,
            _traits(checkins, categories, counts[pairs], weights),
            *_periods(checkins, categories, weights),
            _moves(checkins, len(categories)),
            _over_chance(_moves(by_category, int(categories.max()) + 1)),
        )

    def features(self, columns: Ints, previous: int, hour: float) -> list[Floats]:
        period, categories = _period_of(np.array(hour)), self.categories[columns]
        return [
            *self.traits.take(columns, axis=0).T,
            self.periods[period][columns],
            self.category_periods[period][categories],
            np.log1p(_row(self.moves, previous % len(self.categories))[columns]),
            np.log1p(_row(self.category_moves, self.categories[previous])[categories]),
        ]


def _traits(checkins: TimedCheckins, categories: Ints, counts: Ints, weights: Floats) -> Floats:
    """How recent each venue's visitors are, its size, how often people return, and how often at once."""

    def total(values: Floats) -> Floats:
        return totals(checkins.venues, values, len(categories))

    def means(values: Floats) -> list[Floats]:
        """The category's, and the venue's own."""
        sums = total(values * weights)
        usual = ((np.bincount(categories, sums) + 0.1) / (np.bincount(categories, sizes) + 1))[categories]
        return [usual, (sums + PRIOR_CHECKINS * usual) / (sizes + PRIOR_CHECKINS)]

    sizes, ages = total(weights), (checkins.times.max(initial=0) - checkins.times) / HOUR
    recent = (total(np.exp(ages / -RECENT_HOURS) / counts) + 0.1) / (total(1 / counts) + 1)
    repeated = (np.diff(checkins.users, append=-1) == 0) & (np.diff(checkins.venues, append=-1) == 0)
    traits = [recent, sizes + 1, *means(1 - 1 / counts), *means(repeated.astype(float))]
    logs: Floats = np.log(np.column_stack(traits), dtype=np.float32)
    return logs


def _periods(checkins: TimedCheckins, categories: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """Of venues and of categories. An hour shares with those beside it, and with the other kind of day."""
    cells = _period_of(checkins.hours) * len(categories) + checkins.venues
    days = totals(cells, weights, PERIODS * len(categories)).reshape(2, 24, -1)
    days = 0.5 * days + 0.25 * (np.roll(days, 1, axis=1) + np.roll(days, -1, axis=1))
    counts = (0.95 * days + 0.05 * days[::-1]).reshape(PERIODS, -1)
    overall = (counts.sum(axis=1, keepdims=True) + 1) / (counts.sum() + PERIODS)
    usual = _shares(np.array([np.bincount(categories, row) for row in counts], np.float32), overall)
    return np.log(_shares(counts, usual[:, categories]) / overall), np.log(usual / overall)


def _period_of(hours: NDArray[np.float64]) -> Ints:
    periods: Ints = (hours % 24 + 24 * is_weekend(hours)).astype(np.intp)
    return periods


def _shares(counts: Floats, prior: Floats) -> Floats:
    shares: Floats = (counts + PRIOR_CHECKINS * prior) / (counts.sum(axis=0) + PRIOR_CHECKINS)
    return shares


def _moves(checkins: TimedCheckins, size: int) -> Sparse:
    origins, destinations, people = common_moves(checkins, np.arange(len(checkins.users)), steps=1)
    return csr_array((people.astype(np.float32), (origins, destinations)), shape=(size, size))


def _over_chance(moves: Sparse) -> Sparse:
    departures, arrivals = moves.sum(axis=1), (moves.sum(axis=0) + 1) / (moves.data.sum() + 1)
    expected = departures.repeat(np.diff(moves.indptr)) * arrivals[moves.indices]
    return with_values(moves, moves.data / (expected + 1))


def _row(matrix: Sparse, row: int) -> Floats:
    cells, values = slice(*matrix.indptr[row : row + 2]), np.zeros(matrix.shape[1], np.float32)
    values[matrix.indices[cells]] = matrix.data[cells]
    return values
