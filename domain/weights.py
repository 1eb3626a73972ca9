"""How much a visit says about taste."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from venuerec.domain.arrays import Floats

Weighting = Literal["log", "raw", "binary"]


def weigh(counts: ArrayLike, weighting: Weighting = "log") -> Floats:
    """`log` is 1 + ln(count), and below 1 the count itself."""
    counts = np.asarray(counts, np.float64)
    if weighting == "log":
        weights: Floats = np.minimum(counts, 1) + np.log(np.maximum(counts, 1))
        return weights
    return counts if weighting == "raw" else np.sign(counts)
