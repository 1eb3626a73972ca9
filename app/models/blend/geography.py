"""Evidence from the map: how near a venue is to where the user goes, and where their neighbours go."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from venuerec.app.models.arrays import TINY, Floats, Ints, Sparse, shares
from venuerec.app.models.blend.habits import venue_means
from venuerec.app.models.blend.recency import freshness
from venuerec.app.models.blend.shortlist import Features, Shortlist
from venuerec.app.models.rows import Rows
from venuerec.app.models.snapshot import NOWHERE, History, Snapshot
from venuerec.app.models.sphere import squared_km, to_points
from venuerec.domain.geography import EARTH_RADIUS_KM

KERNELS_KM = (0.05, 0.2, 1.5, 10, 100)
DISTRICT_KM = 2
NEAREST = 50
UNKNOWN_KM = 1000


@dataclass(frozen=True, eq=False)
class Geography:
    points: Floats  # venues × 3
    homes: Floats  # users × 3
    nearest: Sparse  # venues × venues: the chance of stepping from a venue to each of those around it
    crowding: Floats  # log km to the furthest of those
    bustle: Floats  # log visitors to them
    catchment: Floats  # how far a venue's visitors are from home, as mean log km
    districts: Ints  # the grid cell of each venue
    regulars: Sparse  # districts × users, each user scaled to length 1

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
        """For every venue, the chance of reaching it by a short stroll from one of the user's own."""
        return Rows.of(self.nearest, history.venues).weighted_sum(shares(history.weights))

    def contributions(self, history: History, venues: Ints) -> Floats:
        """Venues × own venues: `around`, split by where the stroll started."""
        return Rows.of(self.nearest, history.venues).at(venues).T * shares(history.weights)

    def features(self, shortlist: Shortlist) -> Features:
        history, venues = shortlist.history, shortlist.venues
        own, candidates = self.points[history.venues], self.points[venues]
        home = to_points(np.array(history.location or NOWHERE))
        apart, weights, fresh = _squared_km(own, candidates), shares(history.weights**2), freshness(history)
        homes_apart, own_trips = _squared_km(self.homes, home), _log_km(_squared_km(own, home))
        districts, slots = np.unique(self.districts[history.venues], return_inverse=True)
        presence = np.sqrt(np.bincount(slots, history.weights)).astype(np.float32)
        overlap = Rows.of(self.regulars, districts).weighted_sum(presence) ** 2
        features: Features = {
            "nearest own venue": _log_km(apart.min(axis=0)),
            "from favourite": _log_km(apart[history.counts.argmax()]),
            "from home": _log_km(_squared_km(candidates, home)),
            "typical distance": weights @ _log_km(apart),
            "own trips": own_trips.mean(),
            "own trips away": (own_trips > np.log(50)).mean(),
            "own catchment": self.catchment[history.venues].mean(),
            "own crowding": self.crowding[history.venues].mean(),
            "crowding": self.crowding[venues],
            "bustle": self.bustle[venues],
            "catchment": self.catchment[venues],
            "next-door neighbours": shortlist.support(1 / (1 + homes_apart / 2**2)),
            "townsfolk": shortlist.support(1 / (1 + homes_apart / 30**2)),
            "same districts": shortlist.support(overlap),
            "very same districts": shortlist.support(overlap * overlap * overlap),
        }
        views = np.array([weights, shares(np.ones_like(weights)), fresh])
        for km in KERNELS_KM:
            near = np.log(views @ (km**2 / (km**2 + apart)) + 1e-4)
            features |= {
                f"{view} within {km} km": row
                for view, row in zip(("habits", "visits", "recent visits"), near, strict=True)
            }
        return features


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
    crowding, bustle = np.zeros((2, len(points)), dtype=np.float32)
    crowding[located], bustle[located] = np.log(km[:, -1] + 0.02), np.log1p(visitors[others].sum(axis=1))
    return csr_array((chances.ravel(), cells), shape=(len(points), len(points))), crowding, bustle
