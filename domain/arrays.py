"""The kinds of array that the read side passes around, and two operations that NumPy lacks."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

TIE_DECIMALS = 9  # values that agree so far are equal, so that the order of a sum never decides a ranking


def spans(starts: Positions, lengths: Positions) -> Positions:
    """The positions of several runs, one after another: starts 0, 7 and lengths 2, 3 give 0, 1, 7, 8, 9."""
    positions: Positions = (starts + lengths - lengths.cumsum()).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def patched(array: Array, size: int, at: Positions, values: ArrayLike) -> Array:
    """A copy, lengthened to `size` with zeros, that has these values at these positions."""
    copy: Any = np.zeros((size, *array.shape[1:]), array.dtype)
    copy[: len(array)] = array
    copy[at] = values
    return copy  # type: ignore[no-any-return]
