"""Writes rows as a table, a block at a time, in any of the export formats."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from more_itertools import chunked

from venuerec.domain.errors import InputError
from venuerec.loaders.atomic import replacing
from venuerec.loaders.geojson import as_feature
from venuerec.loaders.spreadsheet import enclose, escape_formulas, join_list

Format = Literal["csv", "semicolon", "mahout", "parquet", "geojson"]
Blocks = Iterable[pa.RecordBatch]

TIME = pa.timestamp("us", "UTC")
TEXTS = pa.list_(pa.string())
BLOCK_CELLS = 250_000

_BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".parquet": "parquet", ".geojson": "geojson"}


def choose_format(output: Path | None, chosen: Format | None, allowed: Sequence[Format]) -> Format:
    """The one asked for, or else the one that the file's suffix names. Standard output takes CSV."""
    suffixes = {suffix: format_ for suffix, format_ in _BY_SUFFIX.items() if format_ in allowed}
    format_ = chosen or (suffixes.get(output.suffix.lower()) if output else "csv")
    if format_ is None:
        raise InputError(
            f"{output} does not name a format of this table.", f"End it in {' or '.join(suffixes)}."
        )
    if format_ not in allowed:
        raise InputError(f"This table has no {format_} form.", f"Choose from {', '.join(allowed)}.")
    if format_ == "parquet" and output is None:
        raise InputError("Parquet needs a file.", "Name one.")
    return format_


def write_table(
    schema: pa.Schema, rows: Iterable[Sequence[Any]], output: Path | None, format_: Format | None = None
) -> int:
    """Returns the number of rows. With no format, the suffix chooses between CSV and Parquet.

    A file appears only once it is complete. With no file, the table goes to standard output.
    """
    write = _WRITERS[format_ or choose_format(output, None, ["csv", "parquet"])]
    written = 0

    def blocks() -> Iterator[pa.RecordBatch]:
        nonlocal written
        for block in chunked(rows, max(BLOCK_CELLS // len(schema), 1)):
            written += len(block)
            yield pa.record_batch(list(zip(*block, strict=True)), schema=schema)

    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        write(stream, schema, blocks())
        stream.flush()
    return written


def _write_csv(
    stream: BinaryIO, schema: pa.Schema, blocks: Blocks, separator: str = ",", decimal: str = "."
) -> None:
    _write_lines(stream, [_cells(pa.array([name])) for name in schema.names], separator)
    for block in blocks:
        _write_lines(stream, map(partial(_cells, decimal=decimal), block.columns), separator)


def _write_semicolons(stream: BinaryIO, schema: pa.Schema, blocks: Blocks) -> None:
    stream.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    _write_csv(stream, schema, blocks, ";", ",")


def _write_mahout(stream: BinaryIO, _: pa.Schema, blocks: Blocks) -> None:
    for block in blocks:
        if comments := block[0].filter(pc.starts_with(block[0], "#")):
            raise InputError(
                f"In Mahout's format, the rows of {comments[0].as_py()!r} would be comments.",
                "Choose another format.",
            )
        # Mahout's ids are integers, and hashed ones are often negative.
        cells = (pc.replace_substring_regex(_cells(column), r"^'(-\d+)$", r"\1") for column in block.columns)
        _write_lines(stream, cells, ",")


def _write_lines(stream: BinaryIO, columns: Iterable[pa.Array], separator: str) -> None:
    lines = pc.binary_join_element_wise(*columns, separator, null_handling="replace")
    stream.write("\n".join([*lines.to_pylist(), ""]).encode())


def _cells(values: pa.Array, decimal: str = ".") -> pa.Array:
    if values.type == TEXTS:
        return _cells(pa.array([join_list(items or ()) for items in values.to_pylist()], pa.string()))
    if values.type == pa.string():
        return enclose(escape_formulas(values))
    if values.type == TIME:
        text = pc.replace_substring(values.cast(pa.timestamp("us")).cast(pa.string()), " ", "T")
        return pc.binary_join_element_wise(pc.replace_substring(text, ".000000", ""), "Z", "")
    return pc.replace_substring(values.cast(pa.string()), ".", decimal)


def _write_parquet(stream: BinaryIO, schema: pa.Schema, blocks: Blocks) -> None:
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for block in blocks:
            writer.write_batch(block)


def _write_geojson(stream: BinaryIO, _: pa.Schema, blocks: Blocks) -> None:
    stream.write(b'{"type":"FeatureCollection","features":[')
    for position, venue in enumerate(venue for block in blocks for venue in block.to_pylist()):
        stream.write((b",\n" if position else b"\n") + orjson.dumps(as_feature(venue)))
    stream.write(b"\n]}\n")


_WRITERS: dict[Format, Callable[[BinaryIO, pa.Schema, Blocks], None]] = {
    "csv": _write_csv,
    "semicolon": _write_semicolons,
    "mahout": _write_mahout,
    "parquet": _write_parquet,
    "geojson": _write_geojson,
}
