"""Every user's recommendations as one table."""

import pyarrow as pa

from venuerec.app.index.index import Index
from venuerec.app.progress import Advance
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.domain.errors import InputError
from venuerec.loaders.exporting.contents import ExportTable, Rows
from venuerec.loaders.exporting.tables import TEXTS

_ITEM_COLUMNS = {
    "venue_id": pa.string(),
    "name": pa.string(),
    "category": pa.string(),
    "latitude": pa.float64(),
    "longitude": pa.float64(),
    "score": pa.float64(),
    "source": pa.string(),
}


def recommendations_table(
    recommender: Recommender, index: Index, options: RecommendationOptions, advance: Advance
) -> ExportTable:
    """One row for each recommended venue."""
    if options.format != "json":
        raise InputError("Everyone's lists are written as CSV or Parquet.", "Leave --format out.")
    recommender.strategy(options.strategy)  # an unknown one fails before the header is written
    columns = _ITEM_COLUMNS | ({"distance_km": pa.float64()} if options.near else {})

    def rows() -> Rows:
        for answer in recommender.recommend_each(index.users.at(index.users.in_order), options, index):
            for rank, item in enumerate(answer["items"], options.offset + 1):
                because = [own["venue_id"] for own in item["because"]]
                yield [answer["user_id"], rank, *map(item.get, columns), because, item["title"]]
            advance(1)

    schema = {"user_id": pa.string(), "rank": pa.int64(), **columns, "because": TEXTS, "title": pa.string()}
    return ExportTable(pa.schema(schema), rows())
