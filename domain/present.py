"""The present of a data set: ages are measured from it, so that an old export is as good as live data."""

from math import ceil, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venuerec.domain.values import DAY, NO_TIME, latest_allowed


def present(users: NDArray[np.integer[Any]], times: NDArray[np.int64]) -> int | None:
    """The latest time that enough users vouch for, given a user's number (from 0) and a time for each entry.

    Of n users with times, √n must have checked in no more than a day before it, or later. So fewer than that
    cannot take it more than a day past the others, however many rows they have. Some times may be later than
    the present: count those as no newer than it.
    """
    usable = (times != NO_TIME) & (times <= latest_allowed())
    if not usable.any():
        return None
    users, times = users[usable], times[usable]
    latest = np.full(int(users.max()) + 1, NO_TIME)
    np.maximum.at(latest, users, times)
    latest = latest[latest != NO_TIME]
    quorum = ceil(sqrt(len(latest)))
    agreed = np.partition(latest, -quorum)[-quorum]
    return int(times.max(where=times <= agreed + DAY, initial=agreed))
