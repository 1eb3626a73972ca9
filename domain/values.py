"""Limits and conventions of stored values, shared by files and routes."""

import re
import time
from datetime import UTC, datetime, timedelta

MAX_ID_LENGTH = 512  # characters; at four bytes each, well inside Neo4j's limit on index keys
MAX_TEXT_LENGTH = 10_000
ROUNDED_ID = r"\d\.\d+[eE]\+(1[1-9]|[2-9]\d)"  # Excel saves a number of 12 digits or more as 1.23457E+11
NULL_TEXT = r"\N"  # how databases export "no value"
NO_ID = ("", "NULL", NULL_TEXT)  # taken as ids, they would make all of a pair's check-ins one
FIRST_YEAR = 1000
COMPACT_DATE = (
    r"(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)"  # a date, though it looks like a number
)
# A number of seconds since 1970 is below the first; then come milliseconds, microseconds and nanoseconds.
EPOCH_LIMITS = (1e11, 1e14, 1e17)
EPOCH_UNITS = (1e6, 1e3, 1, 1e-3)  # in microseconds
DAY = 86_400 * 1_000_000

# Times are microseconds since 1970 UTC. A stored list cannot hold null, so this stands for "not known".
# It is also how pandas holds NaT, so a column of times needs no conversion.
NO_TIME = -(2**63)

Attribute = str | int | float | bool | list[str]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def stored_text(text: str) -> str:
    """Trimmed as a file's cells are. Raises ValueError for what a file could not bring back."""
    text = text.strip()
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    if text == NULL_TEXT:
        raise ValueError(f"{NULL_TEXT} stands for no value")
    return text


def stored_id(text: str) -> str:
    """Raises ValueError for an id that would make a bad row in a file, or pass for its header."""
    text = stored_text(text)
    if text in NO_ID:
        raise ValueError("it stands for a missing id")
    if re.fullmatch(ROUNDED_ID, text):
        raise ValueError("it was stored as a number, and has lost digits")
    if text.lstrip("\ufeff").strip('"') in ("user_id", "venue_id"):
        raise ValueError("it is a column's heading")
    return text


def now() -> int:
    return time.time_ns() // 1000


def latest_allowed() -> int:
    """A later time comes of a wrong clock. The day of grace covers a time written in the wrong zone."""
    return now() + DAY


def to_time(moment: datetime) -> int:
    """A moment without a zone is UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MICROSECOND


def to_moment(stored: int | None) -> datetime | None:
    return None if stored is None or stored == NO_TIME else _EPOCH + stored * _MICROSECOND
