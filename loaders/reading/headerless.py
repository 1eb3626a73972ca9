"""Files with no header: telling that they have none, and the well-known layouts."""

import re
from collections.abc import Sequence

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.header import first_full_row, is_title
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.publishers import NUMBER, PUBLISHERS, TIME, UNKNOWN, Publisher
from venuerec.loaders.reading.roles import Kind, is_known_heading, plain
from venuerec.loaders.reading.stream import TableStream

_MOST_METADATA_ROWS = 8  # below more than this, "guest,shop" is data


def recognise_layout(table: TableStream, kind: Kind | None) -> Publisher:
    """The first layout that half of the rows fit, since some may be bad."""
    width = len(table.header)
    rows = [row for row in table.sample if len(row) == width]

    def fits(shape: Sequence[str]) -> bool:
        if len(shape) > width or any(any(row[len(shape) :]) for row in rows):
            return False
        return len(rows) * 2 >= len(table.sample) and all(
            sum(bool(re.fullmatch(pattern, row[index][:100])) for row in rows) * 2 >= len(rows)
            for index, pattern in enumerate(shape)
        )

    for layout in PUBLISHERS:
        # Only a separator of its own tells a list from check-ins.
        expected = layout.kind is (kind or Kind.ACTIVITY) or (layout.separator and not kind)
        marked = layout.separator in (None, table.separator) and re.search(layout.file_name, table.name)
        if expected and marked and any(map(fits, layout.shapes)):
            return layout
    return UNKNOWN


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
