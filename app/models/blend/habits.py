"""Evidence from counts: how popular a venue is, who returns to it, and whose habits match the user's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import (
    TINY,
    Floats,
    Sparse,
    best,
    mean,
    shares,
    totals,
    unit_rows,
    with_values,
)
from venuerec.app.models.blend.candidates import Candidates, Features, Support
from venuerec.app.models.snapshot import Snapshot

NEIGHBOURS = 50


@dataclass(frozen=True, eq=False)
class Habits:
    unit_weights: Sparse  # venues × users, each user's weights scaled to length 1
    visitors: Floats
    loyalty: Floats  # the mean log count of each venue's visitors
    returners: Floats  # the share of them who came back
    visitor_activity: Floats  # the mean log length of their histories

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self:
        weights, users = snapshot.weights, snapshot.pair_users
        lengths = np.sqrt(np.bincount(users, weights.data**2))
        return cls(
            csr_array(with_values(weights, weights.data / (lengths[users] + TINY)).T),
            np.bincount(weights.indices, minlength=weights.shape[1]).astype(np.float32),
            venue_means(snapshot, weights.data - 1),
            venue_means(snapshot, (weights.data > 1).astype(np.float32)),
            venue_means(snapshot, np.log(np.bincount(users)[users])),
        )

    def features(self, candidates: Candidates) -> Features:
        history, venues = candidates.history, candidates.venues
        quiet = history.weights / np.sqrt(self.visitors[history.venues] + 1)
        own, places = self.unit_weights.data.take(candidates.own_pairs), candidates.own_venues
        cosine = candidates.by_user(own * unit_rows(history.weights)[places])
        rare = candidates.by_user(own * quiet[places]) ** 2
        common = candidates.by_user(np.ones(len(own)))
        nearest = np.zeros_like(cosine)
        nearest[best(cosine, cosine > 0, NEIGHBOURS)] = 1
        theirs = with_values(candidates.visitors, self.unit_weights.data.take(candidates.pairs))
        own_popularity = np.log1p(self.visitors[history.venues])
        return {
            "neighbours": Support(cosine),
            "close neighbours": Support(cosine * cosine * cosine),
            "nearest neighbours": Support(nearest),
            "neighbours in quiet places": Support(rare),
            "neighbours with much in common": Support(common * (common - 1)),
            "neighbours' favourites": np.log(theirs @ shares(cosine * cosine) + 1e-5),
            "best neighbour": np.log(cosine.max() + 0.01),
            "best neighbour in quiet places": np.log(shares(rare).max() + 0.001),
            "popularity": np.log1p(self.visitors[venues]),
            "rarity": 1 / (1 + self.visitors[venues]),
            "loyalty": self.loyalty[venues],
            "returners": self.returners[venues],
            "visitor activity": self.visitor_activity[venues],
            "history length": np.log(len(history.venues)),
            "own loyalty": mean(history.weights),
            "own popularity": mean(own_popularity),
            "own range of popularity": np.sqrt(mean((own_popularity - mean(own_popularity)) ** 2)),
            "own venues' loyalty": mean(self.loyalty[history.venues]),
        }


def venue_means(snapshot: Snapshot, values: Floats) -> Floats:
    """Each venue's mean of a value given for each pair, as if one average visitor had been there too."""
    known = np.isfinite(values)
    venues, size = snapshot.counts.indices[known], snapshot.counts.shape[1]
    average = values[known].sum() / max(len(venues), 1)
    means: Floats = (totals(venues, values[known], size) + average) / (
        np.bincount(venues, minlength=size) + 1
    )
    return means.astype(np.float32)
