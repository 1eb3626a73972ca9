"""Files with no header: telling that they have none, and the well-known layouts."""

import re
from collections.abc import Sequence

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.header import first_full_row, is_title
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.roles import Role, is_known_heading, plain

LAYOUTS: dict[str, list[Role | None]] = {
    "tsmc": [
        Role.USER, Role.VENUE, Role.CATEGORY_ID, Role.CATEGORY, Role.LATITUDE, Role.LONGITUDE, None, Role.TIME
    ],
    "snap": [Role.USER, Role.TIME, Role.LATITUDE, Role.LONGITUDE, Role.VENUE],
    "mahout": [Role.USER, Role.VENUE, Role.COUNT, Role.TIME],
    "log": [Role.USER, Role.VENUE, Role.TIME],
    "lightgcn": [Role.USER, Role.VENUE],
}  # fmt: skip

_MOST_METADATA_ROWS = 8  # below more than this, "guest,shop" is data
_NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_DEGREES = r"[-+−]?\d{1,3}[.,]\d+([eE][-+]?\d+)?|0|"
_WRITTEN_TIME = r".*\d:\d\d.*|\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}"
_TIME = rf"{_WRITTEN_TIME}|\d{{9,19}}(\.\d+)?"
_ID = rf"(?!(?:{_WRITTEN_TIME}|-?\d+[.,]\d+)$).+"
_SHAPES = [
    ("tsmc", [_ID, _ID, ".*", ".*", _DEGREES, _DEGREES, r"[-+]?\d+", _TIME]),
    ("snap", [_ID, _TIME, _DEGREES, _DEGREES, _ID]),
    ("log", [_ID, _ID, _TIME]),
    ("log", [_ID, _ID, _WRITTEN_TIME, r"[-+]?\d+"]),  # the last is an offset from UTC
    ("mahout", [_ID, _ID]),
    ("mahout", [_ID, _ID, f"{_NUMBER}|"]),
    ("mahout", [_ID, _ID, f"{_NUMBER}|", rf"{_TIME}|\d*"]),
]


def recognise_layout(sample: Sequence[list[str]], width: int) -> str | None:
    """The first layout that half of the rows fit, since some may be bad."""
    rows = [row for row in sample if len(row) == width]

    def fits(shape: list[str]) -> bool:
        if len(rows) * 2 < len(sample) or len(shape) > width or any(any(row[len(shape) :]) for row in rows):
            return False
        return all(
            sum(bool(re.fullmatch(pattern, row[index][:100])) for row in rows) * 2 >= len(rows)
            for index, pattern in enumerate(shape)
        )

    return next((name for name, shape in _SHAPES if fits(shape)), None)


def find_header(name: str, options: ReadOptions, rows: Sequence[list[str]]) -> int | None:
    """Which of a file's first rows is its header, if any."""
    if options.header is False:
        return None
    chosen = {plain(heading) for heading in options.columns.values() if not heading.isdecimal()}
    known = [sum(is_known_heading(cell) or plain(cell) in chosen for cell in row) for row in rows]
    best = known.index(max(known))
    full_rows_above = sum(len(row) == len(rows[best]) and all(row) for row in rows[:best])
    if known[best] >= 2 and full_rows_above <= _MOST_METADATA_ROWS:
        return best
    index = first_full_row(rows)
    first = rows[index]
    if options.header:
        return index
    if any(re.fullmatch(rf"[\d ]+|{_NUMBER}|{_TIME}", cell[:100]) for cell in first):
        return None
    if known[index]:
        return index
    below = [row for row in rows[index + 1 :] if len(row) == len(first) and not is_title(row)]
    columns = list(zip(first, zip(*below, strict=True), strict=False))
    if any(cell in cells for cell, cells in columns):
        return None
    if any(all(re.fullmatch(_NUMBER, cell[:100]) for cell in cells) for _, cells in columns):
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
