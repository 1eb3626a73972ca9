"""The data that an evaluation starts from, copied out of a graph or read from files."""

from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
from more_itertools import chunked

from venuerec.app.index.reading import read_index
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import scan_venues
from venuerec.cypher.store import read_stats
from venuerec.cypher.venue_properties import from_properties
from venuerec.domain.categories import CategoryRules
from venuerec.domain.records import UserFacts
from venuerec.domain.values import NO_TIME
from venuerec.loaders.exporting.contents import Advance, ExportTable, checkins_table, feedback_table
from venuerec.loaders.tables import Activity, Dataset, FeedbackTable

BLOCK = 100_000


@dataclass(frozen=True)
class SourceData:
    dataset: Dataset
    rules: CategoryRules = field(default_factory=CategoryRules)


def copy_graph(graph: Graph, advance: Advance) -> SourceData:
    """Dismissals are left behind: they have no time, and may come from the period to be hidden."""
    checkins = _frame(checkins_table(graph, "parquet", advance)).rename(columns={"count": "total"})
    feedback = []
    if read_stats(graph).feedback:
        rules, rows = (
            graph.write(read_feedback_rules),
            _frame(feedback_table(graph, "parquet", lambda _: None)),
        )
        feedback = [FeedbackTable("the graph", rows.astype({"kind": "category"}), rules.scale, rules.kinds)]
    dataset = Dataset(
        [Activity("the graph", checkins)],
        [from_properties(stored) for stored in scan_venues(graph)],
        [
            UserFacts(user, home, by_ip)
            for user, (home, by_ip, _) in read_index(graph).details.items()
            if home
        ],
        feedback=feedback,
    )
    return SourceData(dataset, graph.write(read_rules))


def _frame(exported: ExportTable) -> pd.DataFrame:
    schema, rows = exported
    blocks = [
        pa.record_batch(list(zip(*block, strict=True)), schema=schema) for block in chunked(rows, BLOCK)
    ]
    table = pa.Table.from_batches(blocks, schema)
    frame: pd.DataFrame = table.drop_columns("time").to_pandas()
    frame["time"] = table["time"].cast(pa.int64()).fill_null(NO_TIME).to_numpy()
    return frame.astype({"user_id": "category", "venue_id": "category"})
