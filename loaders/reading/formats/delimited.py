"""CSV and its relatives.

Arrow parses each piece in which every line is one whole row. Any other piece goes through the `csv` module,
which can say on what line a row began and carry on after a broken one.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from venuerec.loaders.reading.header import HEAD_ROWS, HeaderFinder, Start, find_start, is_comment, usual
from venuerec.loaders.reading.limits import MAX_LINE_LENGTH
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.stream import (
    BLOCK_CELLS,
    Block,
    BrokenRow,
    Row,
    TableStream,
    block_of_columns,
    block_of_rows,
)
from venuerec.loaders.reading.text import PIECE_LENGTH, UNIT_SEPARATOR, TextFile, TextReader, lines_of
from venuerec.loaders.spreadsheet import unescape_formulas

# A comma comes after the others because it may be a decimal mark.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "bars",
    "::": "double colons",
    " ": "spaces",
}

_HEAD_LINES = 10_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH + 1))


def open_delimited(text: TextFile, options: ReadOptions, find_header: HeaderFinder) -> TableStream:
    separator = options.separator or _find_separator(text)
    start = find_start(text.file.name, _head(text, separator), find_header)
    description = f"text in {text.encoding}, separated by {SEPARATORS.get(separator, repr(separator))}"
    return TableStream(
        text.file.name,
        ", ".join([description, *start.remarks]),
        unescape_formulas(pa.array(start.header)).to_pylist(),
        partial(_blocks, *_one_character(text, separator), start),
        start.has_header,
        decimal="," if separator == ";" else ".",
        sample=start.sample,
        separator=separator,
    )


def _one_character(text: TextFile, separator: str) -> tuple[TextFile, str]:
    return (replace(text, double_colons=True), UNIT_SEPARATOR) if separator == "::" else (text, separator)


def _find_separator(text: TextFile) -> str:
    """The one that splits most lines into the same number of fields."""
    with text.open() as reader:
        if hint := re.fullmatch(r'"?sep=([\t !#-~])"?\s*', reader.piece()):  # as written for Excel
            return hint[1]

    def fit(separator: str) -> float:
        widths = [len(cells) for _, cells in _head(text, separator) if not is_comment(cells)]
        width = usual([width for width in widths if width > 1])
        return widths.count(width) / len(widths) if width else 0

    fits = {}
    for separator in (each for each in SEPARATORS if each != " "):
        fits[separator] = fit(separator)
        if fits[separator] == 1:
            break
    best = max(fits, key=fits.__getitem__)
    # Spaces stand in titles and names too, so they are the last resort.
    return " " if fits[best] < 0.2 and fit(" ") > 0.5 else best


def _head(text: TextFile, separator: str) -> list[Row]:
    text, separator = _one_character(text, separator)
    with text.open() as reader:
        rows = (
            row
            for piece in islice(iter(reader.piece, ""), _HEAD_LINES)
            for row in _rows(piece, reader.next_line - 1, reader, separator)
            if not isinstance(row, BrokenRow) and "".join(row[1]).strip()
        )
        return list(islice(rows, HEAD_ROWS))


def _blocks(text: TextFile, separator: str, start: Start) -> Iterator[Block]:
    width = len(start.header)
    previous: list[Block] = []
    with text.open() as reader, ThreadPoolExecutor(1) as pool:
        while reader.next_line < start.first_line and reader.piece():
            pass
        # Every character could end a line, and so make a row.
        for line, piece in reader.pieces(min(PIECE_LENGTH, 8 * BLOCK_CELLS // width)):
            parsing = pool.submit(
                _parse_with_arrow, piece, np.arange(line, reader.next_line), separator, start
            )
            yield from previous  # the caller checks one block while Arrow parses the next
            if (block := parsing.result()) is None:
                rows = _rows(piece, line, reader, separator)
                block = block_of_rows((row for row in rows if not _is_remark(row, start)), width)
            previous = [replace(block, columns=list(map(unescape_formulas, block.columns)))]
    yield from previous


def _is_remark(row: Row | BrokenRow, start: Start) -> bool:
    """Under a header, a full row that starts with # is data."""
    if isinstance(row, BrokenRow):
        return False
    cells = row[1]
    return is_comment(cells) and (not start.has_header or len(cells) == 1)


def _is_regular(piece: str, separator: str, start: Start) -> bool:
    """Arrow knows nothing of comments, runs of spaces, or a quote that follows a space."""
    if separator == " " or (not start.has_header and "#" in piece and re.search(r"[\r\n] *#", f"\n{piece}")):
        return False
    # Looking for one character is many times faster than for two.
    return not (
        '"' in piece and ' "' in piece and re.search(rf'[{re.escape(separator)}\r\n] +"', f"\n{piece}")
    )


def _parse_with_arrow(piece: str, lines: np.ndarray, separator: str, start: Start) -> Block | None:
    """None unless every line is one whole row."""
    if not _is_regular(piece, separator, start):
        return None
    width = len(start.header)
    if '"' in piece:
        # A quote left open on the last line would swallow this extra one.
        piece += "\n" * (piece[-1] not in "\r\n") + separator * (width - 1) + "\n"
        lines = np.append(lines, 0)
    names = [str(position) for position in range(width)]
    data = piece.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != len(lines):
        return None
    return block_of_columns((column.combine_chunks() for column in table.columns), lines)


def _rows(piece: str, line: int, reader: TextReader, separator: str) -> Iterator[Row | BrokenRow]:
    """The rows that begin in the piece. The last may take further lines from the reader."""
    waiting = deque(lines_of(piece))
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    searched_until = 0  # the line on which the last search for a closing quote failed

    def feed(taken: list[str]) -> Iterator[str]:
        length = 0
        while length <= MAX_LINE_LENGTH and (text := waiting.popleft() if waiting else reader.piece()):
            taken.append(text)
            length += len(text)
            yield text

    while waiting:
        if '"' in waiting[0] and line >= searched_until:
            taken: list[str] = []
            try:
                yield line, next(parse(feed(taken), strict=True))
                line += len(taken)
                continue
            except csv.Error:
                # A stray quote costs its own line at most, not those that it would swallow.
                waiting.extendleft(reversed(taken))
                searched_until = line + len(taken) - 1
        yield _row_of_one_line(line, waiting.popleft().rstrip("\r\n"), separator)
        line += 1


def _row_of_one_line(line: int, text: str, separator: str) -> Row | BrokenRow:
    if '"' not in text:
        return line, (text.split() or [""]) if separator == " " else text.split(separator)
    cells = next(csv.reader([text + "\n"], delimiter=separator, skipinitialspace=True))
    if cells[-1].endswith("\n"):
        return BrokenRow(line, "has a quotation mark that is never closed", text)
    return line, cells
