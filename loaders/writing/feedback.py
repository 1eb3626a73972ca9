"""A load's feedback: its rows by pair, and the scale and kinds that they need."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from venuerec.cypher.feedback import FeedbackUpdates
from venuerec.cypher.feedback_rules import kinds_in_use, read_feedback_rules, rules_are_applied
from venuerec.cypher.graph import Graph
from venuerec.domain.counting import Source
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import BUILT_IN, RATING, VERDICTS, Feedback, FeedbackRules, Scale
from venuerec.domain.feedback_tombstones import FeedbackFilter
from venuerec.domain.tombstones import Tombstone
from venuerec.loaders.scales import common_scale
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
        texts = (
            [""] * len(rows) if column is None else column.take(rows).to_pylist() for column in self._texts
        )
        feedback = tuple(
            map(Feedback, self._kinds[rows].tolist(), self._times[rows].tolist(), values, *texts)
        )
        news = [feedback[start:end] for start, end in pairwise((bounds - bounds[0]).tolist())]
        return self._nested(self._users[pairs], self._venues[pairs], news)

    def survives(self, stone: Tombstone, venue: str, pair: slice) -> bool:
        (by_venue,) = self.by_user(pair).values()
        return bool(FeedbackFilter(stone).survivors(venue, by_venue[venue], Source.FILE))

    def venues_been_to(self, rules: FeedbackRules) -> set[str]:
        kinds = [*VERDICTS, *(name for name, kind in rules.kinds.items() if kind.been)]
        been = np.logical_or.reduceat(pd.Index(self._kinds).isin(kinds)[self._order], self._row_starts[:-1])
        return set(self.venue_ids[np.unique(self._venues[been])].tolist())


def rules_for(graph: Graph, files: Sequence[FeedbackTable]) -> FeedbackRules | None:
    """What the graph's rules must become, or None if they can stay. Refuses rows that would not fit them."""
    stored = graph.write(read_feedback_rules)
    usual = all(not file.scale or (file.scale == Scale() and file.scale_is != "unclear") for file in files)
    settled = usual or stored.scale != Scale() or RATING in kinds_in_use(graph)  # the last reads all feedback
    scale = common_scale(files, stored.scale if settled else None)
    kinds = {name: kind for file in files for name, kind in file.kinds.items()}
    rules = replace(stored, scale=scale, kinds=kinds | stored.kinds)
    for file in files:
        _check(file, rules)
    return None if rules == stored and graph.write(rules_are_applied) else rules


def _check(file: FeedbackTable, rules: FeedbackRules) -> None:
    try:
        for kind, value in file.rows[["kind", "value"]].drop_duplicates().itertuples(index=False):
            rules.check(kind, None if pd.isna(value) else value)
    except InputError as error:
        place = f' Or say what the event is, as in --events "{kind}=view", "{kind}=checkin" or "{kind}=skip".'
        remedy = error.remedy + place * (kind not in (*BUILT_IN, *rules.kinds))
        raise InputError(f"{file.name}: {error.cause} Nothing was written.", remedy) from None
