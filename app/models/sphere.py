"""Places as points in space, where longitude 180 and the poles are nothing special."""

import numpy as np

from venuerec.app.models.arrays import Floats
from venuerec.domain.geography import EARTH_RADIUS_KM, Place, to_points

CENTRE_CANDIDATES = 200


def to_coordinates(points: Floats) -> Floats:
    x, y, z = points.T
    return np.column_stack([np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))])


def squared_km(points: Floats, others: Floats) -> Floats:
    """Squared straight-line distances between all pairs, for the price of one matrix product.

    They order pairs as great-circle distances do, and are within 0.1% of them up to 900 km.
    """
    return (np.maximum(1 - points @ others.T, 0) * (2 * EARTH_RADIUS_KM**2)).astype(np.float32)


def robust_centre(coordinates: Floats, weights: Floats) -> Place | None:
    """The place with the least weighted distance to the others, which a holiday cannot drag out to sea."""
    located = np.flatnonzero(np.isfinite(coordinates).all(axis=1))
    if not len(located):
        return None
    located = located[np.argsort(-weights[located], kind="stable")]
    points = to_points(coordinates[located])
    travel = np.sqrt(squared_km(points[:CENTRE_CANDIDATES], points)) @ weights[located]
    latitude, longitude = coordinates[located[travel.argmin()]]
    return float(latitude), float(longitude)
