"""Which venues are someone's home or the like, and must be shown to nobody else."""

from enum import IntEnum
from typing import NamedTuple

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


class PrivacyFacts(NamedTuple):
    """What `is_private` asks of one venue."""

    residence: bool
    categorised: bool
    withheld: Withheld
    visitors: int
    most: float

    @property
    def private(self) -> bool:
        return bool(is_private(*self))

    def withheld_after(self, before: float, after: float) -> Withheld:
        """What it must remember when one visitor's count falls from `before` to `after`."""
        if self.withheld is Withheld.REGULAR_STAYS:  # the stricter, and we do not know which visitor it is
            return Withheld.REGULAR_GONE if not after and self.visitors == 1 else self.withheld
        # A residence remembers too, in case its category changes.
        if after < REGULAR_CHECKINS <= before and self._replace(residence=False).private:
            return Withheld.REGULAR_STAYS if after else Withheld.REGULAR_GONE
        return self.withheld
