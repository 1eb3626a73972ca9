"""Numbers as people write them: 1234.5, 1.234,5, 1 234,5 and 1.2345e3."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.domain.errors import OptionNeededError
from venuerec.loaders.reading.stream import Mask, TableStream, by_distinct, mask, matching, quoted

Mark = Literal[".", ","]
Numbers = NDArray[np.float64]
Scan = Callable[[], Iterable[pa.Array]]  # a pass over the whole column

_MISSING = pa.array(["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "nil", r"\n", "-", "?"])
FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0"], False
)
LABELS = FLAGS | {"-1": False, "-1.0": False}  # whether a row of training data happened
_SPACES = r" '’\x{a0}\x{202f}"
_MARKS: tuple[Mark, Mark] = ".", ","
# A mark that stands twice in one number separates thousands, so the other is the decimal mark.
_GROUPED: dict[Mark, str] = {".": r"[-+−]?\d{1,3}(,\d{3}){2,}", ",": r"[-+−]?\d{1,3}(\.\d{3}){2,}"}
_EITHER_WAY = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"


def missing(cells: pa.Array) -> Mask:
    """Empty, or one of the ways in which programs write "no value". Never asked of ids or names."""
    short = np.asarray(pc.binary_length(cells)) <= 4
    return mask(pc.is_in(pc.ascii_lower(cells), _MISSING)) if short.any() else short


def not_flags(cells: pa.Array, flags: dict[str, bool] = FLAGS) -> Mask:
    """The cells that hold something other than yes or no."""
    return ~mask(pc.is_in(pc.ascii_lower(cells), pa.array(flags))) & ~missing(cells)


def parse_numbers(cells: pa.Array, decimal: Mark) -> Numbers:
    """NaN where a cell is not a finite number."""
    try:
        plain = (
            cells if decimal == "." else pc.replace_substring(pc.replace_substring(cells, ".", "x"), ",", ".")
        )
        numbers = np.asarray(plain.cast(pa.float64()))
    except pa.ArrowInvalid:
        grouping = "," if decimal == "." else "."
        whole = rf"\d+|[1-9]\d{{0,2}}([{grouping}{_SPACES}]\d{{3}})+"
        valid = matching(cells, rf"[-+−]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")
        plain = pc.replace_substring_regex(pc.if_else(valid, cells, "nan"), f"[{grouping}{_SPACES}]", "")
        plain = pc.replace_substring(pc.replace_substring(plain, ",", "."), "−", "-")
        numbers = np.asarray(plain.cast(pa.float64()))
    return np.where(np.isfinite(numbers), numbers, np.nan)


class NumberColumn:
    """Parses a column block by block. Where 1.234 could be either number, the rest of the column decides."""

    def __init__(
        self, place: str, scan: Scan, usual: Mark, chosen: Mark | None, *, typed: bool = False
    ) -> None:
        self._place = place
        self._scan = scan
        self._usual = usual
        self._chosen = chosen
        self._typed = typed

    @classmethod
    def of(cls, table: TableStream, index: int, scan: Scan, chosen: Mark | None) -> Self:
        typed = table.has_numbers and index not in table.declared
        return cls(table.place(index), scan, table.decimal, chosen, typed=typed)

    def parse(self, cells: pa.Array) -> Numbers:
        return by_distinct(self._parse_distinct, cells)

    def _parse_distinct(self, cells: pa.Array) -> Numbers:
        if self._chosen:
            numbers = parse_numbers(cells, self._chosen)
            if not self._typed:
                return numbers
            # The choice is about text, and must not turn a stored 1.234 into 1234.
            return np.where(mask(pc.match_substring(cells, ",")), numbers, parse_numbers(cells, "."))
        with_point, with_comma = parse_numbers(cells, "."), parse_numbers(cells, ",")
        numbers = np.where(np.isnan(with_point), with_comma, with_point)
        if (either := matching(cells, _EITHER_WAY)).any():
            numbers[either] = (with_point if self._mark == "." else with_comma)[either]
        return numbers

    @cached_property
    def _mark(self) -> Mark:
        proven: set[Mark] = set()
        doubtful = None
        for cells in map(pc.unique, self._scan()):
            either = matching(cells, _EITHER_WAY)
            for mark in _MARKS:
                has_mark = mask(pc.match_substring(cells, mark))
                if (has_mark & ~either & ~np.isnan(parse_numbers(cells, mark))).any():
                    proven.add(mark)
                if mark != self._usual and (has_mark & either).any():
                    doubtful = doubtful or cells.filter(has_mark & either)[0].as_py()
            proven.update(mark for mark, grouped in _GROUPED.items() if matching(cells, grouped).any())
        if len(proven) == 1:
            return proven.pop()
        if doubtful is None:
            return self._usual
        raise OptionNeededError(
            f"{self._place}: {quoted(doubtful)} could have a decimal mark or a thousands separator.",
            "Name the decimal mark with --decimal . or --decimal ,",
            "decimal",
            _MARKS,
        )
