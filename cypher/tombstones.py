"""What was erased, kept as hashes so that an old export cannot bring it back."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import repeat

from cypher.counting import Arrival
from cypher.values import NO_TIME


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def checkin_fingerprints(user: str, venue: str, checkin_id: str, time: int) -> list[str]:
    """The hashes by which `Tombstone` knows the same check-in again, with or without its id."""
    if checkin_id:
        return [fingerprint(user, venue, "id", checkin_id), fingerprint(user, venue, "named", time)]
    return [fingerprint(user, venue, "unnamed", time)]


@dataclass(frozen=True)
class Tombstone:
    user: str
    erased_at: int | None  # the whole user, up to this time; they may come back later
    checkins: frozenset[str]

    def survivors(self, venue: str, arrival: Arrival) -> Arrival:
        checkins = zip(arrival.times, arrival.ids or repeat(""), strict=False)
        kept = [row for row, (time, id_) in enumerate(checkins) if not self._buried(venue, id_, time)]
        arrival = arrival._replace(
            times=tuple(arrival.times[row] for row in kept),
            ids=tuple(arrival.ids[row] for row in kept) if arrival.ids else (),
            covered=sum(row < arrival.covered for row in kept),
        )
        if self._before_erasure(arrival.total_time):
            return arrival._replace(total=None, total_time=NO_TIME, total_rows=0, covered=0, added=0)
        return arrival

    def _before_erasure(self, time: int) -> bool:
        return self.erased_at is not None and time <= self.erased_at

    def _buried(self, venue: str, checkin_id: str, time: int) -> bool:
        itself = ("id", checkin_id) if checkin_id else ("named", time)
        return self._before_erasure(time) or any(
            fingerprint(self.user, venue, *key) in self.checkins for key in (itself, ("unnamed", time))
        )
