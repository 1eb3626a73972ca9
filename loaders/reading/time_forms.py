"""The ways of writing a time. Each function reads a whole array, and gives NO_TIME for other forms."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.domain.values import COMPACT_DATE, EPOCH_LIMITS, EPOCH_UNITS, NO_TIME
from venuerec.loaders.reading.numbers import parse_numbers
from venuerec.loaders.reading.stream import Mask, by_distinct, mask, matching

Instants = NDArray[np.int64]  # microseconds since 1970

SECOND = 1_000_000
DAY = 86_400 * SECOND

NUMBER = r"\d{1,19}([.,]\d+)?"
SPREADSHEET_DAY = r"[3-5]\d{4}([.,]\d+)?"  # 1982 to 2064
DAY_AND_MONTH = r"\d\d?[-/.]\d\d?(?:[-/.]\d{4}|[/.]\d\d)"  # not 12-05-01, which may start with the year

_NO_ZONE = 10**6
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"[\s\x{202f}]*(?P<half>[ap]\.?m\.?)?"
)
_GO_ENDING = r" (?:[a-z]{3,5}|[-+]\d{2,4})(?: m=[-+][\d.]+)?"  # the zone's name, after its offset
_ZONE = rf"\s*(?P<zone>z|utc|gmt|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?(?:{_GO_ENDING})?)?(?: \([\w ]+\))?"
_AFTER_DATE = rf"(?:(?:t|,?\s+(?:at\s+)?){_CLOCK}{_ZONE})?"
_COMPACT = rf"{COMPACT_DATE}(?:t?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d){_ZONE})?"
_ISO, _TWITTER = "ISO 8601", "like Tue Apr 03 18:00:09 +0000 2012"
WRITTEN = [
    (_ISO, rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_AFTER_DATE}"),
    (_ISO, _COMPACT),
    (_TWITTER, rf"{_WEEKDAY}{_MONTH}\s+{_DAY}\s+{_CLOCK}{_ZONE}\s+(?P<year>\d{{4}})"),
    ("like 3 April 2012", rf"{_WEEKDAY}{_DAY}[-/ ]{_MONTH}[-/ ,]+{_YEAR}{_AFTER_DATE}"),
    ("like April 3, 2012", rf"{_WEEKDAY}{_MONTH}[-/ ]+{_DAY}[-/ ,]+{_YEAR}{_AFTER_DATE}"),
]


@dataclass(frozen=True)
class Parsed:
    form: str
    instants: Instants
    zoned: Mask  # the others are times on a local clock


def regular_iso(cells: pa.Array) -> Parsed | None:
    """Many times faster than `written`, but only if every cell is of this form."""
    for zone in ("UTC", None):
        with suppress(pa.ArrowInvalid):
            cells[:1].cast(pa.timestamp("us", zone))  # failing on a whole array is slow
            instants = cells.cast(pa.timestamp("us", zone)).cast(pa.int64())
            return Parsed(_ISO, np.asarray(instants), np.full(len(cells), zone is not None))
    return None


def regular_twitter(cells: pa.Array) -> Parsed | None:
    """The form of the best-known check-in data, rearranged for `regular_iso`."""
    if not matching(cells, r"[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d [-+]\d{4} \d{4}").all():
        return None
    text = cells.cast(pa.binary())
    month, day, clock, zone, year = (
        pc.binary_slice(text, *span).view(pa.string())
        for span in ((4, 7), (8, 11), (11, 19), (20, 25), (26, 30))
    )
    numbers = pa.array([f"-{number:02}-" for number in range(1, 13)])
    month = numbers.take(pc.index_in(month, pa.array([name[:3].title() for name in _MONTHS]))).fill_null("")
    parsed = regular_iso(pc.binary_join_element_wise(year, month, day, clock, zone, ""))
    return parsed and Parsed(_TWITTER, parsed.instants, parsed.zoned)


def epoch(cells: pa.Array) -> Parsed:
    """The size tells the unit. A number in E notation is refused, as a spreadsheet has cut its digits."""
    valid = matching(cells, NUMBER) & ~matching(cells, _COMPACT)
    numbers = np.nan_to_num(parse_numbers(pc.if_else(valid, pc.replace_substring(cells, ",", "."), "0"), "."))
    unit = np.searchsorted(EPOCH_LIMITS, numbers, side="right")
    instants = np.rint(numbers * np.array(EPOCH_UNITS)[unit]).astype(np.int64)
    form = f"epoch {('seconds', 'milliseconds', 'microseconds', 'nanoseconds')[unit.max()]}"
    return Parsed(form, np.where(valid, instants, NO_TIME), valid)


def spreadsheet_days(cells: pa.Array) -> Parsed:
    days = parse_numbers(pc.replace_substring(cells, ",", "."), ".") - 25_569  # 1970-01-01
    valid = matching(cells, SPREADSHEET_DAY)
    instants = np.rint(np.where(valid, days, 0) * 86_400).astype(np.int64) * SECOND
    return Parsed("spreadsheet day numbers", np.where(valid, instants, NO_TIME), np.zeros(len(cells), bool))


def day_and_month(cells: pa.Array, *, day_first: bool) -> Parsed:
    first, second = ("day", "month") if day_first else ("month", "day")
    pattern = rf"(?P<{first}>\d\d?)[-/.](?P<{second}>\d\d?)[-/.]{_YEAR}{_AFTER_DATE}"
    return written(f"{first} first", pattern, pc.if_else(matching(cells, f"{DAY_AND_MONTH}.*"), cells, ""))


def written(form: str, pattern: str, cells: pa.Array) -> Parsed:
    parts = pc.extract_regex(pc.ascii_lower(cells), f"^{pattern}$")

    def field(name: str, convert: Callable[[str], int] = int, absent: int = 0) -> Instants:
        if name not in parts.type.names:
            return np.full(len(parts), absent)
        return by_distinct(
            lambda texts: np.array(
                [convert(text) if text else absent for text in texts.to_pylist()], np.int64
            ),
            pc.struct_field(parts, name).fill_null(""),
        )

    month, day, hour = field("month", _month), field("day"), field("hour")
    minute, second, half = field("minute"), field("second"), field("half", lambda text: text[0] == "p", -1)
    offset = field("zone", _offset_minutes, _NO_ZONE)
    months = ((field("year", _year) - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid = mask(parts.is_valid()) & (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    valid &= np.where(half < 0, hour < 24, hour <= 12) & (minute < 60) & (second <= 60)
    zoned = offset != _NO_ZONE
    valid &= ~zoned | (np.abs(offset) < 24 * 60)
    minutes = np.where(half < 0, hour, hour % 12 + 12 * half) * 60 + minute - np.where(zoned, offset, 0)
    fraction = field("fraction", lambda digits: int(digits[:6].ljust(6, "0")))
    instants = dates.astype(np.int64) * DAY + (minutes * 60 + second) * SECOND + fraction
    return Parsed(form, np.where(valid, instants, NO_TIME), zoned)


def _year(text: str) -> int:
    return int(text) if len(text) == 4 else 1969 + (int(text) - 69) % 100


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(text)), 0)


def _offset_minutes(zone: str) -> int:
    if not (offset := re.search(r"([-+])(\d\d?):?(\d\d)?( |$)", zone)):
        return 0
    return int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3] or 0))
