"""The ways of spreadsheets: how text is written into a cell and read back, and how sums are labelled."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

TOTALS_LABEL = r"(?i:(grand )?(totals?|sum):?)"  # what people write beside the sums under a table
FOOTER = f"{TOTALS_LABEL}|```"

# Text that already has apostrophes before such a character gains one too, so that the escape can be undone.
_FORMULA = r"('*[=+\-@\t\r])"


def escape_formulas(cells: pa.Array) -> pa.Array:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return pc.replace_substring_regex(cells, f"^{_FORMULA}", r"'\1", max_replacements=1)


def unescape_formulas(cells: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'{_FORMULA}", r"\1", max_replacements=1)


def enclose(cells: pa.Array) -> pa.Array:
    """Quotes the cells that hold a quote, a line end or any usual separator."""
    enclosed = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, '[",;\t\r\n]'), enclosed, cells)


def join_list(items: Iterable[str]) -> str:
    """Several categories or tags in one cell. A bar within an item is written `\\|`."""
    # A space, which reading strips, keeps an item's last backslash from escaping the next bar.
    cell = "|".join(item.replace("|", r"\|") + " " * item.endswith("\\") for item in items)
    return cell + "|" * (cell[:1] + cell[-1:] == "[]")  # or it could pass for a list in JSON


def split_list(cell: str) -> list[str]:
    return [item.replace(r"\|", "|") for item in re.split(r"(?<!\\)\|", cell)]
