"""Stored venues as a table of features."""

from collections import Counter

import numpy as np

from venuerec.app.features.columns import Values, encode
from venuerec.app.features.dissimilarity import dissimilarity
from venuerec.app.features.inference import Overrides, infer_features
from venuerec.app.index.eligibility import Filters, most_visited
from venuerec.app.index.index import Index
from venuerec.app.similarity.options import MAX_COLUMNS
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions

POOL = 2500  # of the venue's own category, and again of any
# Among a few venues nearly every category may differ. A stated weight keeps it from being taken for a name.
CATEGORY_WEIGHT = {"category": 1.0}


def feature_table(index: Index, venues: Positions, most_columns: int = MAX_COLUMNS) -> dict[str, Values]:
    """The category, and the attributes that most of these venues have."""
    rows = [index.venues.rows[venue] for venue in venues.tolist()]
    attributes = [dict(row.attributes) for row in rows]
    filled = Counter(key for own in attributes for key in own if key != "category")
    keys = sorted(key for key, _ in filled.most_common(most_columns - 1))
    table: dict[str, Values] = {"category": [row.category for row in rows]}
    return table | {key: [own.get(key) for own in attributes] for key in keys}


def alike_in_features(index: Index, venue: int, filters: Filters, limit: int) -> tuple[Positions, Floats]:
    """Venues that pass the filters, each with 1 − its dissimilarity; best first, and none at 0."""
    reference = index.venues.rows[venue]
    filters = filters._replace(exclude=[*filters.exclude, reference.venue_id])
    others = most_visited(index, filters, POOL)
    if len(others) == POOL and reference.category and not filters.categories:
        others = np.union1d(
            others, most_visited(index, filters._replace(categories=[reference.category]), POOL)
        )
    table = feature_table(index, np.append(venue, others))
    features = infer_features(table, Overrides(weights=CATEGORY_WEIGHT))
    if not any(encode(feature, table[feature.name]) for feature in features):
        return others[:0], np.zeros(0)
    scores = (1 - dissimilarity(table, features, rows=[0])[0, 1:]).round(TIE_DECIMALS)
    others, scores = others[scores > 0], scores[scores > 0]
    best = index.best(others, scores, limit)
    return others[best], scores[best]
