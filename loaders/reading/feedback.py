"""What a row says besides who and where: a count, a rating, an event with its value, or a label."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.checking import FileCheck, Rows
from venuerec.loaders.reading.limits import MAX_TOTAL
from venuerec.loaders.reading.numbers import LABELS, NumberColumn, Numbers, missing, not_flags
from venuerec.loaders.reading.roles import Role
from venuerec.loaders.reading.stream import filled, mask, matching, quoted

_RATING_EVENT = "(?i)rate|rated|ratings?|review|reviewed"
_NEGATIVE_LABELS = pa.array([label for label, happened in LABELS.items() if not happened])


class Feedback:
    def __init__(self, check: FileCheck) -> None:
        self._check = check
        roles, options = check.columns.roles, check.options
        self._numbers: dict[Role, NumberColumn] = {
            role: check.number_column(roles[role]) for role in (Role.COUNT, Role.RATING) if role in roles
        }
        # Any other event's value, such as the share of a video that was watched, says nothing of a venue.
        if Role.RATING not in roles and {Role.EVENT, Role.VALUE} <= roles.keys():
            self._numbers[Role.VALUE] = check.number_column(roles[Role.VALUE])
        self._weights = {event.lower(): weight for event, weight in options.event_weights.items()}
        self._events: set[str] = set()
        self.weighs_events = bool(self._weights) and Role.EVENT in roles
        if self._weights and not self.weighs_events:
            check.notes.append("--event-weights does not apply, as there is no event column")
        if options.min_rating is not None and not self._numbers:
            check.notes.append("--min-rating does not apply, as there is no rating column")

    def totals(self, rows: Rows) -> Numbers:
        """NaN for a row that states none. Drops the rows that are bad or not wanted."""
        if Role.LABEL in rows.cells:
            labels = rows.cells[Role.LABEL]
            rows.reject(not_flags(labels, LABELS), Role.LABEL, "is neither 1 nor 0")
            rows.skip(mask(pc.is_in(pc.ascii_lower(labels), _NEGATIVE_LABELS)), "labelled as no visit")
        # Without a rating the minimum applies to the count, which is where Mahout's layout keeps one.
        numbers = {role: self._parse(rows, role) for role in self._numbers}
        none = np.full(len(rows.good), np.nan)
        if (minimum := self._check.options.min_rating) is not None:
            ratings = next(reversed(numbers.values()), none)
            rows.skip(ratings < minimum, f"rated below {minimum:g}")
        role = next(iter(numbers), Role.COUNT)
        totals = numbers.get(role, none)
        if numbers:
            rows.reject(totals < 0, role, "is negative")
            rows.reject(totals > MAX_TOTAL, role, f"is more than {MAX_TOTAL:g}")
        if self.weighs_events:
            counts = numbers.get(Role.COUNT, none)
            return np.where(np.isnan(counts), 1, counts) * self._weigh(rows)
        if Role.EVENT in rows.cells:
            self._refuse_mixed_events(rows.cells[Role.EVENT].filter(rows.good))
        return totals

    def _parse(self, rows: Rows, role: Role) -> Numbers:
        cells = rows.cells[role]
        if role is Role.VALUE:
            cells = pc.if_else(matching(rows.cells[Role.EVENT], _RATING_EVENT), cells, "")
        numbers = self._numbers[role].parse(cells)
        if (gaps := np.isnan(numbers)).any():
            rows.reject(gaps & ~missing(cells), role, "is not a number")
        return numbers

    def _weigh(self, rows: Rows) -> Numbers:
        rows.reject(~filled(rows.cells[Role.EVENT]), Role.EVENT, "is empty")
        events = pc.utf8_lower(rows.cells[Role.EVENT])
        positions = pc.index_in(events, pa.array(self._weights)).fill_null(len(self._weights))
        weights: Numbers = np.array([*self._weights.values(), np.nan])[np.asarray(positions)]
        rows.skip(np.isnan(weights), "event is not in --event-weights")
        return weights

    def _refuse_mixed_events(self, cells: pa.Array) -> None:
        """Counting a view or a dislike as a visit would be wrong without anyone noticing."""
        self._events.update(filter(None, pc.utf8_lower(cells).unique().to_pylist()))
        if len(self._events) > 1:
            events = sorted(self._events)[:5]
            raise InputError(
                f"{self._check.table.place(self._check.columns.roles[Role.EVENT])}: "
                f"there are several kinds of event ({', '.join(map(quoted, events))}).",
                "Weigh those that count, as in --event-weights view=1,like=3, "
                "or give --columns event=none to take every row as a check-in.",
            )
