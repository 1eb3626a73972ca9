"""The rule of counting: what a pair stores, and how news of the pair changes that."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import repeat
from typing import Any, NamedTuple, Self

from venuerec.domain.values import NO_TIME

STAMP_WINDOW = 5 * 60 * 1_000_000  # how far a logged time may lie from the one we stamped on a POST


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
    stamped: tuple[int, ...] = ()  # the times that we made up, for check-ins with neither id nor time
    total: float | None = None
    total_time: int = NO_TIME
    total_rows: int = 0  # how many rows added up to the total
    covered: int = 0  # how many of the check-ins came before the total
    added: float = 0  # tallied from logs after the total; only a backup states it

    @property
    def rows(self) -> int:
        return len(self.times) + self.total_rows


def log_weight(count: float) -> float:
    return 1 + math.log(count) if count >= 1 else count


def plain_number(number: float) -> float:
    """Whole numbers as integers, so that three check-ins read 3 and not 3.0."""
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else number


@dataclass(slots=True)
class Visit:
    """One `VISITED` relationship. The fields mean what those of `PairUpdate` do, with no repeats."""

    times: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    stamped: list[int] = field(default_factory=list)
    total: float | None = None
    total_time: int = NO_TIME
    covered: int = 0
    added: float = 0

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
        return PairUpdate(*checkins, self.total, self.total_time, rows, self.covered, self.added)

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
        return stored

    def absorb(self, update: PairUpdate, source: Source) -> int:
        """Takes the update in, and returns how many of its rows were news."""
        stamps = sorted(self.stamped) if source is not Source.REQUEST else []
        if update.total is None:
            self.added = self.added or update.added
            self.total_time = max(self.total_time, update.total_time)
            return self._add(update, slice(None), source, stamps)
        news = self._add(update, slice(update.covered), source, stamps)
        if source is Source.LOG:
            self.added += update.total
            self.total_time = max(self.total_time, update.total_time)
            news += update.total_rows
        elif update.total != self.total or (source is Source.EXPORT and self.added):
            self.total, self.total_time = update.total, update.total_time
            self.covered, self.added = len(self.times), update.added
            news += update.total_rows
        return news + self._add(update, slice(update.covered, None), source, stamps)

    def remove(self, position: int) -> None:
        time = self.times.pop(position)
        if self.ids:
            self.ids.pop(position)
        if time in self.stamped:
            self.stamped.remove(time)
        if position < self.covered:
            self.covered -= 1

    def _add(self, update: PairUpdate, rows: slice, source: Source, stamps: list[int]) -> int:
        before = len(self.times)
        if update.ids or self.ids or update.stamped:
            checkins = zip(update.times[rows], update.ids[rows] or repeat(""), strict=False)
            self._add_each(checkins, set(update.stamped), source)
        else:
            self.times = list(dict.fromkeys((*self.times, *update.times[rows])))
        if stamps:
            self._claim(stamps, before)
        return len(self.times) - before

    def _add_each(self, checkins: Iterable[tuple[int, str]], stamped: set[int], source: Source) -> None:
        """Two check-ins are the same if their ids match or, when either has none, their instants do."""
        self.ids = self.ids or [""] * len(self.times)
        by_id = {id_: position for position, id_ in enumerate(self.ids) if id_}
        without_id = {time: position for position, time in enumerate(self.times) if not self.ids[position]}
        instants = set(self.times)
        for time, id_ in checkins:
            is_stamp = not id_ and time in stamped
            while is_stamp and source is Source.REQUEST and time in instants:
                time += 1  # a coarse clock must not merge two POSTs
            if id_ in by_id:
                if self.times[by_id[id_]] == NO_TIME:
                    self.times[by_id[id_]] = time
                    instants.add(time)
            elif id_ and time in without_id:
                by_id[id_] = without_id.pop(time)
                self.ids[by_id[id_]] = id_
            elif id_ or time not in instants:
                if id_:
                    by_id[id_] = len(self.times)
                else:
                    without_id[time] = len(self.times)
                self.times.append(time)
                self.ids.append(id_)
                instants.add(time)
                if is_stamp:
                    self.stamped.append(time)

    def _claim(self, stamps: list[int], first_new: int) -> None:
        """Lets each new row near a stamped check-in take its place. Earliest first pairs off the most."""
        rows = sorted(range(first_new, len(self.times)), key=self.times.__getitem__)
        claimed = []
        for row in rows:
            time = self.times[row]
            stamp = next((stamp for stamp in stamps if abs(stamp - time) <= STAMP_WINDOW), None)
            if stamp is not None:
                stamps.remove(stamp)
                self.stamped.remove(stamp)
                position = self.times.index(stamp)
                self.times[position] = time
                if self.ids:
                    self.ids[position] = self.ids[row]
                claimed.append(row)
        for row in sorted(claimed, reverse=True):
            self.remove(row)
