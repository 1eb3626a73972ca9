"""Visits in memory, from which any venues can be compared with all the others."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.similarity.measures import BY_COUNTS, Measure, VenuePairs, VenueSums, similarity
from venuerec.domain.arrays import Floats, Positions

BLOCK_PAIRS = 250_000  # small enough for a block's arrays to stay in the processor's cache


class Compared(NamedTuple):
    """Each of some venues against every venue that shares a visitor with it, itself included."""

    starts: Positions  # where each venue's pairs begin
    a: Positions
    b: Positions
    similarity: Floats
    common: Floats


@dataclass(frozen=True)
class VisitMatrix:
    by_venue: csr_array  # venues × users
    by_user: csr_array
    sums: VenueSums

    @classmethod
    def of(cls, visits: csr_array, sums: VenueSums | None = None) -> Self:
        """From users × venues, with no negative count. Give `sums` if some users have no row."""
        counts = visits.astype(np.float64)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return cls(counts.T.tocsr(), counts, sums or VenueSums.of(counts))

    def blocks(self, venues: Positions) -> list[Positions]:
        """Runs of these venues, each with about `BLOCK_PAIRS` paths to others."""
        paths = _ones(self.by_venue[venues]) @ np.diff(self.by_user.indptr)
        return np.split(venues, np.flatnonzero(np.diff(np.cumsum(paths) // BLOCK_PAIRS)) + 1)

    def compare(self, venues: Positions, measure: Measure, *, count_common: bool = False) -> Compared:
        """`common` is true only if asked for, since under some measures it doubles the work."""
        rows = self.by_venue[venues]
        by_counts = measure in BY_COUNTS and not self.boolean
        dot = rows @ self.by_user if by_counts else _ones(rows) @ self._went
        # Both products have the same factors in the same places, so their entries line up.
        common = _ones(rows) @ self._went if by_counts and count_common else dot
        a, b = np.repeat(venues, np.diff(dot.indptr)), dot.indices.astype(np.intp)
        scores = similarity(measure, VenuePairs(self.sums, a, b, common.data, dot.data))
        return Compared(dot.indptr, a, b, scores, common.data)

    @cached_property
    def boolean(self) -> bool:
        return bool((self.by_user.data == 1).all())

    @cached_property
    def _went(self) -> csr_array:
        return self.by_user if self.boolean else _ones(self.by_user)


def _ones(matrix: csr_array) -> csr_array:
    """`sign` would first sort the matrix, in place."""
    ones = copy(matrix)
    ones.data = np.ones(len(matrix.data))
    return ones
