"""Which venues their `hours` say are shut."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.index.zones import zones_of
from venuerec.domain.arrays import Mask, Positions
from venuerec.domain.hours import is_shut


def shut(index: Index, venues: Positions, moment: datetime) -> Mask:
    """A venue with no hours is never shut."""
    rows, found = [index.venues.rows[venue] for venue in venues.tolist()], np.zeros(len(venues), np.bool_)
    if not (stated := [n for n, row in enumerate(rows) if row.hours]):
        return found
    names, numbers = zones_of(index, venues[stated])
    clocks = {number: moment.astimezone(ZoneInfo(names[number])) for number in set(numbers.tolist())}
    for n, number in zip(stated, numbers.tolist(), strict=True):
        row = rows[n]
        place = None if row.latitude is None or row.longitude is None else (row.latitude, row.longitude)
        found[n] = is_shut(row.hours or "", clocks[number], place)
    return found
