"""What was erased, kept as hashes so that an old export cannot bring it back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import count, repeat, takewhile

from venuerec.domain.counting import STAMP_WINDOW, PairUpdate, Source, Visit
from venuerec.domain.values import NO_TIME

MINUTE = 60 * 1_000_000


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


@dataclass
class Tombstone:
    user: str
    erased_at: int | None  # the whole user, up to this time; they may come back later
    checkins: set[str]

    def bury(self, venue: str, visit: Visit, position: int) -> None:
        """Adds the hashes by which the check-in is known again, with or without its id."""
        checkin_id, time = visit.ids[position] if visit.ids else "", visit.times[position]
        keys = [("id", checkin_id), ("named", time)] if checkin_id else [("unnamed", time)]
        self.checkins.update(fingerprint(self.user, venue, *key) for key in keys)
        if not checkin_id and time in visit.stamped:  # a log will give it with a time of its own
            self.checkins.add(next(key for key in self._stamp_keys(venue, time) if key not in self.checkins))

    def survivors(self, venue: str, update: PairUpdate, source: Source, stored: Visit) -> PairUpdate:
        checkins = list(zip(update.ids or repeat(""), update.times, strict=False))
        buried = self._buried_among(venue, checkins, source, stored) if self.checkins else set()
        kept = [
            row
            for row, (id_, time) in enumerate(checkins)
            if (id_, time) not in buried and not self._before_erasure(time)
        ]
        update = update._replace(
            times=tuple(update.times[row] for row in kept),
            ids=tuple(update.ids[row] for row in kept) if update.ids else (),
            covered=sum(row < update.covered for row in kept),
        )
        if self._before_erasure(update.total_time):
            return update._replace(total=None, total_time=NO_TIME, total_rows=0, covered=0, added=0)
        return update

    def _buried_among(
        self, venue: str, checkins: list[tuple[str, int]], source: Source, stored: Visit
    ) -> set[tuple[str, int]]:
        """Those that the hashes know, and in a file those that stand for one whose time we made up."""
        buried = {checkin for checkin in checkins if self._buried(venue, *checkin)}
        if source is not Source.FILE:
            return buried
        news = _other_than(checkins, [*stored.checkins(), *buried])
        # One with an id goes before its repeat with none, since it stands for more rows.
        in_turn = sorted(news, key=lambda new: (new[1], not new[0], new[0]))
        return buried | (news - _other_than(news, self._stand_ins(venue, in_turn)))

    def _stand_ins(self, venue: str, checkins: list[tuple[str, int]]) -> list[tuple[str, int]]:
        """For each erased check-in whose time we made up, the first of these that lies near it."""
        claimed: dict[str, tuple[str, int]] = {}
        for checkin in checkins:
            minutes = range(checkin[1] - STAMP_WINDOW, checkin[1] + STAMP_WINDOW + 1, MINUTE)
            near = (
                key
                for minute in minutes
                for key in takewhile(self.checkins.__contains__, self._stamp_keys(venue, minute))
                if key not in claimed
            )
            if (key := next(near, None)) and _other_than([checkin], claimed.values()):
                claimed[key] = checkin
        return list(claimed.values())

    def _stamp_keys(self, venue: str, time: int) -> Iterator[str]:
        """Those of the first, second, … such check-in erased from this minute."""
        return (fingerprint(self.user, venue, "stamped", time // MINUTE, number) for number in count())

    def _before_erasure(self, time: int) -> bool:
        return self.erased_at is not None and time <= self.erased_at

    def _buried(self, venue: str, checkin_id: str, time: int) -> bool:
        itself = ("id", checkin_id) if checkin_id else ("named", time)
        return any(
            fingerprint(self.user, venue, *key) in self.checkins for key in (itself, ("unnamed", time))
        )


def _other_than(
    checkins: Iterable[tuple[str, int]], known: Iterable[tuple[str, int]]
) -> set[tuple[str, int]]:
    """Those that share neither an id nor an instant with any of the known."""
    marks = {mark for checkin in known for mark in checkin if mark != ""}
    return {checkin for checkin in checkins if marks.isdisjoint(checkin)}
