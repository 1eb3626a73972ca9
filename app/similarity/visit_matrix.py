"""Visits in memory, from which any venues can be compared with all the others."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from venuerec.app.similarity.measures import (
    BY_COUNTS,
    Floats,
    Measure,
    Pairs,
    Positions,
    VenueSums,
    similarity,
)

BLOCK_PAIRS = 250_000  # small enough for a block's arrays to stay in the processor's cache


class Compared(NamedTuple):
    """Each of some venues against every venue that shares a visitor with it, itself included."""

    starts: Positions  # where each venue's pairs begin
    a: Positions
    b: Positions
    similarity: Floats
    common: Floats


class Ranked(NamedTuple):
    a: Positions
    b: Positions
    similarity: Floats
    common: Positions


def within_first(rows: Positions, k: int) -> NDArray[np.bool_]:
    """Of ascending row numbers, marks the first `k` of each."""
    lengths = np.bincount(rows)
    return np.asarray(np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows] < k)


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
        return [venues[run] for run in _runs(self.by_venue[venues].sign() @ np.diff(self.by_user.indptr))]

    def compare(self, venues: Positions, measure: Measure, *, count_common: bool = False) -> Compared:
        """`common` is true only if asked for, since under some measures it doubles the work."""
        rows = self.by_venue[venues]
        by_counts = measure in BY_COUNTS and not self.boolean
        dot = rows @ self.by_user if by_counts else rows.sign() @ self._went
        # Both products have the same factors in the same places, so their entries line up.
        common = rows.sign() @ self._went if by_counts and count_common else dot
        a, b = np.repeat(venues, np.diff(dot.indptr)), dot.indices.astype(np.intp)
        scores = similarity(measure, Pairs(self.sums, a, b, common.data, dot.data))
        return Compared(dot.indptr, a, b, scores, common.data)

    def count_common(self, a: Positions, b: Positions) -> Positions:
        """The visitors in common of just these pairs."""
        went, visitors = self.by_venue.astype(bool), np.diff(self.by_venue.indptr)
        parts = _runs(visitors[a] + visitors[b])
        return np.concatenate([np.diff(went[a[part]].multiply(went[b[part]]).indptr) for part in parts])

    @cached_property
    def boolean(self) -> bool:
        return bool((self.by_user.data == 1).all())

    @cached_property
    def _went(self) -> csr_array:
        return self.by_user if self.boolean else self.by_user.sign()


def _runs(work: NDArray[Any]) -> list[slice]:
    cuts = np.flatnonzero(np.diff(np.cumsum(work) // BLOCK_PAIRS)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts, len(work)])]
