"""What a column of text holds: booleans, numbers, sets of tags or labels."""

import ast
import csv
import re
import warnings

import numpy as np
import pyarrow as pa

from venuerec.domain.values import Attribute
from venuerec.loaders.reading.numbers import NumberColumn, missing
from venuerec.loaders.reading.stream import DeclaredType, Mask, matching
from venuerec.loaders.spreadsheet import split_list

_BOOLEANS = {"true": True, "false": False}
# Under other headings a comma is more likely part of an address or a sentence.
_PLURAL_HEADING = re.compile(
    r"(tags|categories|types|labels|[\W_]ids|keywords|cuisines|amenities|genres)$", re.I
)
# A venue may have several of these, apart by semicolons or in a row each.
SEVERAL = re.compile(r"(tag|type|label|keyword|cuisine|amenity|genre|feature|sport|payment)s?$", re.I)
_NUMBER = r"[-+−]?[\d.,][\d.,eE+\- '’\x{a0}\x{202f}]*"
# Postcodes, phone numbers and long serial numbers only look like numbers.
_CODE = r"0\d.*|\+\d{7,}|\d{16,}"


def typed_values(
    heading: str, cells: pa.Array, declared: DeclaredType | None, number_column: NumberColumn
) -> list[Attribute | None]:
    """One type for the whole column, with None where a cell is empty."""
    texts: list[str] = cells.to_pylist()
    gaps = missing(cells)
    if declared is None and not gaps.all():
        if all(gap or text.lower() in _BOOLEANS for text, gap in zip(texts, gaps, strict=True)):
            return [_BOOLEANS.get(text.lower()) for text in texts]
        if (numbers := _numbers(cells, gaps, number_column)) is not None:
            return numbers
    has_lists = declared == "list" or any("|" in text for text in texts)
    if SEVERAL.search(heading) and not has_lists and matching(cells, r".*\w;\w.*").any():
        return [split_tags(text.replace(";", "|")) or None for text in texts]
    if declared == "list" or _PLURAL_HEADING.search(heading) or (declared is None and _holds_lists(texts)):
        return [tags or None for tags in split_column(heading, texts, declared)]
    return [(text if declared else text.replace(r"\|", "|")) or None for text in texts]


def type_name(values: list[Attribute | None]) -> str:
    names = {bool: "boolean", int: "number", float: "number", list: "tags", str: "label"}
    return next((names[type(value)] for value in values if value is not None), "empty")


def _numbers(cells: pa.Array, gaps: Mask, number_column: NumberColumn) -> list[Attribute | None] | None:
    if not (gaps | matching(cells, _NUMBER)).all() or matching(cells, _CODE).any():
        return None
    numbers = number_column.parse(cells)
    stated = numbers[~gaps]
    if np.isnan(stated).any():
        return None
    kind = int if ((stated == np.floor(stated)) & (np.abs(stated) < 2**53)).all() else float
    return [None if gap else kind(number) for number, gap in zip(numbers, gaps, strict=True)]


def split_column(heading: str, cells: list[str], declared: DeclaredType | None) -> list[list[str]]:
    """Where a column has lists of its own, or bars between items, a comma is part of an item."""
    by_bars = declared == "list" or any("|" in cell for cell in cells)
    return [split_tags(cell, "" if by_bars else heading) for cell in cells]


def split_tags(cell: str, heading: str = "") -> list[str]:
    """Splits `a|b` and `["a", "b"]`, and under a plural heading such as "tags" also `a, b` and `a;b`."""
    items = _literal_list(cell) or split_list(cell)
    if items == [cell] and _PLURAL_HEADING.search(heading):
        if cell.startswith("[") and cell.endswith("]"):  # DuckDB quotes only the items that need it
            items = next(
                csv.reader(
                    [" ".join(cell[1:-1].split())], quotechar="'", escapechar="\\", skipinitialspace=True
                )
            )
        else:
            items = re.split(";" if ";" in cell else ",", cell)
    return list(dict.fromkeys(filter(None, map(str.strip, items))))


def _holds_lists(cells: list[str]) -> bool:
    """A bar between spaces, in a few cells only, is punctuation: "Pier 17 | East River"."""
    lists = [cell for cell in cells if ("|" in cell and len(split_list(cell)) > 1) or _literal_list(cell)]
    return len(lists) * 10 > sum(map(bool, cells)) or any(" |" not in cell for cell in lists)


def _literal_list(cell: str) -> list[str] | None:
    if cell == "[]":
        return [""]
    if not re.fullmatch(r"""\[\s*["'].*["']\s*\]""", cell):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            # NumPy writes no commas between the items.
            return [
                str(item) for item in ast.literal_eval(re.sub(r"""(?<=[^,\s[]['"])\s+(?=['"])""", ",", cell))
            ]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
