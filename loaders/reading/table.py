"""Any supported file as a table of text cells."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from venuerec.domain.errors import InputError
from venuerec.domain.values import Attribute
from venuerec.loaders.reading.attributes import typed_values
from venuerec.loaders.reading.formats import parquet, workbook
from venuerec.loaders.reading.formats.delimited import open_delimited
from venuerec.loaders.reading.formats.json import open_json
from venuerec.loaders.reading.formats.lightgcn import open_lightgcn
from venuerec.loaders.reading.header import HeaderFinder, first_full_row
from venuerec.loaders.reading.numbers import NumberColumn
from venuerec.loaders.reading.options import DEFAULTS, ReadOptions
from venuerec.loaders.reading.sources import File, Source, Upload, files_in
from venuerec.loaders.reading.stream import Block, TableStream
from venuerec.loaders.reading.text import as_text

__all__ = ["Source", "Table", "Upload", "open_table", "read_table"]


@dataclass(frozen=True)
class Table:
    """A whole table in memory. Headings are distinct, cells are trimmed, and a missing cell is ""."""

    name: str
    description: str
    header: list[str]
    lines: NDArray[np.int64]
    _columns: list[pa.Array]
    _stream: TableStream
    _options: ReadOptions

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, heading: str) -> list[str]:
        return list(self._columns[self.header.index(heading)].to_pylist())

    def values(self, heading: str) -> list[Attribute | None]:
        """The column as booleans, numbers, lists of tags or labels, whichever fits all of it."""
        index = self.header.index(heading)
        cells = self._columns[index]
        numbers = NumberColumn.of(self._stream, index, lambda: [cells], self._options.decimal)
        return typed_values(heading, cells, self._stream.declared.get(index), numbers)


def read_table(source: Source, options: ReadOptions = DEFAULTS, *, max_rows: int | None = None) -> Table:
    """Reads a path, "-" or an upload. The first full row is the header, unless the options say otherwise."""
    with closing(files_in(source)) as files:
        file = next(files)
        stream = open_table(
            file, options, lambda rows: None if options.header is False else first_full_row(rows)
        )
        blocks = _whole(stream, max_rows)
        if other := next(files, None):
            raise InputError(f"The archive holds both {file.name} and {other.name}.", "Give one table.")
    columns = [pa.concat_arrays(parts) for parts in zip(*(block.columns for block in blocks), strict=True)]
    lines = np.concatenate([block.lines for block in blocks])
    return Table(stream.name, stream.description, stream.header, lines, columns, stream, options)


def open_table(file: File, options: ReadOptions, find_header: HeaderFinder) -> TableStream:
    """The content decides the format, since names mislead and standard input has none."""
    start = file.start(4)
    if start == parquet.SIGNATURE:
        stream = parquet.open_parquet(file)
    elif start in workbook.SIGNATURES:
        stream = workbook.open_workbook(file, options.sheet, find_header)
    else:
        text = as_text(file, options.encoding)
        if options.layout == "lightgcn":
            stream = open_lightgcn(text)
        else:
            stream = open_json(text) or open_delimited(text, options, find_header)
    return replace(stream, description=", ".join([*file.packing, stream.description]))


def _whole(stream: TableStream, max_rows: int | None) -> Sequence[Block]:
    blocks, rows = [], 0
    for block in stream.blocks():
        for row in block.broken:
            raise InputError(f"{stream.name}, line {row.line}: the row {row.reason}.", "Correct that line.")
        blocks.append(block)
        rows += len(block)
        if max_rows is not None and rows > max_rows:
            raise InputError(f"{stream.name} has more than {max_rows:,} rows.", "Give a part of it.")
    if rows == 0:
        raise InputError(f"{stream.name} has a header but no rows.", "Check that it is the right file.")
    return blocks
