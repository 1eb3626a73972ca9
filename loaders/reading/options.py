"""What a person can say about their files, where the files themselves leave it open."""

import codecs
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from venuerec.domain.errors import InputError
from venuerec.domain.feedback import LARGEST, FeedbackRules, Scale
from venuerec.loaders.reading.roles import Role, role_named

LayoutName = Literal["tsmc", "snap", "mahout", "lightgcn"]


@dataclass(frozen=True)
class ReadOptions:
    """None means "tell from the file". A wrong value raises InputError."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: str | None = None

    columns: Mapping[str, str] = field(default_factory=dict)  # role: a heading, a position from 1, or "none"
    user: str | None = None  # of check-ins that name nobody
    layout: LayoutName | None = None
    timezone: str = "UTC"  # of times that name no zone
    day_first: bool | None = None

    events: Mapping[str, str] = field(default_factory=dict)  # event: a kind of feedback, "checkin" or "skip"
    event_weights: Mapping[str, float] = field(default_factory=dict)
    rating_scale: tuple[float, float] | None = None
    min_rating: float | None = None
    skip_bad_rows: bool = False
    geoip: Path | None = None

    def __post_init__(self) -> None:
        for name, checked in _CHECKS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, checked(value))
        if self.events and self.event_weights:
            raise InputError("Weighed events are counts, and have no kinds.", "Give events or their weights.")


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is not a text encoding.", "Give one such as utf-8 or cp1250.") from None
    return codecs.lookup(name).name


def _separator(text: str) -> str:
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(text.lower(), text)
    if separator != "::" and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
        raise InputError(f"{text!r} is not a separator.", "Give one ASCII character, `::`, `tab` or `space`.")
    return separator


def _columns(given: Mapping[str, str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for name, heading in given.items():
        if not (role := role_named(name)):
            raise InputError(f"{name!r} is not a role.", f"The roles are {', '.join(Role)}.")
        if role in columns or not heading:
            raise InputError(f"Give {role} one column, as in {role}=HEADING.")
        columns[role.value] = heading
    return columns


def _user(text: str) -> str:
    if not text.strip() or text.encode(errors="replace").decode() != text:  # a shell can pass any bytes
        raise InputError(f"{text!r} is not a user's id.")
    return text.strip()


def _timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone.", "Give one such as Europe/Berlin.") from None


def _events(given: Mapping[str, str]) -> dict[str, str]:
    if not all(event and kind for event, kind in given.items()):
        raise InputError("Give each event a kind, as in tap=view.")
    return {event.lower(): kind.lower() for event, kind in given.items()}


def _event_weights(given: Mapping[str, float]) -> dict[str, float]:
    if not all(event and 0 <= weight <= LARGEST for event, weight in given.items()):
        raise InputError(f"Give each event a weight from 0 to {LARGEST}, as in like=3.")
    return {event.lower(): weight for event, weight in given.items()}


def _min_rating(number: float) -> float:
    if not math.isfinite(number):
        raise InputError(f"{number} is not a rating.", "Give an ordinary number.")
    return number


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "encoding": _encoding,
    "separator": _separator,
    "columns": _columns,
    "user": _user,
    "timezone": _timezone,
    "events": _events,
    "event_weights": _event_weights,
    "rating_scale": lambda ends: FeedbackRules(Scale(*ends)).scale[:2],
    "min_rating": _min_rating,
}
DEFAULTS = ReadOptions()
