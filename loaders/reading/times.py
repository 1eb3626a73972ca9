"""Times as people and programs write them, turned into microseconds since 1970 UTC."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.errors import InputError
from venuerec.domain.values import FIRST_YEAR, NO_TIME
from venuerec.loaders.reading import time_forms as forms
from venuerec.loaders.reading.numbers import missing
from venuerec.loaders.reading.stream import Mask, matching
from venuerec.loaders.reading.time_forms import DAY, Instants, Parsed

_EARLIEST, _LATEST = np.array([f"{FIRST_YEAR}-01-01", "9999-01-01"], "datetime64[us]").astype(np.int64)


class TimeColumn:
    """Parses a column block by block. Where 03/04/2012 could be either day, the whole column decides."""

    def __init__(
        self, place: str, scan: Callable[[], Iterable[pa.Array]], timezone: str, day_first: bool | None
    ) -> None:
        self._place = place
        self._scan = scan
        self._timezone = timezone
        self._chosen_order = day_first
        self._forms_seen: dict[str, None] = {}
        self._saw_no_zone = False
        self._saw_clock = False

    @property
    def dates_only(self) -> bool:
        return bool(self._forms_seen) and not self._saw_clock

    def describe(self) -> list[str]:
        zone = f"; with no zone, taken as {self._timezone}" if self._saw_no_zone else ""
        return [f"times: {', '.join(self._forms_seen)}{zone}"] if self._forms_seen else []

    def parse(self, cells: pa.Array) -> tuple[Instants, Mask]:
        """The instants, with NO_TIME for the rest, and which cells are neither a time nor empty."""
        instants = np.full(len(cells), NO_TIME)
        unread = ~missing(cells)
        for read in self._readers():
            if not unread.any():
                break
            if (parsed := read(cells if unread.all() else cells.filter(unread))) is None:
                continue
            good = (parsed.instants >= _EARLIEST) & (parsed.instants < _LATEST)
            if good.any():
                rows = np.flatnonzero(unread)[good]
                instants[rows] = self._in_utc(parsed.instants[good], parsed.zoned[good])
                unread[rows] = False
                self._forms_seen[parsed.form] = None
        return instants, unread

    def _readers(self) -> Iterator[Callable[[pa.Array], Parsed | None]]:
        yield forms.regular_iso
        yield forms.regular_twitter
        yield self._numbers
        for form, pattern in forms.WRITTEN:
            yield partial(forms.written, form, pattern)
        yield self._day_and_month

    def _in_utc(self, instants: Instants, zoned: Mask) -> Instants:
        self._saw_clock = self._saw_clock or bool((instants % DAY).any())
        self._saw_no_zone = self._saw_no_zone or not zoned.all()
        if self._timezone == "UTC" or zoned.all():
            return instants
        # An hour that the clocks repeat is the first; one that they skip is read as if they had not.
        local = pd.DatetimeIndex(instants.view("datetime64[us]")).tz_localize(
            self._timezone, ambiguous=np.ones(len(instants), bool), nonexistent=pd.Timedelta(hours=1)
        )
        return np.where(zoned, instants, local.tz_convert(None).to_numpy("datetime64[us]").view(np.int64))

    def _numbers(self, cells: pa.Array) -> Parsed:
        if matching(cells, forms.SPREADSHEET_DAY).any() and self._holds_spreadsheet_days:
            return forms.spreadsheet_days(cells)
        return forms.epoch(cells)

    @cached_property
    def _holds_spreadsheet_days(self) -> bool:
        """Small numbers may also be a mere sequence, or seconds since some start."""
        return not any(
            (matching(cells, forms.NUMBER) & ~matching(cells, forms.SPREADSHEET_DAY)).any()
            for cells in self._scan()
        )

    def _day_and_month(self, cells: pa.Array) -> Parsed | None:
        if not matching(cells, forms.DAY_AND_MONTH + ".*").any():
            return None
        return forms.day_and_month(cells, day_first=self._day_first)

    @cached_property
    def _day_first(self) -> bool:
        if self._chosen_order is not None:
            return self._chosen_order
        proof: dict[bool, str] = {}
        doubtful = None
        for cells in self._scan():
            dates = pc.extract_regex(cells, f"^(?P<date>{forms.DAY_AND_MONTH})").drop_null().field("date")
            for date in dates.unique().to_pylist():
                first, second, _ = map(int, date.replace(".", "/").replace("-", "/").split("/"))
                if min(first, second) <= 12 < max(first, second) <= 31:
                    proof.setdefault(first > 12, date)
                elif first != second and max(first, second) <= 12 and "." not in date:
                    doubtful = doubtful or date  # with dots, the day comes first by custom
        if len(proof) == 1 or not (proof or doubtful):
            return next(iter(proof), True)
        if proof:
            cause = f"{proof[True]} has the day first and {proof[False]} the month"
        else:
            cause = f"{doubtful} could have the day or the month first"
        raise InputError(f"{self._place}: {cause}.", "Give --day-first or --month-first.")
