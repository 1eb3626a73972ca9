"""Where a table starts, under any titles and comments, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from venuerec.loaders.reading.stream import Row, check_width
from venuerec.loaders.reading.text import count_line_ends

HEAD_ROWS = 100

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
