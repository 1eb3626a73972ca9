"""A few rows of a sparse matrix, for the small products that a request makes dozens of.

On so little data SciPy spends longer checking its arguments than computing. These sums add the same terms
in the same order as its own, and so give the same results.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import Floats, Ints, Sparse

DENSE_CELLS = 500_000  # up to here, filling in the zeros is quicker than stepping over them


@dataclass(frozen=True, eq=False)
class Rows:
    columns: Ints  # of each stored cell, row after row
    values: Floats
    lengths: Ints  # how many cells each row has
    width: int

    @classmethod
    def of(cls, matrix: Sparse, rows: Ints) -> Self:
        starts, ends = matrix.indptr[rows], matrix.indptr[rows + 1]
        lengths = ends - starts
        cells = (ends - lengths.cumsum()).repeat(lengths)
        cells += np.arange(len(cells))
        return cls(matrix.indices[cells].astype(np.intp), matrix.data[cells], lengths, matrix.shape[1])

    def weighted_sum(self, weights: Floats) -> Floats:
        """`weights @ rows`."""
        terms = self.values * weights.repeat(self.lengths)
        sums = np.zeros(self.width, dtype=terms.dtype)
        np.add.at(sums, self.columns, terms)
        return sums

    def at(self, columns: Ints) -> Floats:
        """`rows[:, columns]`, dense."""
        slots = np.zeros(self.width, dtype=np.int32)  # slot 0 takes the cells of all other columns
        slots[columns] = np.arange(1, len(columns) + 1)
        table = np.zeros((len(self.lengths), len(columns) + 1), dtype=self.values.dtype)
        table[self._rows(), slots[self.columns]] = self.values
        return table[:, slots[columns]]

    def products(self, others: Sparse) -> Floats:
        """`others @ rows.T`, dense."""
        height = len(self.lengths)
        if height * self.width > DENSE_CELLS:
            starts = np.concatenate([[0], self.lengths.cumsum()])
            sparse = csr_array((self.values, self.columns, starts), shape=(height, self.width))
            return np.ascontiguousarray((sparse @ others.T).toarray().T)
        dense = np.zeros((self.width, height), dtype=self.values.dtype)
        dense[self.columns, self._rows()] = self.values
        return others @ dense

    def _rows(self) -> Ints:
        return np.arange(len(self.lengths)).repeat(self.lengths)
