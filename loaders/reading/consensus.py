"""One value for each venue from rows that may disagree, whatever the order of the rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_ROWS_AT_ONCE = 1_000_000
_MOST_PARTS = 16


def consensus(groups: NDArray[np.int32], values: NDArray[Any], size: int) -> NDArray[Any]:
    """Each group's most frequent value other than 0, and the middle one of several as frequent."""
    chosen = np.zeros(size, values.dtype)
    parts = min(len(groups) // _ROWS_AT_ONCE + 1, _MOST_PARTS)
    part_of_row = (np.arange(size) % parts).astype(np.int8)[groups]
    part_of_row[values == 0] = -1
    for part in range(parts):
        rows = np.flatnonzero(part_of_row == part)
        _choose(chosen, groups[rows], values[rows])
    return chosen


def _choose(chosen: NDArray[Any], groups: NDArray[np.int32], values: NDArray[Any]) -> None:
    chosen[groups] = values
    disputed = np.zeros(len(chosen), bool)
    disputed[groups[chosen[groups] != values]] = True
    if not disputed.any():
        return
    rows = np.flatnonzero(disputed[groups])
    rows = rows[np.lexsort((values[rows], groups[rows]))]
    groups, values = groups[rows], values[rows]
    runs = np.flatnonzero(np.r_[True, (groups[1:] != groups[:-1]) | (values[1:] != values[:-1])])
    lengths = np.diff(runs, append=len(rows))
    longest = np.zeros(len(chosen), np.int64)
    np.maximum.at(longest, groups[runs], lengths)
    runs = runs[lengths == longest[groups[runs]]]
    winners, first, ties = np.unique(groups[runs], return_index=True, return_counts=True)
    chosen[winners] = values[runs[first + (ties - 1) // 2]]
