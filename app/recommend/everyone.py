"""Every user's recommendations as one table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from venuerec.app.cli import terminal
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.cypher.scan import user_ids
from venuerec.cypher.store import count_nodes
from venuerec.domain.errors import InputError
from venuerec.loaders.exporting.tables import TEXTS, write_table
from venuerec.loaders.garbage import rare_garbage_collection

_ITEM_COLUMNS = {
    "venue_id": pa.string(),
    "name": pa.string(),
    "category": pa.string(),
    "latitude": pa.float64(),
    "longitude": pa.float64(),
    "score": pa.float64(),
    "source": pa.string(),
}


def write_for_everyone(recommender: Recommender, options: RecommendationOptions, output: Path | None) -> None:
    """One row for each recommended venue, as CSV or Parquet by the file's suffix."""
    if options.format != "json":
        raise InputError("Everyone's lists are written as CSV or Parquet.", "Leave --format out.")
    recommender.strategy(options.strategy)  # an unknown one fails before the header is written
    columns = _ITEM_COLUMNS | ({"distance_km": pa.float64()} if options.near else {})
    schema = pa.schema({"user_id": pa.string(), "rank": pa.int64(), **columns, "because": TEXTS})
    users, _ = count_nodes(recommender.graph)

    def rows() -> Iterator[list[Any]]:
        for answer in recommender.recommend_each(user_ids(recommender.graph), options):
            for rank, item in enumerate(answer["items"], options.offset + 1):
                because = [own["venue_id"] for own in item["because"]]
                yield [answer["user_id"], rank, *map(item.get, columns), because]
            advance(1)

    with (
        rare_garbage_collection(),
        terminal.progress("Recommending", users, beside_output=output is None) as advance,
    ):
        written = write_table(schema, rows(), output)
    terminal.note(f"Wrote {written:,} recommendations for {users:,} users to {output or 'standard output'}.")
