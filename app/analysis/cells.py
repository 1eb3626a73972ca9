"""A file's cells as the values of features."""

import re

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from venuerec.app.features.column_types import ColumnType, Feature
from venuerec.app.features.columns import Values, is_missing, label_of, tags_of
from venuerec.app.features.inference import Overrides, holds_codes
from venuerec.domain.errors import InputError, OptionNeededError
from venuerec.domain.values import Attribute
from venuerec.loaders.reading.coordinates import parse_degrees
from venuerec.loaders.reading.numbers import Mark, NumberColumn, missing
from venuerec.loaders.reading.roles import Role, role_named
from venuerec.loaders.reading.table import Table
from venuerec.loaders.spreadsheet import TOTALS_LABEL

MAX_STRAY_TEXT = 0.2  # a column with no more text than this is taken for numbers with mistakes in it
_UNITS = "$€£¥% \u00a0"


def feature_values(table: Table, overrides: Overrides, decimal: Mark | None = None) -> dict[str, Values]:
    """Every column, by heading. Those whose type or order has been stated are not in doubt."""
    types: dict[str, ColumnType] = {**overrides.types, **dict.fromkeys(overrides.orders, "label")}
    _refuse_totals(table)
    return {heading: _values(table, heading, types.get(heading), decimal) for heading in table.header}


def shared_labels(feature: Feature, values: Values) -> list[str | None]:
    """Each value as text, with one spelling for all that count as one: the order's, or else the first."""
    spellings = {frozenset([label_of(label)]): label for label in feature.order}

    def spelt(value: Attribute) -> str:
        parts = tags_of(value) if feature.type == "tags" or isinstance(value, list) else [value]
        return spellings.setdefault(frozenset(map(label_of, parts)), ", ".join(map(str, parts)))

    return [None if value is None or is_missing(value) else spelt(value) for value in values]


def _refuse_totals(table: Table) -> None:
    """A sum under a column would squeeze all of its real values into one end of the range."""
    last = [table.cells(heading)[-1] for heading in table.header]
    words = [cell for cell in last if any(map(str.isalpha, cell))]
    if len(words) == 1 and re.fullmatch(TOTALS_LABEL, words[0]) and any(map(str.isdigit, "".join(last))):
        raise InputError(f"{table.name}, line {table.lines[-1]}: this is a row of totals.", "Remove it.")


def _values(table: Table, heading: str, stated: ColumnType | None, decimal: Mark | None) -> Values:
    cells = table.cells(heading)
    gaps = _gaps(cells)
    if stated not in (None, "number", "ordered") or (not stated and holds_codes(heading)):
        return _without(gaps, cells)
    if role_named(heading) in (Role.LATITUDE, Role.LONGITUDE):
        degrees = parse_degrees(pa.array(cells))
        if (gaps | (np.abs(degrees) <= 180)).all():
            return _without(gaps, degrees.tolist())
    values = table.values(heading)
    if not any(isinstance(value, str | list) for value in values):
        return values

    bare = pa.array([cell.strip(_UNITS) for cell in cells])
    numbers = NumberColumn(f"{table.name}, column {heading}", lambda: [bare], ".", decimal).parse(bare)
    odd = np.isnan(numbers) & ~gaps
    if not odd.any() and (stated or bare.to_pylist() != cells):
        return _without(gaps, numbers.tolist())
    if odd.any() and (stated == "number" or odd[~gaps].mean() <= MAX_STRAY_TEXT):
        row = int(odd.argmax())
        raise OptionNeededError(
            f"{table.name}, line {table.lines[row]}: {cells[row][:40]!r} in {heading} is not a number.",
            f"Correct or empty that cell, or set the column's type: --type '{heading}=label'.",
            "type",
            [f"{heading}=label"],
        )
    return _without(gaps, values)


def _gaps(cells: list[str]) -> NDArray[np.bool_]:
    answers = ["none", "nil"]  # as labels, these say something
    if all(len(cell) == 2 and cell.isupper() for cell in cells if cell):
        answers.append("na")  # among two-letter codes it is Namibia or North America
    return missing(pa.array(cells)) & ~np.isin([cell[:5].lower() for cell in cells], answers)


def _without(gaps: NDArray[np.bool_], values: Values) -> Values:
    return [None if gap else value for value, gap in zip(values, gaps, strict=True)]
