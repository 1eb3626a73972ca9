"""Which scale a file's ratings are on: by their values, and beside the scale that a data set has."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback import Scale
from venuerec.loaders.tables import FeedbackTable

MANY = 10  # so many ratings do not all fall in the lower half of their scale by chance
SURE = 50  # and so many include the best


def likely_scale(values: NDArray[np.float64], *, stars: bool) -> Scale | None:
    """None if the values fit several. A 0 below 1 to 5 or 1 to 10 may be the worst, or mean "not rated"."""
    low, high = float(values.min()), float(values.max())
    halves = bool((values % 1 == 0.5).any())
    if low < 0:
        return Scale(low, high) if low == -high else None
    if (low, high) == (0, 2) and not stars:
        return Scale(0, 2)
    if low < (0.5 if halves else 1):
        return None
    if high <= 5:
        reaches_top = high > 4 or len(values) < (SURE if high > 3 else MANY if high > 2 or stars else 0)
        return Scale(0.5 if halves else 1, 5) if reaches_top else None
    # A few slips among ratings out of 5 must not turn all the others into dislikes.
    return Scale(min(low, 1), 10) if 7 < high <= 10 and (values > 5).mean() >= 0.2 else None


def common_scale(files: Sequence[FeedbackTable], known: Scale | None = None) -> Scale:
    """The scale of a data set that had the `known` one, once it has these files. Refuses any on another."""
    rated = [(file, file.scale) for file in files if file.scale and file.rows["value"].notna().any()]
    stated, likely = ([one for file, one in rated if file.scale_is == how] for how in ("stated", "likely"))
    scale = known or max(stated or likely, key=lambda one: one.high - one.low, default=None)
    for file, own in rated:
        values = file.rows["value"].dropna()
        low, high = values.min(), values.max()
        span = f"{file.name} has ratings from {own if file.scale_is == 'stated' else Scale(low, high)}"
        if scale is None:
            raise InputError(
                f"{span}, which could be on several scales. Nothing was written.",
                "Give the worst and the best, as in --rating-scale 1-5."
                + " If 0 is the worst, start the scale at 0; otherwise it means not rated." * int(low == 0)
                + " If they are counts, give --columns count=HEADING.",
            )
        if file.scale_is == "stated":
            fits = scale.low <= own.low < own.high == scale.high  # whole stars fit among half stars
        else:
            too_low = len(values) >= MANY and high <= (scale.low + scale.high) / 2
            fits = scale.low <= low <= high <= scale.high and not too_low
        if not fits:
            raise ConflictError(
                f"{span}, and this data set's run from {scale}. Nothing was written.",
                "If the file is on that scale, give --rating-scale "
                f"{scale.low:g}-{scale.high:g}. `venuerec feedback scale` changes the data set's.",
            )
        if own.dislike_below is not None:
            scale = scale._replace(dislike_below=max(own.dislike_below, scale.low))
    return scale or Scale()
