"""Classical multidimensional scaling: points on a plane whose distances follow a dissimilarity matrix."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from venuerec.domain.arrays import TIE_DECIMALS, Floats
from venuerec.domain.errors import InputError

MAX_ROWS = 5000  # the time grows with the cube of the rows, and the memory with the square


@dataclass(frozen=True)
class Map:
    points: Floats  # x and y for each row
    fit: float  # the two axes' share of all the eigenvalues' sizes; the first GOF of R's cmdscale
    fit_positive: float  # their share of the positive eigenvalues; the second


def check_map_size(rows: int) -> None:
    if rows < 2:
        raise InputError(f"A map needs at least 2 rows, not {rows}.", "Give it more to compare.")
    if rows > MAX_ROWS:
        raise InputError(f"A map holds at most {MAX_ROWS:,} rows, and there are more.", "Map a sample.")


def classical_mds(dissimilarity: Floats) -> Map:
    """A pair whose dissimilarity is unknown (NaN) is placed as if it were the average pair."""
    size = len(dissimilarity)
    check_map_size(size)
    unknown = np.isnan(dissimilarity)
    known_pairs = size * (size - 1) - np.count_nonzero(unknown)
    if not known_pairs:
        raise InputError(
            "No two rows can be compared: they share no filled column or, under Lin, no column varies.",
            "Add columns or choose another measure.",
        )
    inner = -0.5 * np.where(unknown, np.nansum(dissimilarity) / known_pairs, dissimilarity) ** 2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)

    values, vectors = eigh(inner, overwrite_a=True, driver="evd")
    values, axes = values[::-1], vectors[:, [-1, -2]]
    if values[0] <= 0:
        return Map(np.zeros((size, 2)), 1, 1)  # all rows are the same, which one point shows perfectly
    kept = np.where(values[:2] > 1e-12 * values[0], values[:2], 0)
    # An axis has no direction of its own, so its farthest point is made positive, on every machine.
    direction = np.sign(axes[np.abs(axes).round(TIE_DECIMALS).argmax(axis=0), [0, 1]])
    return Map(
        points=np.ascontiguousarray(axes * direction * np.sqrt(kept) + 0.0),  # adding 0 turns −0 into 0
        fit=float(kept.sum() / np.abs(values).sum()),
        fit_positive=float(kept.sum() / values.clip(min=0).sum()),
    )
