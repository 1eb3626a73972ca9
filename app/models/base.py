"""What every trained model offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from venuerec.app.models.arrays import Floats, Ints, Mask, best
from venuerec.app.models.snapshot import Catalogue, History

# Told what training is doing, and the share of the whole that is done, from 0 to 1.
Progress = Callable[[str, float], None]

SHORTLIST = 100


class ModelSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(default=0, ge=0, lt=2**32)


class TopVenues(NamedTuple):
    venues: Ints  # columns, best first
    scores: Floats


def by_score(scores: Floats, allowed: Mask) -> Iterator[TopVenues]:
    """Rankings from a score for every venue, which is above zero if it is worth listing."""
    worthy = allowed & (scores > 0)
    for depth in (SHORTLIST, len(scores)):
        venues = best(scores, worthy, depth)
        yield TopVenues(venues, scores[venues].astype(np.float64))
        if len(venues) < depth:
            return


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
        top = TopVenues(np.zeros(0, np.intp), np.zeros(0))
        for top in self.rankings(history, allowed):
            if len(top.venues) >= limit:
                break
        return TopVenues(top.venues[:limit], top.scores[:limit])

    @abstractmethod
    def rankings(self, history: History, allowed: Mask) -> Iterator[TopVenues]:
        """The last is whole. One before it is its start, which is all that most requests need."""

    def rough_scores(self, history: History) -> Floats | None:
        """A quick score above zero for every venue, from a model that picks candidates by one."""
        return None

    @abstractmethod
    def reasons(self, history: History, venues: Ints) -> Floats:
        """Venues × `history.venues`: what each of the user's own venues contributes to each."""
