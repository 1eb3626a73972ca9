"""Tables that a BI tool can draw with no join. They leave out private and hidden venues."""

from typing import Any

import numpy as np
import pyarrow as pa

from venuerec.app.index.eligibility import Filters, all_eligible
from venuerec.app.index.index import Index
from venuerec.app.index.reading import read_index
from venuerec.app.progress import Advance
from venuerec.app.similarity.measures import Measure
from venuerec.cypher.graph import Graph
from venuerec.domain.geography import km_between
from venuerec.domain.values import NO_TIME
from venuerec.loaders.exporting.attributes import AttributeColumns
from venuerec.loaders.exporting.contents import ExportTable, Rows
from venuerec.loaders.exporting.tables import TIME, Format

_VENUE = {
    "venue_id": pa.string(), "name": pa.string(), "category": pa.string(), "latitude": pa.float64(),
    "longitude": pa.float64(), "travel": pa.bool_(), "visitors": pa.int64(), "checkins": pa.float64(),
}  # fmt: skip
_COUNTS = {"user_id": pa.string(), "venue_id": pa.string(), "count": pa.float64()}
_VISITS = _COUNTS | {"last_visit": TIME} | _VENUE
_PAIR = {"rank": pa.int64(), "similarity": pa.float64(), "common": pa.int64(), "distance_km": pa.float64()}
_SIMILARITY = _VENUE | {f"similar_{name}": kind for name, kind in _VENUE.items()} | _PAIR


def visits_table(graph: Graph, format_: Format, advance: Advance, filters: Filters) -> ExportTable:
    """A row for each pair whose venue passes the filters, with that venue's fields and totals."""
    index = read_index(graph)
    attributes, columns = AttributeColumns(graph, _VISITS, format_), index.visits.columns

    def rows() -> Rows:
        venues = all_eligible(index, filters)
        advance(len(index.venues.ids.positions) - len(venues))
        for venue in venues.tolist():
            id_, *fields = _fields(index, venue)
            fields += attributes.cells(dict(index.venues.rows[venue].attributes))
            entries = index.visits.at_venues(np.array([venue]))
            entries = entries[columns.counts[entries] > 0]
            counts, times = columns.counts[entries].tolist(), columns.last_times[entries].tolist()
            for user, count, time in sorted(
                zip(index.users.at(columns.users[entries]), counts, times, strict=True)
            ):
                yield user, id_, count, None if time == NO_TIME else time, *fields
            advance(1)

    if format_ == "mahout":
        return ExportTable(pa.schema(_COUNTS), (row[:3] for row in rows()))
    return ExportTable(pa.schema(_VISITS | attributes.columns), rows())


def similarity_table(
    graph: Graph, _: Format, advance: Advance, filters: Filters, measure: Measure, top: int | None
) -> ExportTable:
    """Among the venues that pass, each one's `top` most similar, or else all its pairs."""
    from venuerec.app.similarity.overlaps import visits_to  # SciPy is slow to import
    from venuerec.app.similarity.pairs import all_pairs, top_pairs

    def rows() -> Rows:
        index = read_index(graph)
        venues = all_eligible(index, filters)
        advance(len(index.venues.ids.positions) - len(venues))
        visits, points = visits_to(index, venues, everyone=True), index.venues.columns.points[venues]
        fields = [_fields(index, venue) for venue in venues.tolist()]
        for pairs in [top_pairs(visits, measure, top)] if top else all_pairs(visits, measure):
            distances = km_between(points[pairs["a"]], points[pairs["b"]]).round(3)
            pairs = pairs.assign(rank=pairs.groupby("a").cumcount() + 1, km=distances)
            for a, b, similarity, common, rank, km in pairs.itertuples(index=False, name=None):
                yield *fields[a], *fields[b], rank, similarity, common, None if km != km else km
                if rank == 1:
                    advance(1)

    return ExportTable(pa.schema(_SIMILARITY), rows())


def _fields(index: Index, venue: int) -> tuple[Any, ...]:
    row, totals = index.venues.rows[venue], index.totals
    described = row.venue_id, row.name, row.category, row.latitude, row.longitude, row.travel
    return *described, totals.visitors.item(venue), totals.checkins.item(venue)
