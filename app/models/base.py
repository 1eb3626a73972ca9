"""What every trained model offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from venuerec.app.models.arrays import Floats, Ints, Mask, best
from venuerec.app.models.snapshot import Catalogue, History

# Told what training is doing, and the share of the whole that is done, from 0 to 1.
Progress = Callable[[str, float], None]


class ModelSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(default=0, ge=0, lt=2**32)


class TopVenues(NamedTuple):
    venues: Ints  # columns, best first
    scores: Floats


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """Never changes once fitted, so threads may share it."""

    catalogue: Catalogue
    settings: ModelSettings

    def rank(self, history: History, allowed: Mask | None = None, limit: int = 100) -> TopVenues:
        """The best of the allowed venues, which by default are those not visited.

        A longer list starts with the shorter one. It ends early where the model has nothing to go on.
        """
        if allowed is None:
            allowed = np.ones(len(self.catalogue.venue_ids), dtype=np.bool_)
            allowed[history.venues] = False
        scores = self.scores(history, allowed, limit)
        venues = best(scores, allowed & (scores > 0), limit)
        return TopVenues(venues, scores[venues].astype(np.float64))

    @abstractmethod
    def scores(self, history: History, allowed: Mask, limit: int) -> Floats:
        """One for every venue, above zero if it is worth listing. Only the best `limit` allowed are read."""

    @abstractmethod
    def reasons(self, history: History, venues: Ints) -> Floats:
        """Venues × `history.venues`: what each of the user's own venues contributes to each."""
