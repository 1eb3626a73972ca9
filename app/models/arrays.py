"""The array types that the models share, and the few operations that all of them need."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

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
    """1 + ln(count), and below 1 the count itself, as the `cosine` strategy weighs a visit."""
    return (np.minimum(counts, 1) + np.log(np.maximum(counts, 1))).astype(np.float32)


def shares(values: Floats) -> Floats:
    """Scaled to add up to 1. Zeros stay zeros."""
    return values / max(float(values.sum()), TINY)


def totals(groups: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values in each of `size` groups."""
    return np.bincount(groups, values, minlength=size).astype(np.float32)


def unit_rows(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, TINY)


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """The same cells holding other values, given in the order of `matrix.data`."""
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def best(scores: Floats, eligible: Mask, limit: int) -> Ints:
    """The positions of the highest eligible scores, best first. Ties go to the lower position."""
    sample = scores[::SAMPLE_STEP][eligible[::SAMPLE_STEP]]
    if 0 < 4 * limit < len(sample):  # a sample's cut is no higher than the true one, and rules most out
        eligible = eligible & (scores >= np.partition(sample, -limit)[-limit])
    positions = np.flatnonzero(eligible)
    if 0 < limit < len(positions):
        contenders = scores[positions]
        positions = positions[contenders >= np.partition(contenders, -limit)[-limit]]
    return positions[np.argsort(-scores[positions], kind="stable")[:limit]]
