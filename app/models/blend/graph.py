"""Graph filters: a user's visits, spread over the graph of who went where."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from venuerec.app.models.arrays import (
    Floats,
    Ints,
    Mask,
    Sparse,
    mean,
    shares,
    sum_rows,
    unit_rows,
    with_values,
)
from venuerec.app.models.blend.candidates import Candidates, Features, Support
from venuerec.app.models.snapshot import History, Snapshot

# A shared visit to a quiet place says more than one to a landmark (Kim et al., ChebyCF, SIGIR 2025).
POPULARITY_DISCOUNT = 0.4
BANDS = (16, 64, 256, 512)
MOST_CELLS = 50_000_000  # singular vectors × users or venues: on a large graph they take most time and memory
FEW_USERS = 0.08


class Walk(NamedTuple):
    """Where one and two steps of venue → visitor → venue lead from a history."""

    signal: Floats  # the history, as the filters take it
    first_users: Floats
    first: Floats
    second_users: Floats
    second: Floats


@dataclass(frozen=True, eq=False)
class GraphFilters:
    visited: Sparse  # users × venues, of ones
    visitors: Sparse  # its transpose
    user_degrees: Floats
    venue_degrees: Floats
    components: Floats  # venues × the leading singular vectors of the degree-normalised visits

    @classmethod
    def fit(cls, snapshot: Snapshot, seed: int) -> Self:
        from sklearn.utils.extmath import randomized_svd  # slow to import, and serving needs none of it

        visited = with_values(snapshot.counts, np.ones(snapshot.counts.nnz))
        user_degrees, venue_degrees = np.maximum(visited.sum(axis=1), 1), np.maximum(visited.sum(axis=0), 1)
        degrees = user_degrees[snapshot.pair_users] * venue_degrees[visited.indices]
        rank = min(BANDS[-1], max(MOST_CELLS // max(visited.shape), BANDS[1]), *visited.shape)
        *_, vectors = randomized_svd(with_values(visited, degrees**-0.5), rank, n_iter=4, random_state=seed)
        components = np.ascontiguousarray(vectors.T)
        return cls(visited, csr_array(visited.T), user_degrees, venue_degrees, components)

    def walk(self, history: History) -> Walk:
        signal = self._signal(history)
        arrivals = sum_rows(self.visitors, history.venues, self._start(history, signal))
        first_users = self._others(history, arrivals)
        first = self._visits_of(first_users)
        second_users = self._step(history, first)
        return Walk(signal, first_users, first, second_users, self._by_visitor @ second_users)

    def candidates(self, history: History, venues: Ints) -> Candidates:
        return Candidates.of(history, venues, self.visitors, self.user_degrees)

    def features(self, candidates: Candidates, walk: Walk) -> Features:
        history, venues = candidates.history, candidates.venues
        third_users = self._step(history, walk.second)
        # Scores are relative to the best unvisited venue's, so that they mean the same for every user.
        unvisited = walk.first.copy()
        unvisited[history.venues] = 0
        scale = float(unvisited.max()) + 1e-4
        first, second = walk.first[venues] / scale, walk.second[venues] / scale
        third = candidates.visitors @ third_users / scale
        return {
            "first step": np.log(first + 0.003),
            "first step, linear": first,
            "second step": np.log(second + 0.003),
            "third step": np.log(third + 0.003),
            "middle frequencies": np.arcsinh(10 * (first - 1.5 * second + third)),
            "reach": np.log(scale),
            "close walkers": Support(walk.first_users**2),
            "close second walkers": Support(walk.second_users**2 * self.user_degrees),
            **self._low_frequencies(candidates, walk.signal, scale),
            **self._pairs(candidates),
        }

    def contributions(self, history: History, venues: Ints) -> Floats:
        """Venues × own venues: the first step, split by where it started."""
        shared = self.candidates(history, venues).shared_visitors(1 / self.user_degrees)
        return shared * self._start(history, self._signal(history))

    def _signal(self, history: History) -> Floats:
        """Scaled so that one unit in all sets out on the walk."""
        degrees = self.venue_degrees[history.venues]
        return shares(np.sqrt(history.weights) * degrees ** (0.5 - POPULARITY_DISCOUNT)) / np.sqrt(degrees)

    def _start(self, history: History, signal: Floats) -> Floats:
        return signal / np.sqrt(self.venue_degrees[history.venues])

    def _visits_of(self, users: Floats) -> Floats:
        """`users @ visited`. A first step mostly reaches so few of them that the rest are worth skipping."""
        if np.count_nonzero(reached := users > 0) > FEW_USERS * len(users):
            visits: Floats = self._by_visitor @ users
            return visits
        rows = reached.nonzero()[0]
        return sum_rows(self.visited, rows, users[rows])

    def _step(self, history: History, venues: Floats) -> Floats:
        return self._others(history, self.visited @ (venues / self.venue_degrees))

    def _others(self, history: History, arrivals: Floats) -> Floats:
        """The walk skips the user's stored row, so that it treats known and new users alike."""
        return history.without_self(arrivals / self.user_degrees)

    def _low_frequencies(self, candidates: Candidates, signal: Floats, scale: float) -> Features:
        history, venues = candidates.history, candidates.venues
        own, theirs = self.components.take(history.venues, axis=0), self.components.take(venues, axis=0)
        tastes = (signal @ own) * self._in_band
        # One product, as reading the candidates' components is most of its cost.
        products = np.concatenate([tastes, unit_rows(own)]) @ theirs.T
        projections, lengths = products[: len(BANDS)], self._band_lengths.take(venues, axis=0).T
        scaled = np.arcsinh(projections * (np.sqrt(self.venue_degrees[venues]) * (10 / scale)))
        angles = projections / (lengths * np.sqrt(np.vecdot(tastes, tastes))[:, None] + 1e-6)
        features: Features = {}
        for row, band in enumerate(BANDS):
            features[f"projection {band}"], features[f"angle {band}"] = scaled[row], angles[row]
        closeness = products[len(BANDS) :] / (lengths[-1] + 1e-6)
        features["closest own venue"] = closeness.max(axis=0)
        features["close own venues"] = np.log(mean(np.maximum(closeness, 0) ** 2) + 1e-4)
        return features

    @cached_property
    def _in_band(self) -> Mask:
        """BANDS × components."""
        return np.arange(self.components.shape[1]) < np.array(BANDS)[:, None]

    @cached_property
    def _by_visitor(self) -> "csc_array[Any]":
        """`visitors` as a view of `visited`, whose longer rows make a product twice as fast."""
        return self.visited.T

    @cached_property
    def _band_lengths(self) -> Floats:
        """Venues × BANDS, without the squared copy that `np.linalg.norm` makes."""
        parts = (self.components[:, :band] for band in BANDS)
        lengths: Floats = np.sqrt(np.column_stack([np.vecdot(part, part) for part in parts]))
        return lengths

    def _pairs(self, candidates: Candidates) -> Features:
        history = candidates.history
        shared = np.ascontiguousarray(candidates.shared_visitors(np.ones_like(self.user_degrees)).T)
        own, theirs = self.venue_degrees[history.venues, None], self.venue_degrees[candidates.venues]
        cosine = shared / np.sqrt(own * theirs)
        follows = shared / (own + 3)
        return {
            "best cosine": np.log(cosine.max(axis=0) + 0.01),
            "cosines": np.log(shares(history.weights) @ cosine + 0.001),
            "squared cosines": np.log(mean(cosine**2) + 1e-5),
            "best follow": np.log(follows.max(axis=0) + 0.01),
            "squared follows": np.log(mean(follows**2) + 1e-5),
            "best lead": np.log(shared.max(axis=0) / (theirs + 3) + 0.01),
            "linked": np.log(mean(shared > 0) + 0.01),
            "linked twice": np.log(mean(shared > 1) + 0.01),
        }
