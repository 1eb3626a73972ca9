"""Places, areas and distances on the Earth."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from venuerec.domain.arrays import Floats, Mask

EARTH_RADIUS_KM = 6378.14  # the sphere of Neo4j's point.distance, so that Python and Cypher agree

Place = tuple[float, float]  # latitude, longitude


def to_points(coordinates: ArrayLike) -> Floats:
    """Unit vectors for rows of latitude and longitude. To them, longitude 180 is nothing special."""
    latitude, longitude = np.radians(coordinates, dtype=np.float64).T
    ring = np.cos(latitude)
    return np.array([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)]).T


def to_point(place: Place) -> Floats:
    """The same for one place, for which NumPy is slower than plain Python."""
    latitude, longitude = map(math.radians, place)
    ring = math.cos(latitude)
    return np.array([ring * math.cos(longitude), ring * math.sin(longitude), math.sin(latitude)])


class Circle(NamedTuple):
    point: Floats  # its centre, as a unit vector
    km: float

    def holds(self, points: Floats) -> Mask:
        """A point that is not known, and so is NaN, lies outside."""
        least = math.cos(min(self.km / EARTH_RADIUS_KM, math.pi)) - 1e-15  # less what rounding may take
        inside: Mask = points.dot(self.point) >= least
        return inside


class Box(NamedTuple):
    """One whose west is greater than its east crosses longitude 180."""

    west: float
    south: float
    east: float
    north: float

    def holds(self, coordinates: Floats) -> Mask:
        latitudes, longitudes = coordinates.T
        east_of, west_of = longitudes >= self.west, longitudes <= self.east
        inside: Mask = east_of & west_of if self.west <= self.east else east_of | west_of
        inside &= (latitudes >= self.south) & (latitudes <= self.north)
        return inside


def km_between(points: Floats, others: Floats) -> Floats:
    """Great-circle distance between unit vectors. Arguments broadcast, and NaN gives NaN."""
    gaps = points - others
    half_chords = np.sqrt(np.vecdot(gaps, gaps)) / 2
    km: Floats = 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(half_chords, 1))  # rounding can pass 1
    return km


def closeness(points: Floats, others: Floats, halved_at_km: float) -> Floats:
    """Points × others: 1 at the same place, falling with the square of the distance, and 0 if unknown."""
    halved_at = (halved_at_km / EARTH_RADIUS_KM) ** 2 / 2  # as 1 minus the cosine of the angle
    close: Floats = np.fmax(halved_at / (1 + halved_at - points @ others.T), 0)
    return close


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """The same between places in degrees, where None counts as NaN."""
    north1, east1, north2, east2 = np.broadcast_arrays(
        *(np.asarray(degrees, np.float64) for degrees in (lat1, lon1, lat2, lon2))
    )
    return km_between(*(to_points(np.stack(place, -1)) for place in ((north1, east1), (north2, east2))))
