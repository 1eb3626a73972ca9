"""Similarity by visitors. Each formula needs only counts and sums, which Cypher or a matrix can supply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Measure = Literal["cosine", "cooccurrence", "tanimoto", "llr", "pearson"]
Floats = NDArray[np.float64]
Positions = NDArray[np.integer]

TIE_DECIMALS = 9
BY_COUNTS: frozenset[Measure] = frozenset({"cosine", "pearson"})  # the others never read `Pairs.dot`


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
class Pairs:
    """Pairs of venues, as positions `a` and `b` in `sums`. The four arrays broadcast together."""

    sums: VenueSums
    a: Positions
    b: Positions
    common: Floats  # visitors of both
    dot: Floats  # the sum over those visitors of one count times the other


def similarity(measure: Measure, pairs: Pairs) -> Floats:
    """Above 0 only for venues that go together, so only such pairs are worth ranking.

    Where a measure is undefined, as for a venue with no visitors, it is 0.
    """
    return MEASURES[measure](pairs)


def log_likelihood_ratio(pairs: Pairs) -> Floats:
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


def _cosine(pairs: Pairs) -> Floats:
    scale = _inverse(np.sqrt(pairs.sums.squares))
    return pairs.dot * scale.take(pairs.a) * scale.take(pairs.b)


def _cooccurrence(pairs: Pairs) -> Floats:
    return pairs.common


def _tanimoto(pairs: Pairs) -> Floats:
    either = pairs.sums.visitors[pairs.a] + pairs.sums.visitors[pairs.b] - pairs.common
    return np.asarray(pairs.common / either.clip(min=1))


def _llr(pairs: Pairs) -> Floats:
    visitors = pairs.sums.visitors
    above_chance = pairs.common * pairs.sums.users > visitors[pairs.a] * visitors[pairs.b]
    return np.where(above_chance, 1 - 1 / (1 + log_likelihood_ratio(pairs)), 0)


def _pearson(pairs: Pairs) -> Floats:
    sums = pairs.sums
    spread = sums.users * sums.squares - sums.total**2
    spread[spread < 1e-12 * sums.total**2] = 0  # all that rounding leaves of a constant column
    scale = _inverse(np.sqrt(spread))
    covariance = sums.users * pairs.dot - sums.total[pairs.a] * sums.total[pairs.b]
    return covariance * scale[pairs.a] * scale[pairs.b]


def _inverse(values: Floats) -> Floats:
    return 1 / np.where(values > 0, values, np.inf)


MEASURES: dict[Measure, Callable[[Pairs], Floats]] = {
    "cosine": _cosine,
    "cooccurrence": _cooccurrence,
    "tanimoto": _tanimoto,
    "llr": _llr,
    "pearson": _pearson,
}
