"""`als`: the venues whose factors best match the user's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from venuerec.app.models.arrays import Floats, Ints, Mask
from venuerec.app.models.base import Model, Progress, TopVenues, by_score
from venuerec.app.models.factors import Factors, FactorSettings
from venuerec.app.models.snapshot import History, Snapshot


@dataclass(frozen=True, eq=False)
class Als(Model):
    settings: FactorSettings
    factors: Factors

    @classmethod
    def fit(cls, snapshot: Snapshot, settings: FactorSettings, progress: Progress) -> Self:
        factors, _ = Factors.fit(snapshot.weights, settings, partial(progress, "Factorising"))
        return cls(snapshot.catalogue, settings, factors)

    def rankings(self, history: History, allowed: Mask) -> Iterator[TopVenues]:
        return by_score(self.factors.venues @ self.factors.fold_in(history.venues, history.weights), allowed)

    def reasons(self, history: History, venues: Ints) -> Floats:
        return self.factors.venues[venues] @ self.factors.parts(history.venues, history.weights)
