"""`als-cluster`: one factorisation for each region, and neighbours from within the user's own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field

from venuerec.app.models.arrays import Floats, Ints, Mask, unit_rows
from venuerec.app.models.base import Progress
from venuerec.app.models.factors import Factors
from venuerec.app.models.neighbours import NeighbourModel, NeighbourSettings, taste_distances
from venuerec.app.models.snapshot import History, Snapshot
from venuerec.app.models.sphere import to_coordinates
from venuerec.domain.geography import Place, to_points


class ClusterSettings(NeighbourSettings):
    clusters: int = Field(default=8, ge=1, le=1000)
    min_cluster_users: int = Field(default=50, ge=2)


@dataclass(frozen=True, eq=False)
class Regions:
    """Users grouped by where they are."""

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

    def of(self, location: Place | None) -> int:
        if location is None or len(self.centres) == 1:
            return 0
        return int(_nearest(to_points(np.array([location])), to_points(self.centres))[0])


def _nearest(points: Floats, centres: Floats) -> Ints:
    nearest: Ints = (points @ centres.T).argmax(axis=1)
    return nearest


@dataclass(frozen=True, eq=False)
class ClusterModel:
    users: Ints  # rows, ascending
    venues: Ints  # the columns that they visited, ascending
    factors: Factors
    tastes: Floats  # these users × factors, each of length 1

    def find(self, venues: Ints) -> tuple[Mask, Ints]:
        """Which of these venues someone here has visited, and where those are among the factors."""
        known = np.isin(venues, self.venues, kind="table")
        return known, np.searchsorted(self.venues, venues[known])


@dataclass(frozen=True, eq=False)
class AlsCluster(NeighbourModel):
    settings: ClusterSettings
    regions: Regions
    clusters: tuple[ClusterModel, ...]  # one for each region

    @classmethod
    def fit(cls, snapshot: Snapshot, settings: ClusterSettings, progress: Progress) -> Self:
        regions = Regions.fit(
            snapshot.user_locations, settings.clusters, settings.min_cluster_users, settings.seed
        )
        clusters: list[ClusterModel] = []

        def advance(share: float) -> None:
            progress("Factorising each cluster", (len(clusters) + share) / len(regions.centres))

        for region in range(len(regions.centres)):
            users = np.flatnonzero(regions.of_user == region)
            weights = snapshot.weights[users]
            venues = np.unique(weights.indices)
            factors, tastes = Factors.fit(weights[:, venues], settings, advance)
            clusters.append(ClusterModel(users, venues, factors, unit_rows(tastes)))
        return cls(snapshot.catalogue, settings, snapshot.weights, regions, tuple(clusters))

    def distances(self, history: History) -> Floats:
        cluster = self.clusters[self.regions.of(history.location)]
        known, venues = cluster.find(history.venues)
        distances = np.full(len(self.catalogue.user_ids), np.inf)
        if known.any():
            factors = cluster.factors.fold_in(venues, history.weights[known])
            distances[cluster.users] = taste_distances(cluster.tastes, factors)
        return distances

    def agreement(self, history: History, users: Ints) -> Floats:
        cluster = self.clusters[self.regions.of(history.location)]
        known, venues = cluster.find(history.venues)
        agreement = np.zeros((len(users), len(known)))
        tastes = cluster.tastes[np.searchsorted(cluster.users, users)]
        agreement[:, known] = tastes @ cluster.factors.parts(venues, history.weights[known])
        return agreement
