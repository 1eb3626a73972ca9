"""What was erased, kept as hashes so that an old export cannot bring it back."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, count, repeat, takewhile

from venuerec.domain.counting import PairHistory, PairUpdate, Source
from venuerec.domain.matching import STAMP_WINDOW, coarser
from venuerec.domain.values import NO_TIME

MINUTE = 60 * 1_000_000
RECENT = 2 * STAMP_WINDOW  # the time of an erasure covers older check-ins, even where a log's clock differs
_STAMP, _NAMED_STAMP = "stamped", "stamped and named"

Report = tuple[str, int]  # a check-in's id, or "", and its time


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def venue_subject(venue: str) -> tuple[str, str]:
    """Stands where a user's id does, and equals none."""
    return "venue", venue


@dataclass
class Tombstone:
    """Of a user, whose pairs are told apart by their `other` end, the venue; or the other way round."""

    subject: str | tuple[str, str]
    erased_at: int | None  # the whole subject, up to this time; it may come back later
    checkins: set[str]  # and feedback: see `feedback_tombstones`
    spares_undated: bool = False
    aliases: Sequence[str] = ()  # what was merged into the subject
    merged_into: str | None = None

    def under_every_id(self, other: str, aliases: Sequence[str]) -> Iterator[tuple["Tombstone", str]]:
        """A hash holds the ids that its pair had then. `aliases` are those of the other end."""
        if not (self.checkins and (self.aliases or aliases)):
            yield self, other
            return
        former = self.aliases if isinstance(self.subject, str) else map(venue_subject, self.aliases)
        for subject in (self.subject, *former):
            yield from zip(repeat(replace(self, subject=subject)), (other, *aliases), strict=False)

    def erase_all(self, moment: int, pairs: Iterable[tuple[str, PairHistory]]) -> None:
        self.erased_at = moment
        for other, pair in pairs:
            for position, time in enumerate(pair.times):
                if time > moment - RECENT:
                    self.bury(other, pair, position)

    def bury(self, other: str, pair: PairHistory, position: int) -> None:
        """Adds the hashes by which the check-in is known again, with or without its id."""
        checkin_id, time = pair.ids[position] if pair.ids else "", pair.times[position]
        kind = "named" if checkin_id else "unnamed"
        keys: list[tuple[str, object]] = [("id", checkin_id), (kind, time)] if checkin_id else [(kind, time)]
        if time in pair.stamped:  # a log will give it with a time of its own
            stamps = self._stamp_keys(other, _NAMED_STAMP if checkin_id else _STAMP, time)
            self.checkins.add(next(key for key in stamps if key not in self.checkins))
        else:
            keys += [(f"{kind} within", cut) for cut in coarser(time)]
        self.checkins.update(fingerprint(self.subject, other, *key) for key in keys)

    def survivors(
        self, other: str, update: PairUpdate, source: Source, stored: PairHistory, aliases: Sequence[str] = ()
    ) -> PairUpdate:
        for stone, id_ in self.under_every_id(other, aliases):
            update = stone._survivors(id_, update, source, stored)
        return update

    def _survivors(self, other: str, update: PairUpdate, source: Source, stored: PairHistory) -> PairUpdate:
        checkins = list(zip(update.ids or repeat(""), update.times, strict=False))
        buried = set()
        if self.checkins:
            exact = set(update.times if source is Source.BACKUP else update.stamped)
            buried = {(id_, time) for id_, time in checkins if self._buried(other, id_, time, time in exact)}
            if source is Source.FILE:
                buried |= self._for_stamps(other, checkins, buried, stored)
        kept = [
            row
            for row, (id_, time) in enumerate(checkins)
            if (id_, time) not in buried and not self.before_erasure(time)
        ]
        update = update._replace(
            times=tuple(update.times[row] for row in kept),
            ids=tuple(update.ids[row] for row in kept) if update.ids else (),
            covered=sum(row < update.covered for row in kept),
        )
        if self.before_erasure(update.total_time):
            return update._replace(total=None, total_time=NO_TIME, total_rows=0, covered=0, added=0)
        return update

    def _for_stamps(
        self, other: str, rows: list[Report], buried: set[Report], stored: PairHistory
    ) -> set[Report]:
        """For each erased check-in whose time we made up, the first new row near it, and its repeats."""
        claimed: dict[str, Report] = {}
        for row in sorted(buried):  # where the file has its id, no other row stands for it
            if (
                row[0]
                and row not in claimed.values()
                and (key := self._near(other, _NAMED_STAMP, row, claimed))
            ):
                claimed[key] = row
        cuts = [("", cut) for time in set(stored.times) - set(stored.stamped) for cut in coarser(time)]
        news = _other_than(rows, [*stored.checkins(), *cuts, *buried])
        # One with an id goes before its repeat with none, since it stands for more rows.
        for row in sorted(news, key=lambda new: (new[1], not new[0], new[0])):
            key = None if row[0] else self._near(other, _NAMED_STAMP, row, claimed)
            key = key or self._near(other, _STAMP, row, claimed)
            if key and _other_than([row], claimed.values()):
                claimed[key] = row
        return news - _other_than(news, claimed.values())

    def _near(self, other: str, kind: str, row: Report, claimed: Container[str]) -> str | None:
        minutes = range(row[1] - STAMP_WINDOW, row[1] + STAMP_WINDOW + 1, MINUTE)
        keys = (takewhile(self.checkins.__contains__, self._stamp_keys(other, kind, one)) for one in minutes)
        return next((key for key in chain.from_iterable(keys) if key not in claimed), None)

    def _stamp_keys(self, other: str, kind: str, time: int) -> Iterator[str]:
        """Those of the first, second, … such check-in erased from this minute."""
        return (fingerprint(self.subject, other, kind, time // MINUTE, number) for number in count())

    def before_erasure(self, time: int) -> bool:
        spared = self.spares_undated and time == NO_TIME
        return self.erased_at is not None and time <= self.erased_at and not spared

    def _buried(self, other: str, checkin_id: str, time: int, exact: bool) -> bool:
        keys: list[tuple[str, object]] = [("id", checkin_id)]
        for kind in ["unnamed"] if checkin_id else ["unnamed", "named"]:
            keys.append((kind, time))
            if not exact:
                keys += [(f"{kind} within", time), *((kind, cut) for cut in coarser(time))]
        return any(fingerprint(self.subject, other, *key) in self.checkins for key in keys)


def _other_than(checkins: Iterable[Report], known: Iterable[Report]) -> set[Report]:
    """Those that share neither an id nor an instant with any of the known."""
    marks = {mark for checkin in known for mark in checkin if mark != ""}
    return {checkin for checkin in checkins if marks.isdisjoint(checkin)}
