"""Evidence from the map: how near a venue is to where the user goes, and where their neighbours go."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from venuerec.app.models.arrays import (
    TINY,
    Floats,
    Ints,
    Sparse,
    mean,
    row_cells,
    shares,
    sum_rows,
)
from venuerec.app.models.blend.candidates import Candidates, Features, Support
from venuerec.app.models.blend.habits import venue_means
from venuerec.app.models.blend.recency import freshness
from venuerec.app.models.snapshot import NOWHERE, History, Snapshot
from venuerec.app.models.sphere import squared_km
from venuerec.domain.geography import EARTH_RADIUS_KM, to_points

KERNELS_KM = (0.05, 0.2, 1.5, 10, 100)
SQUARED_KERNELS = np.array(KERNELS_KM, dtype=np.float32)[:, None, None] ** 2
KERNEL_FEATURES = [
    f"{view} within {km} km" for km in KERNELS_KM for view in ("habits", "visits", "recent visits")
]
DISTRICT_KM = 2
NEAREST = 50
UNKNOWN_KM = 1000


@dataclass(frozen=True, eq=False)
class Geography:
    points: Floats  # venues × 3
    homes: Floats  # users × 3
    nearest: Sparse  # venues × venues: the chance of stepping from a venue to each of those around it
    spacing: Floats  # log km to the furthest of those
    nearby_visitors: Floats  # log visitors to them
    trip_length: Floats  # how far a venue's visitors are from home, as mean log km
    districts: Ints  # the grid cell of each venue
    district_visitors: Sparse  # districts × users, each user scaled to length 1

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self:
        points, homes = to_points(snapshot.catalogue.coordinates), to_points(snapshot.user_locations)
        venues, users = snapshot.counts.indices, snapshot.pair_users
        trips = np.linalg.norm(points[venues] - homes[users], axis=1) * EARTH_RADIUS_KM
        cells = np.nan_to_num(np.floor(points * EARTH_RADIUS_KM / DISTRICT_KM))
        districts = np.unique(cells, axis=0, return_inverse=True)[1]
        presence = csr_array(
            (snapshot.weights.data * np.isfinite(points[venues, 0]), (districts[venues], users)),
            shape=(districts.max() + 1, len(homes)),
        )
        lengths = np.sqrt(presence.sum(axis=0)) + TINY
        presence.data = np.sqrt(presence.data) / lengths[presence.indices]
        return cls(
            np.ascontiguousarray(points),
            homes,
            *_surroundings(points, np.bincount(venues, minlength=len(points))),
            venue_means(snapshot, np.log1p(trips)),
            districts,
            presence,
        )

    def around(self, history: History) -> Floats:
        """For every venue, the chance of reaching it in one step on the map from one of the user's own."""
        return sum_rows(self.nearest, history.venues, shares(history.weights))

    def contributions(self, history: History, venues: Ints) -> Floats:
        """Venues × own venues: `around`, split by where the step started."""
        cells, lengths = row_cells(self.nearest, history.venues)
        rows, found = np.divmod(np.flatnonzero(self.nearest.indices[cells] == venues[:, None]), len(cells))
        chances = np.zeros((len(venues), len(lengths)), dtype=np.float32)
        chances[rows, lengths.cumsum().searchsorted(found, side="right")] = self.nearest.data[cells[found]]
        return chances * shares(history.weights)

    def features(self, candidates: Candidates) -> Features:
        history, venues = candidates.history, candidates.venues
        own, theirs = self.points.take(history.venues, axis=0), self.points.take(venues, axis=0)
        home = to_points(np.array(history.location or NOWHERE))
        apart, weights, fresh = _squared_km(own, theirs), shares(history.weights**2), freshness(history)
        homes_apart, own_trips = _squared_km(self.homes, home), _log_km(_squared_km(own, home))
        presence = np.bincount(self.districts[history.venues], history.weights)
        districts = (presence > 0).nonzero()[0]
        overlap = (
            sum_rows(self.district_visitors, districts, np.sqrt(presence[districts], dtype=np.float32)) ** 2
        )
        log_apart = _log_km(apart)
        features: Features = {
            "nearest own venue": log_apart.min(axis=0),
            "from favourite": log_apart[history.counts.argmax()],
            "from home": _log_km(_squared_km(theirs, home)),
            "typical distance": weights @ log_apart,
            "own trips": mean(own_trips),
            "own trips away": mean(own_trips > np.log(50)),
            "own trip length": mean(self.trip_length[history.venues]),
            "own spacing": mean(self.spacing[history.venues]),
            "spacing": self.spacing[venues],
            "nearby visitors": self.nearby_visitors[venues],
            "trip length": self.trip_length[venues],
            "users within 2 km": Support(2**2 / (2**2 + homes_apart)),
            "users within 30 km": Support(30**2 / (30**2 + homes_apart)),
            "same districts": Support(overlap),
            "very same districts": Support(overlap * overlap * overlap),
        }
        views = np.array([weights, shares(np.ones_like(weights)), fresh])
        near = np.log(views @ (SQUARED_KERNELS / (SQUARED_KERNELS + apart)) + 1e-4)
        return features | dict(zip(KERNEL_FEATURES, near.reshape(len(KERNEL_FEATURES), -1), strict=True))


def _squared_km(points: Floats, others: Floats) -> Floats:
    squared = squared_km(points, others)
    squared[np.isnan(squared)] = UNKNOWN_KM**2
    return squared


def _log_km(squared: Floats) -> Floats:
    logs: Floats = np.log(squared + 0.02**2)
    return logs / 2


def _surroundings(points: Floats, visitors: Ints) -> tuple[Sparse, Floats, Floats]:
    located = np.flatnonzero(np.isfinite(points[:, 0]))
    count = min(NEAREST, len(located))
    chords, slots = KDTree(points[located]).query(points[located], k=list(range(1, count + 1)))
    km, others = np.asarray(chords) * EARTH_RADIUS_KM, located[slots]
    pull = (visitors[others] + 1) / (km + 0.2)
    chances = (pull / pull.sum(axis=1, keepdims=True)).astype(np.float32)
    cells = np.repeat(located, count).astype(np.int32), others.ravel().astype(np.int32)
    spacing, nearby_visitors = np.zeros((2, len(points)), dtype=np.float32)
    spacing[located], nearby_visitors[located] = (
        np.log(km[:, -1] + 0.02),
        np.log1p(visitors[others].sum(axis=1)),
    )
    return csr_array((chances.ravel(), cells), shape=(len(points), len(points))), spacing, nearby_visitors
