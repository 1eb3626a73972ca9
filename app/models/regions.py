"""Grouping users by where they are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from venuerec.app.models.arrays import Floats, Ints, unit_rows
from venuerec.app.models.sphere import Location, to_coordinates, to_points


@dataclass(frozen=True, eq=False)
class Regions:
    centres: Floats  # regions × (latitude, longitude), the largest first; NaN if no user has a location
    of_user: Ints

    @classmethod
    def fit(cls, locations: Floats, count: int, min_users: int, seed: int) -> Self:
        """k-means on points in space. Users with no location join the largest region."""
        from sklearn.cluster import KMeans  # slow to import, and serving needs none of it

        located = np.isfinite(locations[:, 0])
        of_user = np.zeros(len(locations), dtype=np.int32)
        if not located.any():
            return cls(np.full((1, 2), np.nan), of_user)
        points = to_points(locations[located])
        count = min(count, len(np.unique(points.round(6), axis=0)))
        centres = unit_rows(KMeans(count, n_init=4, random_state=seed).fit(points).cluster_centers_)
        while True:
            sizes = np.bincount(_nearest(points, centres), minlength=len(centres))
            centres = centres[np.argsort(-sizes, kind="stable")]
            if len(centres) == 1 or sizes.min() >= min_users:
                break
            centres = centres[:-1]  # its users go to whichever centre is now nearest
        of_user[located] = _nearest(points, centres)
        return cls(to_coordinates(centres), of_user)

    def of(self, location: Location | None) -> int:
        if location is None or len(self.centres) == 1:
            return 0
        return int(_nearest(to_points(np.array([location])), to_points(self.centres))[0])


def _nearest(points: Floats, centres: Floats) -> Ints:
    nearest: Ints = (points @ centres.T).argmax(axis=1)
    return nearest
