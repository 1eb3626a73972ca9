"""Similarity by visitors. Each formula needs only counts and sums."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from venuerec.domain.arrays import Floats, Positions

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Measure = Literal["cosine", "cooccurrence", "tanimoto", "llr", "pearson"]
DEFAULT_MEASURE: Measure = "tanimoto"  # each visitor counts once, so no regular can dominate it
BY_COUNTS: frozenset[Measure] = frozenset({"cosine", "pearson"})  # the others never read `VenuePairs.dot`


@dataclass(frozen=True)
class VenueSums:
    """For each venue, its number of visitors, and the sum and the sum of squares of their counts."""

    visitors: Floats
    total: Floats
    squares: Floats
    users: int  # in the whole data set, whether or not they went to these venues

    @classmethod
    def of(cls, visits: "csr_array", users: int | None = None) -> Self:
        """From a users × venues matrix. Give `users` if some users have no row."""
        return cls(
            visitors=visits.sign().sum(axis=0),
            total=visits.sum(axis=0),
            squares=visits.power(2).sum(axis=0),
            users=visits.shape[0] if users is None else users,
        )


@dataclass(frozen=True)
class VenuePairs:
    """Pairs of venues, as positions `a` and `b` in `sums`. The four arrays broadcast together."""

    sums: VenueSums
    a: Positions
    b: Positions
    common: Floats  # visitors of both
    dot: Floats  # the sum over those visitors of one count times the other


def similarity(measure: Measure, pairs: VenuePairs) -> Floats:
    """Above 0 only for venues that go together, so only such pairs are worth ranking.

    Where a measure is undefined, as for a venue with no visitors, it is 0.
    """
    return MEASURES[measure](pairs)


def log_likelihood_ratio(pairs: VenuePairs) -> Floats:
    """Dunning's G². It has no sign: venues that avoid each other score as high as those that go together."""
    from scipy.special import rel_entr  # slow to import, and no other measure needs SciPy

    users, both = pairs.sums.users, pairs.common
    a, b = pairs.sums.visitors[pairs.a], pairs.sums.visitors[pairs.b]
    cells = (
        (both, a * b),
        (a - both, a * (users - b)),
        (b - both, (users - a) * b),
        (users - a - b + both, (users - a) * (users - b)),
    )
    ratio = 2 * sum(rel_entr(seen, margins / max(users, 1)) for seen, margins in cells)
    return np.asarray(ratio).clip(min=0)


def _cosine(pairs: VenuePairs) -> Floats:
    scale = _inverse(np.sqrt(pairs.sums.squares))
    return pairs.dot * scale.take(pairs.a) * scale.take(pairs.b)


def _cooccurrence(pairs: VenuePairs) -> Floats:
    return pairs.common


def _tanimoto(pairs: VenuePairs) -> Floats:
    either = pairs.sums.visitors[pairs.a] + pairs.sums.visitors[pairs.b] - pairs.common
    return np.asarray(pairs.common / either.clip(min=1))


def _llr(pairs: VenuePairs) -> Floats:
    visitors = pairs.sums.visitors
    above_chance = pairs.common * pairs.sums.users > visitors[pairs.a] * visitors[pairs.b]
    return np.where(above_chance, 1 - 1 / (1 + log_likelihood_ratio(pairs)), 0)


def _pearson(pairs: VenuePairs) -> Floats:
    sums = pairs.sums
    spread = sums.users * sums.squares - sums.total**2
    spread[spread < 1e-12 * sums.total**2] = 0  # all that rounding leaves of a constant column
    scale = _inverse(np.sqrt(spread))
    covariance = sums.users * pairs.dot - sums.total[pairs.a] * sums.total[pairs.b]
    return covariance * scale[pairs.a] * scale[pairs.b]


def _inverse(values: Floats) -> Floats:
    return 1 / np.where(values > 0, values, np.inf)


MEASURES: dict[Measure, Callable[[VenuePairs], Floats]] = {
    "cosine": _cosine,
    "cooccurrence": _cooccurrence,
    "tanimoto": _tanimoto,
    "llr": _llr,
    "pearson": _pearson,
}
