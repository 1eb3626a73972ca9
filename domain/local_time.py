"""What the clocks say where a venue is."""

from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from tzfpy import get_tz

from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import Place
from venuerec.domain.values import DAY

HOUR = DAY // 24
WEEK_HOURS = 7 * 24
_FIRST_MONDAY = 4 * DAY  # 5 January 1970


def zone_at(place: Place) -> str:
    """Such as `Europe/Berlin`. The sea has zones too."""
    return get_tz(place[1], place[0]) or "UTC"


def week_hours(times: Positions, zone: str) -> Floats:
    """Hours since Monday began, by the zone's clocks: Tuesday at 06:30 is 30.5, in summer and in winter."""
    moments = pd.DatetimeIndex(times.astype("M8[us]"), tz="UTC")
    local = moments.tz_convert(ZoneInfo(zone)).tz_localize(None).to_numpy().view(np.int64)
    hours: Floats = (local - _FIRST_MONDAY) % (7 * DAY) / HOUR
    return hours
