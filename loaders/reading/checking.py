"""One pass over a file's rows, in which every row is kept, or skipped for a stated reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.errors import InputError
from venuerec.domain.values import MAX_ID_LENGTH, MAX_TEXT_LENGTH, ROUNDED_ID
from venuerec.loaders.reading.columns import GIVEN_USER, Columns
from venuerec.loaders.reading.numbers import NumberColumn, missing
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.rejects import Rejects, reject_table
from venuerec.loaders.reading.roles import REQUIRED, Role
from venuerec.loaders.reading.stream import Block, Mask, filled, mask, matching, may_hold
from venuerec.loaders.spreadsheet import enclose

_LISTED = 10
_IDS = {Role.USER, Role.VENUE, Role.CHECKIN_ID, Role.SOURCE}


class Rows:
    """A block under examination. The first reason to drop a row is the one that counts."""

    def __init__(self, check: "FileCheck", block: Block) -> None:
        self._check = check
        self.block = block
        self.cells = {role: block.columns[index] for role, index in check.columns.roles.items()}
        self.good = np.ones(len(block), bool)
        self.rejected: list[pa.Table] = []

    def skip(self, rows: Mask, reason: str) -> Mask:
        """Drops rows that are sound, but not wanted."""
        rows = rows & self.good
        if rows.any():
            self.good &= ~rows
            self._check.skipped[reason] += int(rows.sum())
        return rows

    def reject(self, rows: Mask, column: Role | int, reason: str) -> None:
        index = self._check.columns.roles[column] if isinstance(column, Role) else column
        heading = self._check.table.header[index]
        rows = self.skip(rows, f"{column if isinstance(column, Role) else heading} {reason}")
        if rows.any():
            table, cells = self._check.table, [each.filter(rows) for each in self.block.columns]
            texts = pc.binary_join_element_wise(*map(enclose, cells[: len(cells) - table.derived]), ",")
            lines = self.block.lines[rows]
            self.rejected.append(reject_table(table.name, lines, heading, cells[index], reason, texts))


class FileCheck:
    def __init__(self, columns: Columns, options: ReadOptions, rejects: Rejects) -> None:
        self.table = columns.table
        self.columns = columns
        self.options = options
        self.notes: list[str] = []
        self.skipped: Counter[str] = Counter()
        self._rejects = rejects

    def number_column(self, index: int) -> NumberColumn:
        return NumberColumn.of(self.table, index, partial(self.table.scan, index), self.options.decimal)

    def has_values(self, role: Role) -> bool:
        roles = self.columns.roles
        return role in roles and any((~missing(cells)).any() for cells in self.table.scan(roles[role]))

    def rows(self) -> Iterator[Rows]:
        """Blocks whose ids and lengths are checked. The caller checks the rest, then takes what is good."""
        kept = 0
        for block in self.table.blocks():
            rows = Rows(self, block)
            self._skip_repeated_headers(rows)
            self._check_text(rows)
            yield rows
            kept += int(rows.good.sum())
            self._record(rows)
            if len(self._rejects) > _LISTED and not self.options.skip_bad_rows:
                break
        if self._rejects and not self.options.skip_bad_rows:
            raise self._bad_rows()
        if not kept and self.skipped:
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
            raise InputError(
                f"Every row of {self.table.name} was skipped ({reasons}).", "Check the file and the options."
            )
        if not kept:
            raise InputError(f"{self.table.name} has no rows.", "Check that it is the right file.")

    def _skip_repeated_headers(self, rows: Rows) -> None:
        """Files that were joined end to end bring their headers and byte-order marks along."""
        if self.table.has_header and (required := REQUIRED[self.columns.kind]):
            repeats = rows.good.copy()
            for role in required:
                if (heading := self.columns.headings[self.columns.roles[role]]) == GIVEN_USER:
                    continue
                spellings = pa.array([heading, f"\ufeff{heading}", f'\ufeff"{heading}"'])
                repeats &= repeats.any() and mask(pc.is_in(rows.cells[role], spellings))
            rows.skip(repeats, "repeats the header")

    def _check_text(self, rows: Rows) -> None:
        if self.columns.publisher.venue_optional:
            rows.skip(~filled(rows.cells[Role.VENUE]), "has no venue")
        for role in REQUIRED[self.columns.kind]:
            rows.reject(~filled(rows.cells[role]), role, "is empty")
        for role, cells in rows.cells.items():
            if role is not Role.POINT:  # an outline is long, and only a point of it is kept
                _check_length(rows, role, cells, MAX_ID_LENGTH if role in _IDS else MAX_TEXT_LENGTH)
            if role in _IDS and may_hold(cells, b"\0+"):
                rows.reject(mask(pc.match_substring(cells, "\0")), role, "holds a NUL character")
                rows.reject(matching(cells, ROUNDED_ID), role, "was stored as a number, and has lost digits")
        for index in self.columns.attributes:
            _check_length(rows, index, rows.block.columns[index], MAX_TEXT_LENGTH)

    def _record(self, rows: Rows) -> None:
        if broken := rows.block.broken:
            self.skipped["row is malformed"] += len(broken)
            lines, reasons, texts = zip(*map(astuple, broken), strict=True)
            rows.rejected.append(reject_table(self.table.name, lines, "", "", reasons, texts))
        if rows.rejected:
            self._rejects.add(pa.concat_tables(rows.rejected).sort_by("line"))

    def _bad_rows(self) -> InputError:
        cause = f"{self.table.name} has bad rows:\n{self._rejects.describe(_LISTED)}"
        return InputError(cause, "Correct them, or give --skip-bad-rows to take the rest.")


def _check_length(rows: Rows, column: Role | int, cells: pa.Array, limit: int) -> None:
    if (np.asarray(pc.binary_length(cells)) > limit).any():
        rows.reject(np.asarray(pc.utf8_length(cells)) > limit, column, f"is longer than {limit:,} characters")
