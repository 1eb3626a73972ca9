"""`als-geo`: people like you, near you."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from pydantic import Field

from venuerec.app.models.arrays import Floats, Ints, unit_rows
from venuerec.app.models.base import Progress
from venuerec.app.models.factors import Factors
from venuerec.app.models.neighbours import NeighbourModel, NeighbourSettings, taste_distances
from venuerec.app.models.snapshot import History, Snapshot
from venuerec.domain.geography import km_between, to_point, to_points

LOCAL_KM = 10


class GeoSettings(NeighbourSettings):
    distance_strength: float = Field(default=0.1, ge=0, le=1000)


@dataclass(frozen=True, eq=False)
class AlsGeo(NeighbourModel):
    settings: GeoSettings
    factors: Factors
    tastes: Floats  # users × factors, each of length 1
    locations: Floats  # users × (latitude, longitude)

    @classmethod
    def fit(cls, snapshot: Snapshot, settings: GeoSettings, progress: Progress) -> Self:
        factors, users = Factors.fit(snapshot.weights, settings, partial(progress, "Factorising"))
        return cls(
            snapshot.catalogue, settings, snapshot.weights, factors, unit_rows(users), snapshot.user_locations
        )

    def distances(self, history: History) -> Floats:
        """A user with no visits is as like one user as another, which leaves only geography."""
        factors, inflation = self.factors.fold_in(history.venues, history.weights), self._inflation(history)
        if inflation is not None:
            return taste_distances(self.tastes, factors) * inflation
        return taste_distances(self.tastes, factors) if factors.any() else np.full(len(self.tastes), np.inf)

    def agreement(self, history: History, users: Ints) -> Floats:
        return self.tastes[users] @ self.factors.parts(history.venues, history.weights)

    @cached_property
    def _points(self) -> Floats:
        return to_points(self.locations)

    def _inflation(self, history: History) -> Floats | None:
        if history.location is None or not self.settings.distance_strength:
            return None
        km = km_between(np.asarray(self._points, np.float64), to_point(history.location))
        unknown = np.isnan(km)
        if unknown.all():
            return None
        # Having no location should neither help nor hurt.
        km[unknown] = km[~unknown].mean()
        return 1 + self.settings.distance_strength * np.log1p(km / LOCAL_KM)
