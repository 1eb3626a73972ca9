"""What a column of text holds: booleans, numbers, sets of tags or labels."""

import ast
import re
import warnings

import numpy as np
import pyarrow as pa

from cypher.values import Attribute
from loaders.reading.numbers import NumberColumn, missing
from loaders.reading.stream import DeclaredType, matching
from loaders.spreadsheet import split_list

_BOOLEANS = {"true": True, "false": False}
# Under other headings a comma is more likely part of an address or a sentence.
_PLURAL_HEADING = re.compile(r"(tags|categories|types|labels|ids|keywords|cuisines|amenities|genres)$", re.I)
# Postcodes, phone numbers and long serial numbers only look like numbers.
_CODE = r"0\d.*|\+\d{7,}|\d{16,}"


def typed_values(
    heading: str, cells: pa.Array, declared: DeclaredType | None, number_column: NumberColumn
) -> list[Attribute | None]:
    """One type for the whole column, with None where a cell is empty."""
    texts: list[str] = cells.to_pylist()
    if declared == "list":
        return [split_tags(text) or None for text in texts]
    gaps = missing(cells)
    if declared is None and not gaps.all():
        if all(gap or text.lower() in _BOOLEANS for text, gap in zip(texts, gaps, strict=True)):
            return [_BOOLEANS.get(text.lower()) for text in texts]
        if (gaps | matching(cells, r"[-+−]?[\d.,][\d.,eE+\- '’\x{a0}\x{202f}]*")).all():
            numbers = number_column.parse(cells)
            if (gaps | ~np.isnan(numbers)).all() and not matching(cells, _CODE).any():
                whole = all(gaps | (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**53))
                kind = int if whole else float
                return [None if gap else kind(number) for number, gap in zip(numbers, gaps, strict=True)]
    if _PLURAL_HEADING.search(heading) or (declared is None and _holds_lists(texts)):
        return [split_tags(text, heading) or None for text in texts]
    return [(text if declared else text.replace(r"\|", "|")) or None for text in texts]


def split_tags(cell: str, heading: str = "") -> list[str]:
    """Splits `a|b` and `["a", "b"]`, and under a plural heading such as "tags" also `a, b` and `a;b`."""
    items = _literal_list(cell) or split_list(cell)
    if items == [cell] and _PLURAL_HEADING.search(heading):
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
            return [str(item) for item in ast.literal_eval(cell)]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
