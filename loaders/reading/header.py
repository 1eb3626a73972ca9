"""Where a table starts, under any titles and comments, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.publishers import NUMBER, TIME
from venuerec.loaders.reading.roles import is_known_heading, plain
from venuerec.loaders.reading.stream import Row, check_width
from venuerec.loaders.reading.text import count_line_ends

HEAD_ROWS = 100
_MOST_METADATA_ROWS = 8  # below more than this, "guest,shop" is data

# Given the first rows of a table, says which is the header, or None if there is none.
HeaderFinder = Callable[[Sequence[list[str]]], int | None]


@dataclass(frozen=True)
class Start:
    header: list[str]
    has_header: bool
    first_line: int  # of the data
    sample: list[list[str]]
    lines_above: int

    @property
    def remarks(self) -> list[str]:
        return [f"title lines passed over: {self.lines_above}"] if self.lines_above else []


def find_start(name: str, head: Sequence[Row], find_header: HeaderFinder) -> Start:
    """`head` is the file's first rows that are not empty."""
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    check_width(name, 0 if all(map(_is_remark, rows)) else max(map(len, rows)))
    index = find_header(rows)
    if index is not None:
        return Start(distinct_headings(rows[index]), True, _line_after(head, index), [], index)
    index = next((i for i, cells in enumerate(rows) if not is_title(cells)), 0)
    sample = [cells for cells in rows[index:] if not is_comment(cells)]
    header = [str(position + 1) for position in range(usual([len(cells) for cells in sample]))]
    check_width(name, len(header))
    return Start(header, False, _line_after(head, index - 1) if index else 1, sample, index)


def find_header(name: str, options: ReadOptions, rows: Sequence[list[str]]) -> int | None:
    """Which of a file's first rows is its header, if any."""
    if options.header is False:
        return None
    chosen = {plain(heading) for heading in options.columns.values() if not heading.isdecimal()}
    known = [
        sum(is_known_heading(cell) or bool(chosen and plain(cell) in chosen) for cell in row) for row in rows
    ]
    best = known.index(max(known))
    full_rows_above = sum(len(row) == len(rows[best]) and all(row) for row in rows[:best])
    if known[best] >= 2 and full_rows_above <= _MOST_METADATA_ROWS:
        return best
    index = first_full_row(rows)
    first = rows[index]
    if options.header:
        return index
    if any(re.fullmatch(rf"[\d ]+|{NUMBER}|{TIME}", cell[:100]) for cell in first):
        return None
    if known[index]:
        return index
    below = [row for row in rows[index + 1 :] if len(row) == len(first) and not is_title(row)]
    columns = list(zip(first, zip(*below, strict=True), strict=False))
    if any(cell in cells for cell, cells in columns):
        return None
    if any(all(re.fullmatch(NUMBER, cell[:100]) for cell in cells) for _, cells in columns):
        return index
    if any(map(_has_digit, first)) or options.layout:
        return None
    if any(all(map(_has_digit, cells)) for _, cells in columns):
        return index
    raise InputError(
        f"{name}: the first row ({', '.join(first)[:100]}) could be a header or data.",
        "Give --no-header, or name the columns, as in --columns user=HEADING,venue=HEADING.",
    )


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_remark(cells: list[str]) -> bool:
    return len(cells) == 1 and is_comment(cells)


def _line_after(head: Sequence[Row], index: int) -> int:
    line, cells = head[index]
    after = line + 1 + sum(map(count_line_ends, cells))
    # In a spreadsheet, a break within a cell starts no new line.
    return min(after, head[index + 1][0]) if index + 1 < len(head) else after


def first_full_row(rows: Sequence[list[str]]) -> int:
    """The first row that is about as wide as the table, which a title or a line of metadata is not."""
    width = usual([len(cells) for cells in rows if not is_comment(cells)])
    counts = [sum(map(bool, cells)) for cells in rows]
    enough = max(counts) if max(counts) <= 2 else max(2, min(width, max(counts)) // 2 + 1)
    full = (i for i, cells in enumerate(rows) if counts[i] >= enough and len(cells) >= width - 1)
    return next((i for i in full if not rows[i][0].startswith("# ")), 0)


def usual(values: Sequence[int]) -> int:
    """The most frequent value, and the larger of two as frequent."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


def is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith("#")


def is_title(cells: list[str]) -> bool:
    """A line of words. One that looks like an id is a row that has lost its other cells."""
    is_prose = re.search(r"[^\W\d] | [^\W\d]", cells[0]) or not re.search(r"\d", cells[0])
    return is_comment(cells) or (not any(cells[1:]) and bool(is_prose))


def distinct_headings(headings: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for position, heading in enumerate(headings, 1):
        name = heading or f"column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
