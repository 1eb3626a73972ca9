"""What a row says besides who and where: a count, a rating, an event with its value, or a label."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.domain.feedback import BUILT_IN, DISLIKE, RATING, Scale
from venuerec.domain.values import NO_TIME
from venuerec.loaders.reading.checking import FileCheck, Rows
from venuerec.loaders.reading.limits import MAX_TOTAL
from venuerec.loaders.reading.numbers import LABELS, Numbers, missing, not_flags
from venuerec.loaders.reading.publishers import CHECKIN, FURTHER_KINDS, SKIP
from venuerec.loaders.reading.roles import Role, plain
from venuerec.loaders.reading.storage import NumberStore, TextStore
from venuerec.loaders.reading.stream import Mask, by_distinct, mask
from venuerec.loaders.scales import likely_scale
from venuerec.loaders.tables import FeedbackTable

_NEGATIVE_LABELS = pa.array([label for label, happened in LABELS.items() if not happened])
_NO_KIND = -1
_LISTED = 12


class FeedbackCollector:
    """Tells visits from feedback. A row may be both."""

    def __init__(self, check: FileCheck) -> None:
        self._check = check
        self._roles, self._options = roles, options = check.columns.roles, check.options
        self._numbers = {
            role: check.number_column(roles[role])
            for role in (Role.COUNT, Role.RATING, Role.VALUE)
            if role in roles and (role is not Role.VALUE or Role.EVENT in roles)
        }
        self._rates = bool(self._numbers.keys() - {Role.COUNT})
        self._scale = Scale(*options.rating_scale) if options.rating_scale else check.columns.publisher.scale
        self._codes = {RATING: 0, DISLIKE: 1, CHECKIN: 2, SKIP: 3}
        self._events: dict[str, str] = {}  # those seen, and what each means
        self._kinds, self._values, self._visits = map(NumberStore, (np.int32, np.float64, bool))
        self._sources = TextStore()
        self._dislikes_low_counts = options.min_rating is not None and check.columns.publisher.counts_may_rate
        self._expected = self._rates or Role.EVENT in roles or self._dislikes_low_counts
        self.weighs_events = bool(options.event_weights) and Role.EVENT in roles
        if (options.event_weights or options.events) and Role.EVENT not in roles:
            option = "--events" if options.events else "--event-weights"
            check.notes.append(f"{option} does not apply, as there is no event column")
        if options.min_rating is not None and not self._numbers:
            check.notes.append("--min-rating does not apply, as there is no rating column")

    def read(self, rows: Rows) -> tuple[Numbers, Mask]:
        """Each row's total, or NaN, and whether it is a visit. Drops the rows that are bad or not wanted."""
        if Role.LABEL in rows.cells:
            labels = rows.cells[Role.LABEL]
            rows.reject(not_flags(labels, LABELS), Role.LABEL, "is neither 1 nor 0")
            rows.skip(mask(pc.is_in(pc.ascii_lower(labels), _NEGATIVE_LABELS)), "labelled as no visit")
        totals, visits = self._parse(rows, Role.COUNT), np.ones(len(rows.good), bool)
        minimum = None if self._rates else self._options.min_rating
        low = totals < (-np.inf if minimum is None else minimum)
        if Role.COUNT in self._roles:
            if low.any() and not self._dislikes_low_counts:
                rows.skip(low, f"rated below {minimum:g}")
            rows.reject((totals < 0) & ~low, Role.COUNT, "is negative")
            rows.reject(totals > MAX_TOTAL, Role.COUNT, f"is more than {MAX_TOTAL:g}")
        if not self._expected:
            return totals, visits
        if self._has_events:
            kinds = by_distinct(self._kinds_of, rows.cells[Role.EVENT])
        else:
            kinds = np.where(low, self._codes[DISLIKE], _NO_KIND)
        rating_events, checkins = kinds == self._codes[RATING], kinds == self._codes[CHECKIN]
        values, zeros = self._ratings(rows, rating_events, checkins | (kinds == _NO_KIND))
        rated = ~np.isnan(values)
        if self._has_events:
            rows.reject((kinds == _NO_KIND) & ~rated, Role.EVENT, "is empty")
        if self.weighs_events:
            totals = np.where(np.isnan(totals), 1, totals) * self._weigh(rows)
            kinds = np.full(len(kinds), _NO_KIND)
        else:
            rows.skip(kinds == self._codes[SKIP], "event is to be skipped")
            plain_rows = (kinds == _NO_KIND) & (~(rated | zeros) | self._lists_visits)
            visits = checkins | plain_rows | (~np.isnan(totals) & (rated | zeros))
            rows.skip((rating_events | zeros) & ~rated & ~visits, "not rated")
            rows.skip((totals == 0) & ~visits & ~low, "a total of 0")
            kinds = np.where(visits, _NO_KIND, kinds)
        self._pending = np.where(rated, self._codes[RATING], kinds), values, visits
        return totals, visits

    def take(self, rows: Rows) -> None:
        """Keeps what `read` found in the rows that have passed all checks."""
        if self._expected:
            for store, column in zip((self._kinds, self._values, self._visits), self._pending, strict=True):
                store.add(column[rows.good])
            if Role.SOURCE in rows.cells:
                self._sources.add(rows.cells[Role.SOURCE].filter(rows.good))

    def finish(self, rows: pd.DataFrame, current: Mask) -> tuple[Mask, FeedbackTable | None]:
        """Which of the good rows are visits, and the feedback among those that are `current`."""
        if not self._expected:
            return current, None
        kinds, values, visits = self._kinds.finish(), self._values.finish(), self._visits.finish()
        if not (Role.COUNT in self._roles or self._has_events) and visits.mean() > 0.5:
            visits = visits | (rows["time"].to_numpy() != NO_TIME)  # check-ins, of which some were rated
        said = (kinds != _NO_KIND) & current
        if self._events and not self.weighs_events:
            meanings = [f"{event}={kind}" for event, kind in sorted(self._events.items())]
            self._check.notes.append(
                f"events: {', '.join(meanings[:_LISTED])}{', ...' * (len(meanings) > _LISTED)}"
            )
        if both := int((said & visits).sum()):
            self._check.notes.append(f"rows that give a visit and a rating, and are read as two: {both:,}")
        if not said.any():
            return visits & current, None
        table = rows.drop(columns="total").rename(columns={"checkin_id": "feedback_id"})
        table["kind"], table["value"] = pd.Categorical.from_codes(kinds, pd.Index([*self._codes])), values
        if Role.SOURCE in self._roles:
            codes, texts = self._sources.finish()
            table["source"] = pd.array(pc.if_else(pc.equal(texts, ""), None, texts).take(codes), "str")
        table = some_rows(table, said)
        used = set(table["kind"].unique())
        for kind in sorted(used - {*BUILT_IN, *FURTHER_KINDS})[:_LISTED]:
            self._check.notes.append(f"the data set must have the kind {kind!r}, or --events must place it")
        further = {name: kind for name, kind in FURTHER_KINDS.items() if name in used}
        scale = self._settle_scale(values[~np.isnan(values)]) if RATING in used else {}
        return visits & current, FeedbackTable(self._check.table.name, table, kinds=further, **scale)

    def _settle_scale(self, values: Numbers) -> dict[str, Any]:
        stars = Role.RATING in self._roles and "stars" in plain(self._heading(Role.RATING))
        if scale := self._scale:
            basis, note = "stated", f"from {scale}"
        elif scale := likely_scale(values, stars=stars):
            basis, note = "likely", f"taken to run from {scale}, unless the data set has a scale already"
        else:
            basis, note = "unclear", "on the data set's scale; if it has none yet, --rating-scale must say"
        minimum = self._options.min_rating
        dislikes = "" if minimum is None else f"; those below {minimum:g} are dislikes"
        self._check.notes.append(f"ratings: {note}{dislikes}")
        return {"scale": (scale or Scale())._replace(dislike_below=minimum), "scale_is": basis}

    def _heading(self, role: Role) -> str:
        return self._check.table.header[self._roles[role]]

    @cached_property
    def _has_events(self) -> bool:
        return self.weighs_events or self._check.has_values(Role.EVENT)

    @cached_property
    def _lists_visits(self) -> bool:
        """Whether the headings call each row a visit, rated or not."""
        roles = self._roles.keys() & {Role.CHECKIN_ID, Role.TIME, Role.DATE}
        named = any(re.search("check(ed)?in|visit", plain(self._heading(role))) for role in roles)
        return named and Role.COUNT not in self._roles and not self._has_events

    def _kinds_of(self, events: pa.Array) -> NDArray[np.int32]:
        codes = []
        for event in pc.utf8_lower(events).to_pylist():
            if event and event not in self._events:
                self._events[event] = self._options.events.get(
                    event
                ) or self._check.columns.publisher.kind_of(event)
            codes.append(self._codes.setdefault(self._events[event], len(self._codes)) if event else _NO_KIND)
        return np.array(codes, np.int32)

    def _ratings(self, rows: Rows, rating_events: Mask, visits: Mask) -> tuple[Numbers, Mask]:
        """The ratings, and where a 0 stands for none. Any other event's value says nothing of a venue."""
        values, zeros = np.full(len(rows.good), np.nan), np.zeros(len(rows.good), bool)
        for role, wanted in {Role.RATING: rating_events | visits, Role.VALUE: rating_events}.items():
            numbers = self._parse(rows, role, wanted & np.isnan(values))
            if (scale := self._scale) and role in self._numbers:
                unrated = (numbers == 0) & (scale.low > 0)
                numbers, zeros = np.where(unrated, np.nan, numbers), zeros | unrated
                rows.reject((numbers < scale.low) | (numbers > scale.high), role, f"is not from {scale}")
            values = np.where(np.isnan(values), numbers, values)
        return values, zeros

    def _parse(self, rows: Rows, role: Role, wanted: Mask | None = None) -> Numbers:
        if role not in self._numbers:
            return np.full(len(rows.good), np.nan)
        cells = rows.cells[role] if wanted is None else pc.if_else(wanted, rows.cells[role], "")
        numbers = self._numbers[role].parse(cells)
        if (gaps := np.isnan(numbers)).any():
            rows.reject(gaps & ~missing(cells), role, "is not a number")
        return numbers

    def _weigh(self, rows: Rows) -> Numbers:
        given = self._options.event_weights
        positions = pc.index_in(pc.utf8_lower(rows.cells[Role.EVENT]), pa.array(given)).fill_null(len(given))
        weights: Numbers = np.array([*given.values(), np.nan])[np.asarray(positions)]
        rows.skip(np.isnan(weights), "event is not in --event-weights")
        return weights


def some_rows(table: pd.DataFrame, wanted: Mask) -> pd.DataFrame:
    """Without the users and venues that only the other rows name."""
    if wanted.all():
        return table
    table = table[wanted].reset_index(drop=True)
    return table.assign(
        **{name: table[name].cat.remove_unused_categories() for name in ("user_id", "venue_id")}
    )
