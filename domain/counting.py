"""The rule of counting: what a pair stores, and how news of the pair changes that."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple, Self

from venuerec.domain.matching import Matcher, coarser, differ_in_precision
from venuerec.domain.values import NO_TIME

# A pair is stored as one piece, so a check-in rewrites it all. A load does that only once, and has no limit.
MAX_POSTED = 10_000  # check-ins of one pair


MOST_PARTS = 12  # of a merged total, whose every sum is looked at


class Source(Enum):
    REQUEST = auto()
    FILE = auto()
    BACKUP = auto()  # what was stored, and so nothing that stands for another check-in
    EXPORT = auto()  # tallied rows that replace the counts so far
    LOG = auto()  # tallied rows that add to them


class PairUpdate(NamedTuple):
    """What one file or request says about one pair. It may hold repeats."""

    times: tuple[int, ...] = ()
    ids: tuple[str, ...] = ()  # one for each time, "" for none; or empty if no check-in has one
    stamped: tuple[int, ...] = ()  # the times that we made up, for check-ins that were posted with none
    total: float | None = None
    total_time: int = NO_TIME
    total_rows: int = 0  # how many rows added up to the total
    covered: int = 0  # how many of the check-ins came before the total
    added: float = 0  # tallied from logs after the total; only a backup states it
    parts: tuple[float, ...] = ()  # the totals that merges added up to this one; only a backup states them

    @property
    def rows(self) -> int:
        return len(self.times) + self.total_rows

    def joined(self, other: "PairUpdate") -> "PairUpdate":
        """As if one file had held both."""
        rows = [
            (row >= one.covered, time, one.ids[row] if one.ids else "")
            for one in (self, other)
            for row, time in enumerate(one.times)
        ]
        rows.sort(key=itemgetter(0))
        return PairUpdate(
            tuple(map(itemgetter(1), rows)),
            tuple(map(itemgetter(2), rows)),
            self.stamped + other.stamped,
            _sum_of_totals(self.total, other.total),
            max(self.total_time, other.total_time),
            self.total_rows + other.total_rows,
            self.covered + other.covered,
            self.added + other.added,
        )


def _sum_of_totals(one: float | None, other: float | None) -> float | None:
    return other if one is None else one if other is None else round(one + other, 9)


def log_weight(count: float) -> float:
    return 1 + math.log(count) if count >= 1 else count


def plain_number(number: float) -> float:
    """Whole numbers as integers, so that three check-ins read 3 and not 3.0."""
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else number


@dataclass(slots=True)
class PairHistory:
    """One `VISITED` relationship. The fields mean what those of `PairUpdate` do, with no repeats."""

    times: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    stamped: list[int] = field(default_factory=list)
    total: float | None = None
    total_time: int = NO_TIME
    covered: int = 0
    added: float = 0
    parts: list[float] = field(default_factory=list)

    @property
    def count(self) -> float:
        return (self.total or 0) + self.added + len(self.times) - self.covered

    def checkins(self) -> list[tuple[str, int]]:
        """Each one's id ("" for none) and time, in the order they came."""
        return list(zip(self.ids or repeat(""), self.times, strict=False))

    def restated(self) -> PairUpdate:
        """What a pair with nothing stored must absorb to become this one."""
        checkins = tuple(self.times), tuple(self.ids), tuple(self.stamped)
        rows = int(self.total is not None)
        return PairUpdate(
            *checkins, self.total, self.total_time, rows, self.covered, self.added, (*self.parts,)
        )

    @classmethod
    def from_properties(cls, stored: dict[str, Any]) -> Self:
        only_total = "times" not in stored and "added" not in stored
        return cls(
            list(stored.get("times", ())),
            list(stored.get("ids", ())),
            list(stored.get("stamped", ())),
            stored.get("count") if only_total else stored.get("total"),
            stored.get("total_time", NO_TIME),
            stored.get("covered", 0),
            stored.get("added", 0),
            list(stored.get("parts", ())),
        )

    def properties(self) -> dict[str, Any]:
        """Defaults are left out: most pairs need two to four properties, and each costs time to write."""
        count = self.count
        stored: dict[str, Any] = {"count": plain_number(count), "weight": float(log_weight(count))}
        last = self.total_time
        if self.times:
            stored["times"] = self.times
            last = max(last, *self.times)
        if last != NO_TIME:
            stored["last"] = last
        if any(self.ids):
            stored["ids"] = self.ids
        if self.stamped:
            stored["stamped"] = self.stamped
        if self.total is not None and (self.times or self.added):
            stored["total"] = self.total
        if self.total_time != NO_TIME:
            stored["total_time"] = self.total_time
        if self.covered:
            stored["covered"] = self.covered
        if self.added:
            stored["added"] = self.added
        if self.parts:
            stored["parts"] = self.parts
        return stored

    def absorb(self, update: PairUpdate, source: Source) -> int:
        """Takes the update in, and returns how many of its rows were news."""
        if update.total is None:
            self.added = self.added or update.added
            self.total_time = max(self.total_time, update.total_time)
            return self._add(update, slice(None), source)
        news = self._add(update, slice(update.covered), source)
        if source is Source.LOG:
            self.added += update.total
            self.total_time = max(self.total_time, update.total_time)
            news += update.total_rows
        elif not self._is_part(update.total) and (
            update.total != self.total or (source is Source.EXPORT and self.added)
        ):
            self.total, self.total_time = update.total, update.total_time
            self.covered, self.added, self.parts = len(self.times), update.added, list(update.parts)
            news += update.total_rows
        return news + self._add(update, slice(update.covered, None), source)

    def joined(self, other: "PairHistory") -> "PairHistory":
        """For a merge: the same check-in counts once, and totals add up."""
        # A stamp is matched by a row that comes after it.
        first, second = (other, self) if other.stamped and not self.stamped else (self, other)
        both = PairHistory(first.times.copy(), first.ids.copy(), first.stamped.copy())
        for stamped, source in ((False, Source.FILE), (True, Source.REQUEST)):
            rows = [(time, id_) for id_, time in second.checkins() if (time in second.stamped) == stamped]
            if rows:
                times, ids = zip(*rows, strict=True)
                both._add(PairUpdate(times, ids, times if stamped else ()), slice(None), source)
        covered = {mark for one in (self, other) for row in one.checkins()[: one.covered] for mark in row} - {
            ""
        }
        marked = [
            (covered.isdisjoint((id_, *([] if time == NO_TIME else [time]), *coarser(time))), id_, time)
            for id_, time in both.checkins()
        ]
        marked.sort(key=itemgetter(0))
        both.ids, both.times = [row[1] for row in marked], [row[2] for row in marked]
        both.covered = sum(not row[0] for row in marked)
        both.total, both.added = _sum_of_totals(self.total, other.total), self.added + other.added
        both.total_time = max(self.total_time, other.total_time)
        parts = [float(part) for one in (self, other) if one.total for part in one.parts or [one.total]]
        both.parts = parts[:MOST_PARTS] if len(parts) > 1 else []
        return both

    def _is_part(self, total: float) -> bool:
        """Whether a file from before a merge, with only some of the merged ids, would state it."""
        sums: set[float] = set()
        for part in self.parts:
            sums |= {round(part + other, 9) for other in (0, *sums)}
        return total != self.total and round(total, 9) in sums

    def remove(self, position: int) -> None:
        time = self.times.pop(position)
        if self.ids:
            self.ids.pop(position)
        if time in self.stamped:
            self.stamped.remove(time)
        if position < self.covered:
            self.covered -= 1

    def _add(self, update: PairUpdate, rows: slice, source: Source) -> int:
        before, times, ids = len(self.times), update.times[rows], update.ids[rows]
        if not times:
            return 0
        if update.stamped or self.stamped:
            self._match(times, ids, set(update.stamped), source)
        elif not before and all(ids) and len(set(ids)) == len(times):
            self.times, self.ids = list(times), list(ids)
        elif ids or self.ids or (before + len(times) > 1 and differ_in_precision((*self.times, *times))):
            self._match(times, ids, set(), source)
        else:
            self.times = list(dict.fromkeys((*self.times, *times)))
        return max(len(self.times) - before, 0)

    def _match(self, times: tuple[int, ...], ids: tuple[str, ...], stamps: set[int], source: Source) -> None:
        self.ids = self.ids or [""] * len(self.times)
        matcher = Matcher(self.times, self.ids, self.stamped, posted=source is Source.REQUEST)
        for time, id_ in zip(times, ids or repeat(""), strict=False):
            if source is Source.BACKUP:
                matcher.add_as_stored(id_, time, stamped=time in stamps)
            elif time in stamps:
                matcher.add_stamped(id_, time)
            else:
                matcher.add(id_, time)
        if source not in (Source.REQUEST, Source.BACKUP):
            matcher.claim_stamps()
        for position in matcher.repeats():
            self.remove(position)
