"""Evidence from categories: the kinds of place that the user, and people with their tastes, try."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import TINY, Floats, Ints, Mask, Sparse, shares, totals
from venuerec.app.models.blend.candidates import Candidates, Features, Support
from venuerec.app.models.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Categories:
    of_venue: Ints
    travel: Mask
    tastes: Sparse  # users × categories, each user scaled to length 1
    prevalence: Floats  # each category's share of all pairs
    loyalty: Floats  # its mean visit weight
    variety: Floats  # how many of its venues someone who likes it has been to

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self:
        of_venue = snapshot.catalogue.categories
        kinds, size = of_venue[snapshot.counts.indices], of_venue.max() + 1
        ones = np.ones(len(kinds), dtype=np.float32)
        tastes = csr_array((ones, (snapshot.pair_users, kinds)), shape=(snapshot.counts.shape[0], size))
        pairs, fans = totals(kinds, ones, size) + 1, np.bincount(tastes.indices, minlength=size) + 1
        tastes.data = np.sqrt(tastes.data / np.repeat(tastes.sum(axis=1), np.diff(tastes.indptr)))
        loyalty = (totals(kinds, snapshot.weights.data, size) + 1) / pairs
        return cls(of_venue, snapshot.catalogue.travel, tastes, shares(pairs), loyalty, pairs / fans)

    def features(self, candidates: Candidates) -> Features:
        history = candidates.history
        own, kinds, size = (
            self.of_venue[history.venues],
            self.of_venue[candidates.venues],
            len(self.prevalence),
        )
        visits = np.bincount(own, minlength=size).astype(np.float32)
        weights = totals(own, history.weights, size)
        alike = history.without_self(self.tastes @ np.sqrt(shares(visits)))
        alike = (alike / (alike.max() + TINY)) ** 8
        expected = self.prevalence[kinds] * len(own)
        return {
            "own visits of the kind": np.log1p(visits[kinds]),
            "liking for the kind": np.log((visits[kinds] + 1) / (expected + 1)),
            "own loyalty to the kind": (weights[kinds] + 1) / (visits[kinds] + 1),
            "prevalence of the kind": np.log(self.prevalence[kinds]),
            "loyalty to the kind": self.loyalty[kinds],
            "variety of the kind": np.log(self.variety[kinds]),
            "same tastes": Support(alike),
            "travel": self.travel[candidates.venues].astype(np.float32),
        }
