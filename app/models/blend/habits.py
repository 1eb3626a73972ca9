"""Evidence from counts: how popular a venue is, who returns to it, and whose habits match the user's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import TINY, Floats, Sparse, best, shares, totals, unit_rows, with_values
from venuerec.app.models.blend.shortlist import Features, Shortlist
from venuerec.app.models.rows import Rows
from venuerec.app.models.snapshot import Snapshot

NEIGHBOURS = 50


@dataclass(frozen=True, eq=False)
class Habits:
    unit_weights: Sparse  # venues × users, each user's weights scaled to length 1
    visitors: Floats
    loyalty: Floats  # the mean log count of each venue's visitors
    returners: Floats  # the share of them who came back
    audience: Floats  # the mean log length of their histories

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

    def features(self, shortlist: Shortlist) -> Features:
        history, venues = shortlist.history, shortlist.venues
        own = Rows.of(self.unit_weights, history.venues)
        cosine = history.without_self(own.weighted_sum(unit_rows(history.weights)))
        quiet = history.weights / np.sqrt(self.visitors[history.venues] + 1)
        rare = history.without_self(own.weighted_sum(quiet))
        common = np.bincount(own.columns, minlength=len(cosine)).astype(np.float32)
        nearest = np.zeros_like(cosine)
        nearest[best(cosine, cosine > 0, NEIGHBOURS)] = 1
        theirs = self.unit_weights[venues]
        own_popularity = np.log1p(self.visitors[history.venues])
        return {
            "neighbours": shortlist.support(cosine),
            "close neighbours": shortlist.support(cosine * cosine * cosine),
            "nearest neighbours": shortlist.support(nearest),
            "neighbours in quiet places": shortlist.support(rare * rare),
            "neighbours with much in common": shortlist.support(common * (common - 1)),
            "neighbours' favourites": np.log(theirs @ shares(cosine * cosine) + 1e-5),
            "best neighbour": np.log(cosine.max() + 0.01),
            "best neighbour in quiet places": np.log(shares(rare * rare).max() + 0.001),
            "popularity": np.log1p(self.visitors[venues]),
            "rarity": 1 / (1 + self.visitors[venues]),
            "loyalty": self.loyalty[venues],
            "returners": self.returners[venues],
            "audience": self.audience[venues],
            "history length": np.log(len(history.venues)),
            "own loyalty": history.weights.mean(),
            "own popularity": own_popularity.mean(),
            "own range of popularity": own_popularity.std(),
            "own venues' loyalty": self.loyalty[history.venues].mean(),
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
