"""Stored venues as a table of features."""

from collections import Counter
from dataclasses import replace

from venuerec.app.features.columns import Values, encode
from venuerec.app.features.dissimilarity import dissimilarity
from venuerec.app.features.inference import Overrides, infer_features
from venuerec.app.similarity.measures import TIE_DECIMALS
from venuerec.app.similarity.options import MAX_COLUMNS
from venuerec.cypher.eligibility import Filters, Listed, most_visited
from venuerec.cypher.graph import Graph
from venuerec.cypher.venues import Venue, read_venues, unknown_venue

POOL = 2500  # of the venue's own category, and again of any
# Among a few venues nearly every category may differ. A stated weight keeps it from being taken for a name.
CATEGORY_WEIGHT = {"category": 1.0}


def feature_table(venues: list[Venue], most_columns: int = MAX_COLUMNS) -> dict[str, Values]:
    """The category, and the attributes that most of these venues have."""
    filled = Counter(key for venue in venues for key in venue.facts.attributes if key != "category")
    keys = sorted(key for key, _ in filled.most_common(most_columns - 1))
    table: dict[str, Values] = {"category": [venue.category for venue in venues]}
    return table | {key: [venue.facts.attributes.get(key) for venue in venues] for key in keys}


def alike_in_features(graph: Graph, venue: str, filters: Filters) -> list[tuple[Listed, float]]:
    """Venues that pass the filters, each with 1 − its dissimilarity; best first, and none at 0."""
    reference = read_venues(graph, [venue])
    if not reference:
        raise unknown_venue(venue)
    category = reference[0].category
    if not category and not reference[0].facts.attributes:
        return []
    filters = replace(filters, exclude=[*filters.exclude, venue])
    pool = most_visited(graph, filters, POOL)
    if len(pool) == POOL and category and not filters.categories:
        pool += most_visited(graph, replace(filters, categories=[category]), POOL)
    listed = {other.venue_id: other for other in pool}
    others = read_venues(graph, sorted(listed))
    table = feature_table(reference + others)
    features = infer_features(table, Overrides(weights=CATEGORY_WEIGHT))
    if not any(encode(feature, table[feature.name]) for feature in features):
        return []
    scores = (1 - dissimilarity(table, features, rows=[0])[0, 1:]).round(TIE_DECIMALS).tolist()
    alike = [
        (listed[other.facts.id], score) for other, score in zip(others, scores, strict=True) if score > 0
    ]
    return sorted(alike, key=lambda match: -match[1])
