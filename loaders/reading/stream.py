"""What every format comes down to: headings, and blocks of trimmed text cells with their line numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import islice
from typing import Literal, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.limits import MAX_COLUMNS

BLOCK_CELLS = 2**20

Value = TypeVar("Value", bound=np.generic)
Mask = NDArray[np.bool_]
Row = tuple[int, list[str]]  # line number, cells
DeclaredType = Literal["text", "list"]


@dataclass(frozen=True)
class BrokenRow:
    """A line that could not be split into the table's columns."""

    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class Block:
    columns: list[pa.Array]  # of text; a missing value is ""
    lines: NDArray[np.int64]
    broken: Sequence[BrokenRow] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, keep: Mask) -> "Block":
        if keep.all():
            return self
        return Block([column.filter(keep) for column in self.columns], self.lines[keep], self.broken)


@dataclass(frozen=True)
class TableStream:
    name: str
    description: str  # how the file was read, such as "gzip, text in utf-8, separated by tabs"
    header: list[str]  # "1", "2", ... if the file has none
    blocks: Callable[[], Iterator[Block]]  # every call reads the file from its start
    has_header: bool = True
    decimal: Literal[".", ","] = "."  # the mark that is usual in this format
    has_numbers: bool = False  # as values of their own, which reach us as text with a decimal point
    declared: Mapping[int, DeclaredType] = field(default_factory=dict)  # by formats that have types
    sample: Sequence[list[str]] = ()  # the first rows of a table that has no header
    separator: str | None = None
    derived: int = 0  # so many of the last columns are not the file's own

    @cached_property
    def first_cells(self) -> list[pa.Array]:
        """The columns of the first block, to see what they hold."""
        first = next(self.blocks(), None)
        return first.columns if first else [pa.array([], pa.string())] * len(self.header)

    def place(self, column: int) -> str:
        return f"{self.name}, column {self.header[column]}"

    def scan(self, column: int) -> Iterator[pa.Array]:
        """A pass over one column, for the rare question that only the whole of it answers."""
        return (block.columns[column] for block in self.blocks())


def block_of_columns(
    columns: Iterable[pa.Array], lines: NDArray[np.int64], broken: Sequence[BrokenRow] = ()
) -> Block:
    """Trims the cells and leaves out empty rows."""
    block = Block([pc.utf8_trim_whitespace(column) for column in columns], lines, broken)
    if filled(block.columns[0]).all():
        return block
    return block.where(reduce(np.logical_or, map(filled, block.columns)))


def block_of_rows(rows: Iterable[Row | BrokenRow], width: int) -> Block:
    """Short rows are padded, as many programs leave out empty cells at the end."""
    lines, table, broken = [], [], []
    for row in rows:
        if isinstance(row, BrokenRow):
            broken.append(row)
            continue
        line, cells = row
        if len(cells) > width and "".join(cells[width:]).strip():
            broken.append(BrokenRow(line, f"has {len(cells)} fields, not {width}", ",".join(cells)))
        else:
            lines.append(line)
            table.append(cells if len(cells) == width else cells[:width] + [""] * (width - len(cells)))
    columns = zip(*table, strict=True) if table else [()] * width
    arrays = (pa.array(column, pa.string()) for column in columns)
    return block_of_columns(arrays, np.array(lines, np.int64), broken)


def blocks_of_rows(rows: Iterator[Row | BrokenRow], width: int) -> Iterator[Block]:
    while batch := list(islice(rows, BLOCK_CELLS // width)):
        yield block_of_rows(batch, width)


def check_width(name: str, width: int) -> None:
    if width == 0:
        raise InputError(f"{name} is empty.", "Check that it is the right file.")
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns.", f"A table may have up to {MAX_COLUMNS:,}.")


def mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.fill_null(False), dtype=bool)


def filled(cells: pa.Array) -> Mask:
    return np.asarray(pc.binary_length(cells)) > 0


def matching(cells: pa.Array, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def may_hold(cells: pa.Array, characters: bytes) -> bool:
    """False if no cell has any of them. Searching the column's bytes is far quicker than its cells."""
    text = bytes(cells.buffers()[2] or b"")
    return any(character in text for character in characters)


def by_distinct(parse: Callable[[pa.Array], NDArray[Value]], cells: pa.Array) -> NDArray[Value]:
    """Parses each distinct cell once."""
    encoded = cells.dictionary_encode()
    return parse(encoded.dictionary).take(np.asarray(encoded.indices))


def quoted(cell: str) -> str:
    """A cell as messages show it."""
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
