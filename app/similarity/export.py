"""Similar pairs as rows that a BI tool can draw with no join."""

from operator import attrgetter

import numpy as np
import pyarrow as pa
from more_itertools import chunked

from venuerec.app.similarity.copies import copy_whole
from venuerec.app.similarity.measures import Measure
from venuerec.app.similarity.pairs import all_pairs, top_pairs
from venuerec.cypher.eligibility import Filters, eligible
from venuerec.cypher.graph import Graph
from venuerec.cypher.scan import PAGE
from venuerec.domain.geography import distance_km
from venuerec.loaders.exporting.contents import Advance, Rows, Table

_VENUE = {
    "venue_id": pa.string(), "name": pa.string(), "category": pa.string(), "latitude": pa.float64(),
    "longitude": pa.float64(), "travel": pa.bool_(), "visitors": pa.int64(), "checkins": pa.float64(),
}  # fmt: skip
_PAIR = {"rank": pa.int64(), "similarity": pa.float64(), "common": pa.int64(), "distance_km": pa.float64()}
_SCHEMA = pa.schema(_VENUE | {f"similar_{name}": kind for name, kind in _VENUE.items()} | _PAIR)


def similarity_table(
    graph: Graph, advance: Advance, filters: Filters, measure: Measure, top: int | None
) -> Table:
    """Among the venues that pass, each one's `top` most similar, or else all its pairs."""

    def rows() -> Rows:
        copy = copy_whole(graph)
        venues = [venue for ids in chunked(copy.ids, PAGE) for venue in eligible(graph, filters, ids)]
        advance(len(copy.ids) - len(venues))
        visits = copy.matrix.by_user[:, [copy.columns[venue.venue_id] for venue in venues]]
        fields = list(map(attrgetter(*_VENUE), venues))
        places = np.array([(venue.latitude, venue.longitude) for venue in venues], float).reshape(-1, 2)
        for pairs in [top_pairs(visits, measure, top)] if top else all_pairs(visits, measure):
            distances = distance_km(*places[pairs["a"]].T, *places[pairs["b"]].T).round(3)
            pairs = pairs.assign(rank=pairs.groupby("a").cumcount() + 1, km=distances)
            for a, b, similarity, common, rank, km in pairs.itertuples(index=False, name=None):
                yield *fields[a], *fields[b], rank, similarity, common, None if km != km else km
                if rank == 1:
                    advance(1)

    return Table(_SCHEMA, rows())
