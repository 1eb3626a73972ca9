"""The array types that the models share, and the few operations that all of them need."""

from copy import copy
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from venuerec.domain.arrays import spans
from venuerec.domain.weights import weigh

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
if TYPE_CHECKING:
    Sparse: TypeAlias = csr_array[Any, tuple[int, int]]
else:
    Sparse = csr_array  # older SciPy cannot subscript it

TINY = 1e-12
SAMPLE_STEP = 16


def visit_weights(counts: Floats) -> Floats:
    return weigh(counts).astype(np.float32)


def shares(values: Floats) -> Floats:
    """Scaled to add up to 1. Zeros stay zeros."""
    return values / max(float(np.add.reduce(values)), TINY)


def mean(values: Floats | Mask) -> Floats:
    """Along the first axis. On a request's small arrays, `np.mean` takes three times as long."""
    means: Floats = np.add.reduce(values, dtype=np.float32) / len(values)
    return means


def totals(groups: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values in each of `size` groups."""
    return np.bincount(groups, values, minlength=size).astype(np.float32)


def unit_rows(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, TINY)


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """The same cells holding other values, given in the order of `matrix.data`."""
    changed = copy(matrix)
    changed.data = values.astype(np.float32)
    return changed


def row_cells(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints]:
    """Where these rows' cells are in `matrix.data` and `matrix.indices`, and how many each row has.

    A request reads a few rows many times over, and `matrix[rows]` spends five times as long on its checks.
    """
    starts = matrix.indptr.take(rows)
    lengths = matrix.indptr.take(rows + 1) - starts
    return spans(starts, lengths), lengths


def sum_rows(matrix: Sparse, rows: Ints, weights: Floats) -> Floats:
    """`weights @ matrix[rows]`."""
    cells, lengths = row_cells(matrix, rows)
    terms = matrix.data.take(cells) * weights.repeat(lengths)
    return totals(matrix.indices.take(cells), terms, matrix.shape[1])


def best(scores: Floats, eligible: Mask, limit: int) -> Ints:
    """The positions of the highest eligible scores, best first. Ties go to the lower position."""
    sample = scores[::SAMPLE_STEP][eligible[::SAMPLE_STEP]]
    if 0 < 4 * limit < len(sample):  # a sample's cut is no higher than the true one, and rules most out
        eligible = eligible & (scores >= np.partition(sample, -limit)[-limit])
    positions = eligible.nonzero()[0]
    if 0 < limit < len(positions):
        values = scores[positions]
        positions = positions[values >= np.partition(values, -limit)[-limit]]
    return positions[(-scores[positions]).argsort(kind="stable")[:limit]]
