"""Limits and conventions of stored values, shared by files and routes."""

import time
from datetime import UTC, datetime, timedelta

MAX_ID_LENGTH = 512  # characters; at four bytes each, well inside Neo4j's limit on index keys
MAX_TEXT_LENGTH = 10_000
ROUNDED_ID = r"\d\.\d+[eE]\+(1[1-9]|[2-9]\d)"  # Excel saves a number of 12 digits or more as 1.23457E+11
DAY = 86_400 * 1_000_000

# Times are microseconds since 1970 UTC. A stored list cannot hold null, so this stands for "not known".
# It is also how pandas holds NaT, so a column of times needs no conversion.
NO_TIME = -(2**63)

Attribute = str | int | float | bool | list[str]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> int:
    return time.time_ns() // 1000


def latest_allowed() -> int:
    """A later time comes of a wrong clock. The day of grace covers a time written in the wrong zone."""
    return now() + DAY


def to_time(moment: datetime) -> int:
    """A moment without a zone is UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MICROSECOND


def to_seconds(stored: int | None) -> float | None:
    return None if stored is None else stored / 1e6


def to_moment(stored: int | None) -> datetime | None:
    return None if stored is None or stored == NO_TIME else _EPOCH + stored * _MICROSECOND
