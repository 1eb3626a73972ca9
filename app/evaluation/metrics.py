"""How good one list is. Every venue that the user had not visited was a candidate."""

from collections.abc import Collection, Sequence

import numpy as np

from venuerec.app.models.snapshot import Snapshot
from venuerec.domain.geography import distance_km


def accuracy(listed: Sequence[str], truth: Collection[str], k: int) -> dict[str, float]:
    """NDCG and MAP are 1 for the best list of length k, however many venues there are to find."""
    ranks = np.flatnonzero([venue in truth for venue in listed[:k]]) + 1
    best = np.arange(1, min(len(truth), k) + 1)
    return {
        "precision": len(ranks) / k,
        "recall": len(ranks) / len(truth),
        "ndcg": float((1 / np.log2(ranks + 1)).sum() / (1 / np.log2(best + 1)).sum()),
        "map": float((best[: len(ranks)] / ranks).sum() / len(best)),
        "hit_rate": float(len(ranks) > 0),
    }


class ListTraits:
    """What a list is like, right or wrong, by the training part alone."""

    def __init__(self, past: Snapshot) -> None:
        self._past = past
        users, venues = past.counts.shape
        self._surprise = np.log2(users / np.maximum(np.bincount(past.counts.indices, minlength=venues), 1))

    def of(self, user: str, listed: Sequence[str]) -> dict[str, float]:
        """NaN where there is nothing to measure."""
        catalogue = self._past.catalogue
        columns = [catalogue.venue_columns[venue] for venue in listed if venue in catalogue.venue_columns]
        location = self._past.user_locations[catalogue.user_rows[user]]
        km = distance_km(location[0], location[1], *catalogue.coordinates[columns].T)
        km = km[np.isfinite(km)]
        return {
            "novelty": float(self._surprise[columns].mean()) if columns else np.nan,
            "distance_km": float(km.mean()) if len(km) else np.nan,
        }
