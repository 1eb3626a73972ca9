"""Each venue's time zone, and so its local time."""

from collections import Counter
from datetime import datetime
from functools import cached_property
from threading import Lock
from weakref import WeakKeyDictionary
from zoneinfo import ZoneInfo

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.index.venues import VenueTable
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.local_time import week_hours, zone_at

SAMPLE = 200  # venues, whose commonest zone is that of a venue with no location
_UNKNOWN = -1


class Zones:
    """Looked up as they are asked for, since a request needs few and any edit makes a new venue table."""

    def __init__(self, coordinates: Floats) -> None:
        self._coordinates = coordinates
        self._lock = Lock()
        self._numbers = np.full(len(coordinates), _UNKNOWN, np.int16)  # by venue
        self._by_name: dict[str, int] = {}

    def of(self, venues: Positions) -> tuple[list[str], Positions]:
        """Names of zones, and each venue's place among them."""
        with self._lock:
            if len(new := venues[self._numbers[venues] == _UNKNOWN]):
                new = np.unique(new)
                self._numbers[new] = [self._number(*place) for place in self._coordinates[new].tolist()]
            return list(self._by_name), self._numbers[venues]

    def _number(self, latitude: float, longitude: float) -> int:
        name = self.commonest if latitude != latitude else zone_at((latitude, longitude))
        return self._by_name.setdefault(name, len(self._by_name))

    @cached_property
    def commonest(self) -> str:
        located = self._coordinates[~np.isnan(self._coordinates[:, 0])]
        names = Counter(map(zone_at, located[:: len(located) // SAMPLE + 1].tolist()))
        return max(sorted(names), key=names.__getitem__, default="UTC")


_zones: WeakKeyDictionary[VenueTable, Zones] = WeakKeyDictionary()


def _kept(table: VenueTable) -> Zones:
    return _zones.get(table) or _zones.setdefault(table, Zones(table.columns.coordinates))


def zones_of(index: Index, venues: Positions) -> tuple[list[str], Positions]:
    """Names of zones, and each venue's place among them."""
    return _kept(index.venues).of(venues)


def commonest_zone(index: Index) -> str:
    return _kept(index.venues).commonest


def local_time(index: Index, venue: int, at: datetime) -> datetime:
    names, numbers = zones_of(index, np.array([venue]))
    return at.astimezone(ZoneInfo(names[numbers.item()]))


def local_hours(index: Index, venues: Positions, times: Positions | int) -> Floats:
    """The hour of the week, from 0 on Monday, at each venue at its time. All the times must be known."""
    names, numbers = zones_of(index, venues)
    hours = np.empty(len(venues))
    for number in np.bincount(numbers).nonzero()[0].tolist():
        there = numbers == number
        hours[there] = week_hours(
            np.array([times]) if isinstance(times, int) else times[there], names[number]
        )
    return hours
