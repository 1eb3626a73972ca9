"""How similarity falls off with distance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from venuerec.domain.arrays import TIE_DECIMALS, Floats
from venuerec.domain.geography import distance_km

# Each band is about twice as wide as the last, which suits a district as well as a continent.
BAND_EDGES_KM = (0, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_100)


@dataclass(frozen=True)
class Decay:
    pairs: pd.DataFrame  # a, b, similarity, distance_km; each pair of located venues once
    bands: pd.DataFrame  # from_km, to_km, pairs, mean_similarity; only bands that hold a pair
    rank_correlation: float | None  # Spearman's; None if similarity or distance never varies


def similarity_by_distance(matrix: Floats, latitude: Floats, longitude: Floats) -> Decay:
    """Pairs with no visitor in common count too: leaving them out would hide most of the effect."""
    a, b = np.triu_indices(len(matrix), 1)
    distance = distance_km(latitude[a], longitude[a], latitude[b], longitude[b])
    pairs = pd.DataFrame({"a": a, "b": b, "similarity": matrix[a, b], "distance_km": distance})
    pairs = pairs.dropna(ignore_index=True)

    edges = np.array(BAND_EDGES_KM)
    band = np.digitize(pairs["distance_km"], edges)
    bands = (
        pairs.assign(from_km=edges[band - 1], to_km=edges[band])
        .groupby(["from_km", "to_km"], as_index=False)
        .agg(pairs=("similarity", "size"), mean_similarity=("similarity", "mean"))
    )
    both = pairs[["similarity", "distance_km"]].round(TIE_DECIMALS)
    correlation = float(both.corr("spearman").to_numpy()[0, 1])
    return Decay(pairs, bands, None if np.isnan(correlation) else correlation)
