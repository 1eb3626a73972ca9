"""Recommending where similar users go, whichever way they are found."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field

from venuerec.app.models.arrays import TINY, Floats, Ints, Mask, Sparse, best, unit_rows
from venuerec.app.models.base import Model, TopVenues, by_score
from venuerec.app.models.factors import FactorSettings
from venuerec.app.models.snapshot import History

SHARPNESS = 6  # how fast a neighbour's say falls with distance


class NeighbourSettings(FactorSettings):
    neighbours: int = Field(default=300, ge=1)


class Neighbours(NamedTuple):
    users: Ints  # rows, most similar first
    similarities: Floats  # above 0, and at most 1


@dataclass(frozen=True, eq=False)
class NeighbourModel(Model):
    """A venue's score is the sum over neighbours of similarity × visit weight."""

    settings: NeighbourSettings
    weights: Sparse  # users × venues

    @abstractmethod
    def distances(self, history: History) -> Floats:
        """To every user, and infinite to those who cannot be neighbours."""

    @abstractmethod
    def agreement(self, history: History, users: Ints) -> Floats:
        """Users × own venues: how far each own venue draws the user's factors towards theirs."""

    def similar_users(self, history: History, limit: int, among: Mask | None = None) -> Neighbours:
        distances = self.distances(history)
        eligible = np.isfinite(distances) if among is None else np.isfinite(distances) & among
        if history.user is not None:
            eligible[history.user] = False
        users = best(-distances, eligible, limit)
        return Neighbours(users, (1 + distances[users].astype(np.float64) ** 2) ** -SHARPNESS)

    def rankings(self, history: History, allowed: Mask) -> Iterator[TopVenues]:
        return self._votes(history).rankings(history, allowed)

    def reasons(self, history: History, venues: Ints) -> Floats:
        return self._votes(history).reasons(history, venues)

    def _votes(self, history: History) -> "NeighbourVotes":
        return NeighbourVotes.of(self, self.similar_users(history, self.settings.neighbours))


@dataclass(frozen=True, eq=False)
class NeighbourVotes(Model):
    """A model with one user's neighbours already chosen, so that scores and reasons share the search."""

    whole: NeighbourModel
    neighbours: Neighbours
    visits: Sparse  # neighbours × venues

    @classmethod
    def of(cls, model: NeighbourModel, neighbours: Neighbours) -> Self:
        return cls(model.catalogue, model.settings, model, neighbours, model.weights[neighbours.users])

    def rankings(self, history: History, allowed: Mask) -> Iterator[TopVenues]:
        return by_score(self.neighbours.similarities @ self.visits, allowed)

    def reasons(self, history: History, venues: Ints) -> Floats:
        """Each neighbour's vote is shared among the own venues that made them a neighbour."""
        users, similarities = self.neighbours
        credit = np.maximum(self.whole.agreement(history, users), 0) + TINY
        credit *= similarities[:, None] / np.maximum(credit.sum(axis=1, keepdims=True), TINY)
        contributions: Floats = self.visits[:, venues].T @ credit
        return contributions


def taste_distances(tastes: Floats, factors: Floats) -> Floats:
    """From a user's factors to others' of length 1. Length is left out, as it mostly measures activity."""
    return np.sqrt(np.maximum(2 - 2 * (tastes @ unit_rows(factors)), 0))
