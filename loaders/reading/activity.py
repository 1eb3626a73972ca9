"""A file of check-ins, counts, ratings or events, turned into an `Activity` and a `FeedbackTable`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.records import VenueFacts
from venuerec.domain.values import NO_ID, NO_TIME, latest_allowed
from venuerec.loaders.reading.checking import FileCheck, Rows
from venuerec.loaders.reading.feedback import FeedbackCollector, some_rows
from venuerec.loaders.reading.numbers import Numbers
from venuerec.loaders.reading.roles import Role
from venuerec.loaders.reading.storage import NumberStore, TextStore
from venuerec.loaders.reading.stream import Block, Mask
from venuerec.loaders.reading.time_forms import Instants
from venuerec.loaders.reading.times import TimeColumn
from venuerec.loaders.reading.venues import VenueCollector
from venuerec.loaders.tables import Activity, FeedbackTable

_NO_ID = pa.array(NO_ID)
_SAYS_UTC = re.compile(r"utc(?!\s*[-+−]\s*0*[1-9])", re.IGNORECASE)  # as `time (UTC+2)` does not


def read_activity(check: FileCheck) -> tuple[list[Activity | FeedbackTable], list[VenueFacts]]:
    reader = _Reader(check)
    for rows in check.rows():
        reader.take(rows)
    return reader.finish()


class _Reader:
    def __init__(self, check: FileCheck) -> None:
        self._check = check
        self._roles = check.columns.roles
        self._time_roles = [role for role in (Role.DATE, Role.TIME) if role in self._roles]
        self._time_column = self._open_time_column() if self._time_roles else None
        self._feedback = FeedbackCollector(check)
        self._facts = VenueCollector(check)
        self._users, self._venues = TextStore(), TextStore()
        self._times, self._totals = NumberStore(np.int64), NumberStore(np.float64)
        self._ids: list[pa.Array] = []
        self._tallied = self._feedback.weighs_events

    def take(self, rows: Rows) -> None:
        times, (totals, visits) = self._parse_times(rows), self._feedback.read(rows)
        bare = np.isnan(totals) & (times == NO_TIME) & visits
        if (ids := rows.cells.get(Role.CHECKIN_ID)) is not None:
            ids = pc.if_else(pc.is_in(ids, _NO_ID), None, ids)
            bare &= ~np.asarray(ids.is_valid())
        if (bare & rows.good).any():
            totals = self._tally(rows, bare, totals)
        self._facts.take(rows)
        self._feedback.take(rows)
        good = rows.good
        self._users.add(rows.cells[Role.USER].filter(good))
        self._venues.add(rows.cells[Role.VENUE].filter(good))
        self._times.add(times[good])
        self._totals.add(totals[good])
        if ids is not None:
            self._ids.append(ids.filter(good).cast(pa.large_string()))

    def finish(self) -> tuple[list[Activity | FeedbackTable], list[VenueFacts]]:
        venues = self._venues.finish()
        facts = self._facts.finish(*venues)
        columns = {"user_id": _categorical(*self._users.finish()), "venue_id": _categorical(*venues)}
        ids = pa.chunked_array(self._ids, pa.large_string())
        rows = pd.DataFrame(
            {
                **columns,
                **({"checkin_id": pd.array(ids, "str")} if ids.null_count < len(ids) else {}),
                "time": self._times.finish(),
                "total": self._totals.finish(),
            },
            copy=False,
        )
        dates_only = False
        if self._time_column:
            self._check.notes += self._time_column.describe()
            dates_only = self._time_column.dates_only
        current = self._current(rows)
        visits, feedback = self._feedback.finish(rows, current)
        skipped, replaced = dict(self._check.skipped), len(rows) - int(current.sum())
        if feedback and not (visits.any() or replaced):
            return [replace(feedback, skipped=skipped)], facts
        name, kept = self._check.table.name, some_rows(rows, visits)
        activity = Activity(name, kept, self._tallied, dates_only, replaced, skipped)
        return [activity, feedback] if feedback else [activity], facts

    def _open_time_column(self) -> TimeColumn:
        index, options = self._roles[self._time_roles[-1]], self._check.options

        def scan() -> Iterator[pa.Array]:
            return map(self._time_cells, self._check.table.blocks())

        timezone = "UTC" if _SAYS_UTC.search(self._check.table.header[index]) else options.timezone
        return TimeColumn(
            self._check.table.place(self._roles[self._time_roles[0]]), scan, timezone, options.day_first
        )

    def _time_cells(self, block: Block) -> pa.Array:
        cells = [block.columns[self._roles[role]] for role in self._time_roles]
        if len(cells) == 1:
            return cells[0]
        dates = pc.replace_substring_regex(cells[0], r"[T ]00:00:00(\.0*)?$", "")
        return pc.ascii_trim_whitespace(pc.binary_join_element_wise(dates, cells[1], " "))

    def _parse_times(self, rows: Rows) -> Instants:
        if self._time_column is None:
            return np.full(len(rows.good), NO_TIME)
        times, unread = self._time_column.parse(self._time_cells(rows.block))
        rows.reject(
            unread,
            self._time_roles[0],
            "is not a time" if len(self._time_roles) == 1 else "and its time of day make no time",
        )
        rows.reject(times > latest_allowed(), self._time_roles[0], "is more than a day in the future")
        return times

    def _tally(self, rows: Rows, bare: np.ndarray, totals: Numbers) -> Numbers:
        """A bare row counts once. Among rows that say more, it has lost a value."""
        if self._telling_role:
            rows.reject(bare, self._telling_role, "is missing, unlike in other rows")
            return totals
        self._tallied = True
        return np.where(bare, 1.0, totals)

    @cached_property
    def _telling_role(self) -> Role | None:
        """A column that states a total, a time or an id in some row."""
        rating = [] if Role.EVENT in self._roles else [Role.RATING]
        roles = Role.COUNT, *self._time_roles, Role.CHECKIN_ID, *rating
        return next(filter(self._check.has_values, roles), None)

    def _current(self, rows: pd.DataFrame) -> Mask:
        """The rows that no later row replaces."""
        current = np.ones(len(rows), bool)
        if self._check.columns.publisher.last_row_holds:
            key, replaceable = ["user_id", "venue_id"], rows["total"].notna()
        elif self._feedback.weighs_events and "checkin_id" in rows:  # as totals, repeats would add up
            key, replaceable = ["user_id", "venue_id", "checkin_id", "total"], rows["checkin_id"].notna()
        else:
            return current
        current[replaceable.to_numpy()] = ~rows.loc[replaceable, key].duplicated(keep="last")
        return current


def _categorical(codes: np.ndarray, texts: pa.Array) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(pd.array(texts, "str")), validate=False)
