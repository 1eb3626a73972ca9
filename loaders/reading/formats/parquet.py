"""Parquet files. A row's line number is its position, from 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.header import distinct_headings
from venuerec.loaders.reading.sources import File
from venuerec.loaders.reading.stream import (
    BLOCK_CELLS,
    Block,
    DeclaredType,
    TableStream,
    block_of_columns,
    check_width,
)

SIGNATURE = b"PAR1"
_MOST_ENCODED_BYTES = 2**24  # a larger column is of distinct texts, which cost more encoded than plain


def open_parquet(file: File) -> TableStream:
    with _opened(file) as parquet:
        groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
        # Runs of one value take no room at all, so every row counts for a byte at least.
        file.check_unpacked_size(sum(max(group.total_byte_size, group.num_rows) for group in groups))
        schema = _flattened(parquet.schema_arrow.empty_table()).schema
        texts = [
            column.path
            for index, column in enumerate(parquet.schema)
            if column.physical_type == "BYTE_ARRAY"
            and all(group.column(index).total_uncompressed_size < _MOST_ENCODED_BYTES for group in groups)
        ]
    check_width(file.name, len(schema))
    declared = {index: kind for index, type_ in enumerate(schema.types) if (kind := _declared(type_))}
    blocks = partial(_blocks, file, texts, BLOCK_CELLS // len(schema))
    return TableStream(
        file.name, "Parquet", distinct_headings(schema.names), blocks, has_numbers=True, declared=declared
    )


@contextmanager
def _opened(file: File, encoded: list[str] | None = None) -> Iterator[pyarrow.parquet.ParquetFile]:
    try:
        with file.rewound() as stream:
            yield pyarrow.parquet.ParquetFile(
                stream, read_dictionary=encoded, buffer_size=2**20, pre_buffer=False
            )
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{file.name} cannot be read as Parquet ({error}).", "Export it again.") from None


def _blocks(file: File, texts: list[str], rows: int) -> Iterator[Block]:
    line = size = 1
    # Texts stay encoded until they are measured: one long text in every row takes no room in the file.
    with _opened(file, encoded=texts) as parquet:
        for batch in parquet.iter_batches(rows, use_threads=False):
            columns = [column.combine_chunks() for column in _flattened(pa.table(batch)).columns]
            size += sum(map(_decoded_size, columns))
            file.check_unpacked_size(size)
            yield block_of_columns(map(_as_text, columns), np.arange(line, line + len(batch)))
            line += len(batch)


def _decoded_size(values: pa.Array) -> int:
    if _is_list(values.type):
        return _decoded_size(values.flatten())
    if pa.types.is_dictionary(values.type):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py())
    return 0


def _flattened(table: pa.Table) -> pa.Table:
    """A list of objects, such as a place's addresses, stands for its first."""
    for index, column in enumerate(table.columns):
        if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type):
            lists = column.combine_chunks()
            starts = pc.if_else(pc.greater(lists.value_lengths(), 0), lists.offsets[:-1], None)
            table = table.set_column(index, table.column_names[index], lists.values.take(starts))
    return _flattened(table.flatten()) if any(map(pa.types.is_struct, table.schema.types)) else table


def _is_list(type_: pa.DataType) -> bool:
    return isinstance(type_, pa.ListType | pa.LargeListType) and not pa.types.is_nested(type_.value_type)


def _declared(type_: pa.DataType) -> DeclaredType | None:
    if _is_list(type_):
        return "list"
    return "text" if type_ in (pa.string(), pa.large_string()) else None


def _as_text(values: pa.Array) -> pa.Array:
    type_ = values.type
    if pa.types.is_dictionary(type_):
        return _as_text(values.dictionary_decode())
    if _is_list(type_):
        items = pc.replace_substring(_as_text(values.values), "|", r"\|")
        items = pc.replace_substring_regex(items, r"\\$", r"\\ ")  # as `join_list` does
        cells = pc.binary_join(type(values).from_arrays(values.offsets, items), "|")
        return pc.replace_substring_regex(cells, r"^(\[.*\])$", r"\1|")
    if isinstance(type_, pa.UuidType):
        return pa.array([str(value or "") for value in values.to_pylist()], pa.string())
    if pa.types.is_timestamp(type_) and type_.tz:
        values = values.cast(pa.timestamp(type_.unit, "UTC"))
    if type_ in (pa.binary(), pa.large_binary()) and pc.any(pc.starts_with(values, "\1")).as_py():
        return pa.array(map(_opaque, values.to_pylist()), pa.string())  # a geometry may pass for UTF-8
    try:
        text = values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # raw bytes, geometries, maps
        text = pa.array([_opaque(value) for value in values.to_pylist()], pa.string())
    if pa.types.is_floating(type_):
        # A column of integer ids turns into floats as soon as it has a gap.
        numbers = values.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**53))
        digits = pc.if_else(whole, numbers, 0.0).cast(pa.int64()).cast(pa.string())
        text = pc.if_else(pc.is_nan(numbers), "", pc.if_else(whole, digits, text))
    return text.fill_null("")


def _opaque(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value or "")
