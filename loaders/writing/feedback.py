"""A load's feedback: its rows by pair, and the scale and kinds that they need."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from venuerec.cypher.feedback import FeedbackUpdates
from venuerec.cypher.feedback_rules import kinds_in_use, read_feedback_rules
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback import RATING, Feedback, FeedbackRules, Scale
from venuerec.loaders.tables import FeedbackTable
from venuerec.loaders.writing.batches import RowsByPair, texts_of


class FeedbackRows(RowsByPair):
    """The rows of one or more files."""

    def __init__(self, files: Sequence[FeedbackTable]) -> None:
        tables = [file.rows for file in files]
        super().__init__(tables)
        self._kinds = np.concatenate([table["kind"].to_numpy(object) for table in tables])
        self._values = np.concatenate([table["value"].to_numpy() for table in tables])
        self._texts = texts_of(tables, "feedback_id"), texts_of(tables, "source")

    def by_user(self, pairs: slice) -> FeedbackUpdates:
        bounds = self._row_starts[pairs.start : pairs.stop + 1]
        rows = self._order[bounds[0] : bounds[-1]]
        values = [None if value != value else value for value in self._values[rows].tolist()]
        texts = ([""] * len(rows) if column is None else column.take(rows).to_pylist() for column in self._texts)
        feedback = tuple(map(Feedback, self._kinds[rows].tolist(), self._times[rows].tolist(), values, *texts))
        news = [feedback[start:end] for start, end in pairwise((bounds - bounds[0]).tolist())]
        return self._nested(self._users[pairs], self._venues[pairs], news)

    def said_only_by(self, users: Collection[str]) -> Iterator[tuple[str, str, tuple[Feedback, ...]]]:
        """The pairs of those venues that have no rows of any other user."""
        for user, venue, pair in self._pairs_only_of(users):
            yield user, venue, self.by_user(pair)[user][venue]


def rules_for(graph: Graph, files: Sequence[FeedbackTable]) -> FeedbackRules | None:
    """What the graph's rules must become, or None if they can stay. Refuses rows that would not fit them."""
    rules = stored = graph.write(read_feedback_rules)
    settled = stored.scale != Scale()
    for file in files:
        rules = replace(rules, kinds=rules.kinds | file.kinds)
        if not (file.rows["kind"] == RATING).any():
            continue
        # A day's ratings may lack the lowest value, so scales with one top are taken for the same.
        if file.scale and not rules.scale.low <= file.scale.low < file.scale.high == rules.scale.high:
            if file.scale.high != rules.scale.high and (settled or RATING in kinds_in_use(graph)):
                raise ConflictError(
                    f"{file.name} has ratings from {file.scale}, and this data set's run from {rules.scale}. "
                    "Nothing was written.",
                    "If the file's scale was misjudged, state it. Otherwise convert its ratings.",
                )
            rules = replace(rules, scale=rules.scale._replace(low=file.scale.low, high=file.scale.high))
        elif file.scale and not settled and file.scale.low != rules.scale.low and RATING not in kinds_in_use(graph):
            rules = replace(rules, scale=file.scale)
        if file.scale and file.scale.dislike_below is not None:
            rules = replace(rules, scale=rules.scale._replace(dislike_below=file.scale.dislike_below))
        settled = True
    for file in files:
        _check(file, rules)
    return None if rules == stored else rules


def _check(file: FeedbackTable, rules: FeedbackRules) -> None:
    try:
        for kind, value in file.rows[["kind", "value"]].drop_duplicates().itertuples(index=False):
            rules.check(kind, None if pd.isna(value) else value)
    except InputError as error:
        raise InputError(f"{file.name}: {error.cause} Nothing was written.", error.remedy) from None
