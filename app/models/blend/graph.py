"""Graph filters: a user's visits, spread over the graph of who went where."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from venuerec.app.models.arrays import Floats, Ints, Sparse, shares, unit_rows, with_values
from venuerec.app.models.blend.shortlist import Features, Shortlist
from venuerec.app.models.rows import Rows
from venuerec.app.models.snapshot import History, Snapshot

# A shared visit to a quiet place says more than one to a landmark (Kim et al., ChebyCF, SIGIR 2025).
POPULARITY_DISCOUNT = 0.4
BANDS = (16, 64, 256, 512)
FEW_USERS = 0.08


class Walk(NamedTuple):
    """Where one and two steps of venue → visitor → venue lead from a history."""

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
        rank = min(BANDS[-1], *visited.shape)
        *_, vectors = randomized_svd(with_values(visited, degrees**-0.5), rank, n_iter=4, random_state=seed)
        components = np.ascontiguousarray(vectors.T)
        return cls(visited, csr_array(visited.T), user_degrees, venue_degrees, components)

    def walk(self, history: History) -> Walk:
        own = Rows.of(self.visitors, history.venues)
        first_users = self._others(history, own.weighted_sum(self._start(history)))
        first = self._visits_of(first_users)
        second_users = self._step(history, first)
        return Walk(first_users, first, second_users, self._visits_of(second_users))

    def shortlist(self, history: History, venues: Ints) -> Shortlist:
        return Shortlist(history, venues, self.visitors[venues], self.user_degrees)

    def features(self, shortlist: Shortlist, walk: Walk) -> Features:
        history, venues = shortlist.history, shortlist.venues
        third_users = self._step(history, walk.second)
        # Scores are relative to the best unvisited venue's, so that they mean the same for every user.
        unvisited = walk.first.copy()
        unvisited[history.venues] = 0
        scale = float(unvisited.max()) + 1e-4
        first, second = walk.first[venues] / scale, walk.second[venues] / scale
        third = shortlist.visitors @ third_users / scale
        return {
            "first step": np.log(first + 0.003),
            "first step, linear": first,
            "second step": np.log(second + 0.003),
            "third step": np.log(third + 0.003),
            "middle frequencies": np.arcsinh(10 * (first - 1.5 * second + third)),
            "reach": np.log(scale),
            "close walkers": shortlist.support(walk.first_users**2),
            "close second walkers": shortlist.support(walk.second_users**2 * self.user_degrees),
            **self._low_frequencies(shortlist, scale),
            **self._pairs(shortlist),
        }

    def contributions(self, history: History, venues: Ints) -> Floats:
        """Venues × own venues: the first step, split by where it started."""
        shared = self._shared_visitors(history, self.visitors[venues], 1 / self.user_degrees)
        return shared * self._start(history)

    def _signal(self, history: History) -> Floats:
        """The history as the filters take it, scaled so that one unit in all sets out on the walk."""
        degrees = self.venue_degrees[history.venues]
        return shares(np.sqrt(history.weights) * degrees ** (0.5 - POPULARITY_DISCOUNT)) / np.sqrt(degrees)

    def _start(self, history: History) -> Floats:
        return self._signal(history) / np.sqrt(self.venue_degrees[history.venues])

    def _visits_of(self, users: Floats) -> Floats:
        """`users @ visited`. A first step mostly reaches so few of them that the rest are worth skipping."""
        if np.count_nonzero(reached := users > 0) > FEW_USERS * len(users):
            visits: Floats = self._by_visitor @ users
            return visits
        rows = np.flatnonzero(reached)
        return Rows.of(self.visited, rows).weighted_sum(users[rows])

    def _step(self, history: History, venues: Floats) -> Floats:
        return self._others(history, self.visited @ (venues / self.venue_degrees))

    def _others(self, history: History, arrivals: Floats) -> Floats:
        """The walk skips the user's stored row, so that it treats known and new users alike."""
        return history.without_self(arrivals / self.user_degrees)

    def _low_frequencies(self, shortlist: Shortlist, scale: float) -> Features:
        history, venues = shortlist.history, shortlist.venues
        own, candidates = self.components[history.venues], self.components.take(venues, axis=0)
        taste = self._signal(history) @ own
        root_degrees, lengths = np.sqrt(self.venue_degrees[venues]), self._band_lengths[venues].T
        features: Features = {}
        for band, length in zip(BANDS, lengths, strict=True):
            projection = candidates[:, :band] @ taste[:band]
            features[f"projection {band}"] = np.arcsinh(projection * root_degrees * (10 / scale))
            features[f"angle {band}"] = projection / (length * np.linalg.norm(taste[:band]) + 1e-6)
        closeness = unit_rows(own) @ candidates.T / (lengths[-1] + 1e-6)
        features["closest own venue"] = closeness.max(axis=0)
        features["close own venues"] = np.log((np.maximum(closeness, 0) ** 2).mean(axis=0) + 1e-4)
        return features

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

    def _pairs(self, shortlist: Shortlist) -> Features:
        history = shortlist.history
        shared = self._shared_visitors(history, shortlist.visitors, np.ones_like(self.user_degrees)).T
        own, theirs = self.venue_degrees[history.venues, None], self.venue_degrees[shortlist.venues]
        cosine = shared / np.sqrt(own * theirs)
        follows = shared / (own + 3)
        return {
            "best cosine": np.log(cosine.max(axis=0) + 0.01),
            "cosines": np.log(shares(history.weights) @ cosine + 0.001),
            "squared cosines": np.log((cosine**2).mean(axis=0) + 1e-5),
            "best follow": np.log(follows.max(axis=0) + 0.01),
            "squared follows": np.log((follows**2).mean(axis=0) + 1e-5),
            "best lead": np.log(shared.max(axis=0) / (theirs + 3) + 0.01),
            "linked": np.log((shared > 0).mean(axis=0) + 0.01),
            "linked twice": np.log((shared > 1).mean(axis=0) + 0.01),
        }

    def _shared_visitors(self, history: History, visitors: Sparse, votes: Floats) -> Floats:
        """Candidates × own venues: the votes of the other users who went to both."""
        own = Rows.of(self.visitors, history.venues)
        return replace(own, values=history.without_self(votes)[own.columns]).products(visitors)
