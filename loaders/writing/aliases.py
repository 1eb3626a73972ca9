"""A file's rows under the ids that their aliases stand for, so that a merged pair's are read together."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from venuerec.domain.aliases import Aliases
from venuerec.loaders.tables import Activity, FeedbackTable

Table = TypeVar("Table", Activity, FeedbackTable)


def without_aliases(table: Table, aliases: Aliases) -> Table:
    """The same table if it has none."""
    rows, moved = table.rows, np.zeros(len(table.rows), np.bool_)
    for name, standing in (("user_id", aliases.users), ("venue_id", aliases.venues)):
        stated, codes = rows[name].cat.categories, rows[name].cat.codes.to_numpy()
        if standing and (merged := stated.isin(list(standing))).any():
            ids = pd.Categorical([standing.get(id_, id_) for id_ in stated])
            rows = rows.assign(**{name: ids.take(codes)})
            moved |= merged[codes]
    if not moved.any():
        return table
    if isinstance(
        table, FeedbackTable
    ):  # of two undated ratings the last holds: the target's, as in the merge
        rows = rows.take(np.argsort(~moved, kind="stable"))
    return replace(table, rows=rows)
