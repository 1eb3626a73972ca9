"""What was erased, kept as hashes so that an old export cannot bring it back."""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from itertools import repeat

from cypher.counting import STAMP_WINDOW, Arrival, Source
from cypher.values import NO_TIME

MINUTE = 60 * 1_000_000


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def checkin_fingerprints(user: str, venue: str, checkin_id: str, time: int) -> list[str]:
    """The hashes by which `Tombstone` knows the same check-in again, with or without its id."""
    if checkin_id:
        return [fingerprint(user, venue, "id", checkin_id), fingerprint(user, venue, "named", time)]
    return [fingerprint(user, venue, "unnamed", time)]


def stamp_fingerprint(user: str, venue: str, time: int) -> str:
    """For a check-in whose time we made up, which a log will give with a time of its own."""
    return fingerprint(user, venue, "stamped", time // MINUTE)


@dataclass(frozen=True)
class Tombstone:
    user: str
    erased_at: int | None  # the whole user, up to this time; they may come back later
    checkins: frozenset[str]

    def survivors(self, venue: str, arrival: Arrival, source: Source, stored: Collection[int]) -> Arrival:
        """`stored` has the times of the pair's remaining check-ins."""
        checkins = zip(arrival.times, arrival.ids or repeat(""), strict=False)
        buried = {row for row, (time, id_) in enumerate(checkins) if self._buried(venue, id_, time)}
        if source is Source.FILE and self.checkins:
            unknown = {row: time for row, time in enumerate(arrival.times) if time not in stored}
            buried |= self._stand_ins(
                venue, sorted(unknown.items(), key=lambda row: (row[0] not in buried, row[1]))
            )
        kept = [row for row in range(len(arrival.times)) if row not in buried]
        arrival = arrival._replace(
            times=tuple(arrival.times[row] for row in kept),
            ids=tuple(arrival.ids[row] for row in kept) if arrival.ids else (),
            covered=sum(row < arrival.covered for row in kept),
        )
        if self._before_erasure(arrival.total_time):
            return arrival._replace(total=None, total_time=NO_TIME, total_rows=0, covered=0, added=0)
        return arrival

    def _stand_ins(self, venue: str, rows: list[tuple[int, int]]) -> set[int]:
        """For each erased stamp, the first of the rows whose time is near it."""
        claimed: dict[str, int] = {}
        for row, time in rows:
            near = range(time - STAMP_WINDOW, time + STAMP_WINDOW + 1, MINUTE)
            keys = (stamp_fingerprint(self.user, venue, moment) for moment in near)
            if key := next((key for key in keys if key in self.checkins and key not in claimed), None):
                claimed[key] = row
        return set(claimed.values())

    def _before_erasure(self, time: int) -> bool:
        return self.erased_at is not None and time <= self.erased_at

    def _buried(self, venue: str, checkin_id: str, time: int) -> bool:
        itself = ("id", checkin_id) if checkin_id else ("named", time)
        return self._before_erasure(time) or any(
            fingerprint(self.user, venue, *key) in self.checkins for key in (itself, ("unnamed", time))
        )
