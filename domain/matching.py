"""Which reports of a pair's check-ins are of the same one.

Two are the same if their ids match or, when either has none, their times do. A time matches itself cut to
the millisecond or the second, as many logs write it. A stamp, which is a time that we made up for a POST,
also matches one row that a file puts near it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from venuerec.domain.values import NO_TIME

MILLISECOND, SECOND = 1000, 1_000_000
STAMP_WINDOW = 5 * 60 * SECOND  # how far a logged time may lie from a stamp


def coarser(time: int) -> list[int]:
    cuts = (time - time % MILLISECOND, time - time % SECOND)
    return [] if time == NO_TIME else [cut for cut in dict.fromkeys(cuts) if cut != time]


def differ_in_precision(times: Iterable[int]) -> bool:
    return len({(time % MILLISECOND == 0) + (time % SECOND == 0) for time in times}) > 1


class Matcher:
    """Adds check-ins to a pair's lists, in place. A check-in keeps the best time and id that it is given."""

    def __init__(self, times: list[int], ids: list[str], stamped: list[int], *, posted: bool) -> None:
        self._times, self._ids, self._stamped, self._posted = times, ids, stamped, posted
        self._stamps, self._first_new = set(stamped), len(times)
        self._repeats: set[int] = set()
        self._by_id: dict[str, int] = {}
        # Positions by whether they have an id, and by their time or a coarser form of it.
        self._at: dict[tuple[bool, int], list[int]] = defaultdict(list)
        self._within: dict[tuple[bool, int], list[int]] = defaultdict(list)
        for position in range(len(times)):
            self._enter(position)

    def add(self, id_: str, time: int) -> None:
        if (known := self._by_id.get(id_)) is not None:
            self._learn_time(known, time)
        elif (same := self._find(id_, time)) is not None:
            self._change(same, self._ids[same] or id_, max(self._times[same], time))
        else:
            self._append(id_, time)

    def add_stamped(self, id_: str, stamp: int) -> None:
        """A POST with no time. With no id either, it is always new."""
        # A coarse clock must not merge two POSTs, here or when an export of them is loaded.
        while stamp % MILLISECOND == 0 or self._at.get((False, stamp)) or self._at.get((True, stamp)):
            stamp += 1
        known = self._by_id.get(id_)
        if known is None and id_ and (logged := self._logged_near(stamp)) is not None:
            self._change(logged, id_, self._times[logged])
        elif known is None or self._times[known] == NO_TIME:
            self._stamps.add(stamp)
            self._stamped.append(stamp)
            if known is None:
                self._append(id_, stamp)
            else:
                self._change(known, id_, stamp)

    def add_as_stored(self, id_: str, time: int, *, stamped: bool) -> None:
        """From a backup: what was stored apart stays apart."""
        if id_ in self._by_id or self._at.get((False, time)) or (not id_ and self._at.get((True, time))):
            return
        self._append(id_, time)
        if stamped and time not in self._stamps:
            self._stamps.add(time)
            self._stamped.append(time)

    def claim_stamps(self) -> None:
        """Lets each new row near a stamped check-in take its place. Earliest first pairs off the most."""
        stamps = sorted(self._stamps)
        rows = set(range(self._first_new, len(self._times))) - self._repeats if stamps else ()
        for row in sorted(rows, key=self._times.__getitem__):
            id_, time = self._ids[row], self._times[row]
            for index in range(bisect_left(stamps, time - STAMP_WINDOW), len(stamps)):
                if stamps[index] > time + STAMP_WINDOW:
                    break
                if (position := self._first(self._at, id_, [stamps[index]])) is not None:
                    del stamps[index]
                    self._change(position, self._ids[position] or id_, time)
                    self._repeats.add(row)
                    break

    def repeats(self) -> list[int]:
        """The positions that turned out to repeat another, the last first. The caller removes them."""
        return sorted(self._repeats, reverse=True)

    def _learn_time(self, position: int, time: int) -> None:
        id_, held = self._ids[position], self._times[position]
        if time in (NO_TIME, held) or not (held == NO_TIME or held in self._stamps):
            return
        if (twin := self._find(id_, time)) is not None:
            time = max(time, self._times[twin])
            self._leave(twin)
            self._repeats.add(twin)
        self._change(position, id_, time)

    def _find(self, id_: str, time: int) -> int | None:
        for positions, times in ((self._at, [time]), (self._within, [time]), (self._at, coarser(time))):
            if (found := self._first(positions, id_, times)) is not None:
                return found
        return None

    @staticmethod
    def _first(positions: dict[tuple[bool, int], list[int]], id_: str, times: list[int]) -> int | None:
        for time in times:
            if found := positions.get((False, time)) or (not id_ and positions.get((True, time))):
                return found[0]
        return None

    def _logged_near(self, stamp: int) -> int | None:
        near = (
            position
            for position, time in enumerate(self._times[: self._first_new])
            if abs(time - stamp) <= STAMP_WINDOW and not self._ids[position] and time not in self._stamps
        )
        return next((position for position in near if position not in self._repeats), None)

    def _append(self, id_: str, time: int) -> None:
        self._times.append(time)
        self._ids.append(id_)
        self._enter(len(self._times) - 1)

    def _change(self, position: int, id_: str, time: int) -> None:
        held = self._times[position]
        if (id_, time) == (self._ids[position], held):
            return
        self._leave(position)
        if time != held and held in self._stamps:
            self._stamps.remove(held)
            self._stamped.remove(held)
        self._ids[position], self._times[position] = id_, time
        self._enter(position)

    def _enter(self, position: int) -> None:
        if id_ := self._ids[position]:
            self._by_id[id_] = position
        for positions in self._lists(position):
            positions.append(position)

    def _leave(self, position: int) -> None:
        for positions in self._lists(position):
            if position in positions:
                positions.remove(position)

    def _lists(self, position: int) -> list[list[int]]:
        named, time = bool(self._ids[position]), self._times[position]
        claimable = time in self._stamps and not self._posted  # a row must use it up, and not only match it
        cuts = () if claimable else coarser(time)
        return [self._at[named, time], *(self._within[named, cut] for cut in cuts)]
