"""Which venues are someone's home or the like, and must be shown to nobody else."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

REGULAR_CHECKINS = 10  # a visitor with so many is a venue's regular, and may live there
OTHERS_IF_CATEGORISED, OTHERS_IF_NOT = 1, 3  # visitors, besides the regular, that make a venue public
OTHERS_AFTER_ERASURE = 2  # at the least, once the regular is gone
DECISIVE_VISITORS = OTHERS_IF_NOT + 1  # no more need be looked at


class Withheld(IntEnum):
    """What a private venue remembers of an erasure, which must not make it public."""

    NO = 0
    REGULAR_STAYS = 1  # they are still a visitor, with fewer check-ins
    REGULAR_GONE = 2


def is_private(
    residence: ArrayLike, categorised: ArrayLike, withheld: ArrayLike, visitors: ArrayLike, most: ArrayLike
) -> NDArray[np.bool_]:
    """For one venue or for arrays of them. `most` is the largest count that any one visitor has there."""
    needed = np.where(categorised, OTHERS_IF_CATEGORISED, OTHERS_IF_NOT)
    has_regular = np.greater_equal(most, REGULAR_CHECKINS) | np.equal(withheld, Withheld.REGULAR_STAYS)
    had_regular = np.equal(withheld, Withheld.REGULAR_GONE)
    private: NDArray[np.bool_] = (
        np.asarray(residence)
        | has_regular & np.less_equal(visitors, needed)
        | had_regular & np.less(visitors, np.maximum(needed, OTHERS_AFTER_ERASURE))
    )
    return private
