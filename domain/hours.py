"""A venue's opening hours, in OpenStreetMap's `opening_hours` syntax."""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import Any

from opening_hours import OpeningHours, validate

from venuerec.domain.geography import Place

MAX_HOURS_LENGTH = 1000
EXAMPLE = "Mo-Fr 08:00-18:00; Sa 22:00-02:00"

# Slips whose meaning is plain, with their corrections.
_SLIPS = {
    r"(?i)\b(Mo|Tu|We|Th|Fr|Sa|Su)(n|es?|d|urs?|u|i|t|nday|esday|dnesday|ursday|iday|turday)?\b:?": r"\1",
    "[–—−]": "-",
    r"[;\s]*[\r\n][;\s]*": "; ",
    r"[;,\s]+$": "",
    r"[^\S ]": " ",
    r":(\d)\b": r":0\1",
}
_RULE = re.compile(r'(?:"[^"]*"|[^;])+')
_SPAN = re.compile(r"(\d?\d:\d\d) *- *(\d?\d:\d\d)")


def checked_hours(text: str) -> str:
    """The text as it is stored. Raises ValueError if it is not in the syntax."""
    if len(text) > MAX_HOURS_LENGTH:
        raise ValueError(f"it is longer than {MAX_HOURS_LENGTH:,} characters")
    if not validate(text):
        for slip, correction in _SLIPS.items():
            text = re.sub(slip, correction, text)
    if text.isdecimal() or not validate(text):  # 1900 would mean "open all through that year"
        raise ValueError(f"write it in OpenStreetMap's opening_hours syntax, like {EXAMPLE}")
    return text


def is_shut(hours: str, local: datetime, place: Place | None) -> bool:
    """By the clocks at the venue. Hours that say `unknown`, or cannot be read, are not shut."""
    # The place tells which days are holidays and when the sun sets. Rounded, so that neighbours share work.
    near = (round(place[0], 1), round(place[1], 1)) if place and _depends_on_place(hours) else None
    whole, rules = _parsed(hours, near, local.tzinfo if near else None)
    clock = local.replace(tzinfo=None)
    if not whole.is_closed(clock):
        return False
    # To the syntax, `Fr 20:00-02:00; Sa 12:00-18:00` shuts at midnight, as Saturday's rule replaces all of
    # Saturday. Whoever writes that means Friday night to run its course.
    evening = datetime.combine(clock - timedelta(days=1), time.max)
    if not rules or whole.is_closed(evening):
        return True
    deciding = next(((rule, late) for rule, late in reversed(rules) if not rule.is_closed(evening)), None)
    return not (deciding and f"{clock:%H:%M}" < deciding[1] and not deciding[0].is_closed(clock))


@lru_cache(20_000)
def _depends_on_place(hours: str) -> bool:
    return bool(re.search("[PS]H|sunrise|sunset|dawn|dusk", hours, re.IGNORECASE))


@lru_cache(20_000)
def _parsed(
    hours: str, place: Place | None, zone: Any
) -> tuple[OpeningHours, list[tuple[OpeningHours, str]]]:
    """The whole and, if any rule runs past midnight, each rule with the time at which its night ends."""

    def parse(text: str) -> OpeningHours:
        # The map of countries takes 100 MB, so it is loaded only for hours that mention holidays.
        holidays = bool(re.search(r"\b[PS]H\b", text, re.IGNORECASE))
        return OpeningHours(text if validate(text) else "unknown", zone, coords=place, auto_country=holidays)

    rules = [(rule.strip(), _end_of_night(rule)) for rule in _RULE.findall(hours)]
    overnight = len(rules) > 1 and any(late for _, late in rules)
    return parse(hours), [(parse(rule), late) for rule, late in rules] if overnight else []


def _end_of_night(rule: str) -> str:
    """`02:00` for `20:00-02:00` and for `20:00-26:00`; empty if the rule ends by midnight."""
    spans = [(start.zfill(5), end.zfill(5)) for start, end in _SPAN.findall(rule)]
    late = [f"{int(end[:2]) % 24:02}{end[2:]}" for start, end in spans if end <= start or end > "24:00"]
    return max(late, default="")
