"""All that `blend` knows from one snapshot: it picks a user's candidates and describes them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from venuerec.app.models.arrays import Floats, Ints, shares
from venuerec.app.models.blend.candidates import Features, Support
from venuerec.app.models.blend.categories import Categories
from venuerec.app.models.blend.geography import Geography
from venuerec.app.models.blend.graph import GraphFilters, Walk
from venuerec.app.models.blend.habits import Habits
from venuerec.app.models.blend.recency import Recency
from venuerec.app.models.snapshot import History, Snapshot

# What each adds to the first pass over all venues, where each step of the walk adds 1.
NEARBY = 0.3
TREND = 0.3
POPULARITY = 0.05


class FirstPass(NamedTuple):
    scores: Floats  # for every venue, above zero
    walk: Walk


@dataclass(frozen=True, eq=False)
class Evidence:
    graph: GraphFilters
    habits: Habits
    geography: Geography | None
    recency: Recency | None
    categories: Categories | None

    @classmethod
    def fit(cls, snapshot: Snapshot, timed: bool, seed: int) -> Self:
        catalogue = snapshot.catalogue
        return cls(
            GraphFilters.fit(snapshot, seed),
            Habits.fit(snapshot),
            Geography.fit(snapshot) if np.isfinite(catalogue.coordinates).any() else None,
            Recency.fit(snapshot) if timed else None,
            Categories.fit(snapshot) if catalogue.categories.any() else None,
        )

    def first_pass(self, history: History) -> FirstPass:
        """A cheap score for every venue: the walk, nearby venues, trends and a little popularity."""
        walk = self.graph.walk(history)
        scores = walk.first + walk.second + self._popularity
        if self.geography:
            scores += NEARBY * self.geography.around(history)
        if self.recency:
            scores += TREND * self.recency.trending
        return FirstPass(scores, walk)

    @cached_property
    def _popularity(self) -> Floats:
        return POPULARITY * shares(self.graph.venue_degrees)

    def describe(self, history: History, venues: Ints, first_pass: FirstPass) -> Floats:
        """Venues × features. The first is the log of the first pass, and none depends on the other venues."""
        candidates = self.graph.candidates(history, venues)
        features: Features = {"first pass": np.log(first_pass.scores[venues])}
        features |= self.graph.features(candidates, first_pass.walk)
        for source in (self.habits, self.geography, self.recency, self.categories):
            if source:
                features |= source.features(candidates)
        table = np.empty((len(features), len(venues)), dtype=np.float32)
        similarities = {}
        for row, values in enumerate(features.values()):
            if isinstance(values, Support):
                similarities[row] = values.similarity
            else:
                table[row] = values
        table[list(similarities)] = candidates.support(list(similarities.values()))
        return table.T

    def contributions(self, history: History, venues: Ints) -> Floats:
        """Venues × own venues: the walk's first step and nearness, split by where they started."""
        parts = self.graph.contributions(history, venues)
        if self.geography:
            parts += NEARBY * self.geography.contributions(history, venues)
        return parts
