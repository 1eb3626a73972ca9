"""Similar pairs of venues across a whole data set, a block of venues at a time."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from venuerec.app.similarity.measures import Measure
from venuerec.app.similarity.visit_matrix import VisitMatrix
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions

MAX_THREADS = 8


class Ranked(NamedTuple):
    a: Positions
    b: Positions
    similarity: Floats
    common: Positions


def top_pairs(visits: csr_array, measure: Measure, k: int) -> pd.DataFrame:
    """Each venue's `k` most similar others, in the form that `all_pairs` gives."""
    matrix = VisitMatrix.of(visits)
    blocks = matrix.blocks(np.arange(visits.shape[1]))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        found = list(pool.map(lambda block: _ranked(matrix, block, measure, k), blocks))
    return _table(map(np.concatenate, zip(*found, strict=True)))


def all_pairs(visits: csr_array, measure: Measure) -> Iterator[pd.DataFrame]:
    """Every pair with a similarity above 0, in both directions, as tables of a, b, similarity and common.

    `visits` is users × venues, with no negative count, and `a` and `b` are its columns. Rows come by `a`,
    then best first, then by `b`: order the columns by id to tie by id.
    """
    matrix, venues = VisitMatrix.of(visits), np.arange(visits.shape[1])
    return (_table(_ranked(matrix, block, measure, len(venues))) for block in matrix.blocks(venues))


def _ranked(matrix: VisitMatrix, block: Positions, measure: Measure, k: int) -> Ranked:
    starts, a, b, scores, common = matrix.compare(block, measure, count_common=True)
    # Only the few that can reach the top are sorted. One of them is the venue itself.
    floor = _floor_of_top(scores, starts, k + 1) - 10.0**-TIE_DECIMALS
    kept = np.flatnonzero(scores >= np.repeat(floor, np.diff(starts)))
    kept = kept[(a[kept] != b[kept]) & (scores[kept] > 0)]
    kept = kept[_best_first(block.searchsorted(a[kept]), b[kept], scores[kept], k)]
    return Ranked(a[kept], b[kept], scores[kept], common[kept].astype(int))


def _table(columns: Iterable[NDArray[Any]]) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(Ranked._fields, columns, strict=True)), copy=False)


def _best_first(rows: Positions, b: Positions, scores: Floats, k: int) -> Positions:
    """The positions of each row's best `k`. Sorting one combined key is many times faster than `lexsort`."""
    _, place = np.unique(-scores.round(TIE_DECIMALS), return_inverse=True)
    keys = rows, place, b
    order = np.argsort(np.ravel_multi_index(keys, [key.max(initial=0) + 1 for key in keys]))
    lengths = np.bincount(rows)  # the rows ascend, both before the sort and after it
    return order.compress(np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows] < k)


def _floor_of_top(scores: Floats, starts: Positions, k: int) -> Floats:
    """For each row, a score that at least `k` of its entries reach, or 0 if the row is short.

    A row is cut into 2k stretches, and the best of k of them is that good or better.
    """
    stretches = 2 * k
    lengths = np.diff(starts).astype(np.int64)
    floor = np.zeros(len(lengths))
    long = lengths >= stretches
    if long.any():
        cuts = starts[:-1][long, None] + lengths[long, None] * np.arange(stretches + 1) // stretches
        # The last cut only closes a row; at the very end of `scores` it is implied.
        cuts_within = cuts.ravel()[cuts.ravel() < len(scores)]
        best = np.resize(np.maximum.reduceat(scores, cuts_within), cuts.shape)[:, :-1]
        floor[long] = np.partition(best, k, axis=1)[:, k]
    return floor
