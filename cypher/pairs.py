"""The two halves of any write of visits: lock and read the pairs, then save them with all they affect."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.store import only_row
from venuerec.domain.counting import Visit, log_weight
from venuerec.domain.tombstones import Tombstone, fingerprint


@dataclass(frozen=True)
class VenueHandles:
    """What a writer must know of venues. It holds while the catalogue is unchanged."""

    catalogue: str
    by_id: dict[str, str]  # Neo4j's own ids, quicker to follow than ours
    travel: frozenset[str]


@dataclass
class Stored:
    """What `open_pairs` found, valid until the transaction ends."""

    venues: VenueHandles
    visits: dict[tuple[str, str], tuple[str, dict[str, Any]]]  # (user, venue): (handle, properties)
    tombstones: dict[str, Tombstone]

    def pair(self, user: str, venue: str) -> tuple[str | None, dict[str, Any]]:
        """The handle and the properties, if it is stored."""
        return self.visits.get((user, venue)) or (None, {})


def open_pairs(
    transaction: Transaction, pairs: Mapping[str, Iterable[str]], create_venues: Iterable[str] = ()
) -> Stored:
    """Locks the users and reads those of their pairs that exist."""
    venues = sorted(create_venues)
    users = [{"id": user, "venues": list(ids), "tombstone": fingerprint(user)} for user, ids in pairs.items()]
    stripes = sorted(set(map(stripe_of, pairs or venues[:1])))  # any one lock holds off changes to venues
    batch = {"stripes": stripes, "users": users, "venues": venues}
    found = only_row(transaction.run("visits/open", batch=batch))
    handles = dict(zip(venues, found["handles"], strict=True))
    return Stored(
        VenueHandles(found["catalogue"], handles, frozenset(found["travel"])),
        {(user, venue): (handle, properties) for user, venue, handle, properties in found["visits"]},
        {user: Tombstone(user, at, set(keys)) for user, at, keys in found["tombstones"]},
    )


@dataclass
class Changes:
    """Changes to opened pairs, to be saved together with all that derives from them."""

    awaited: bool = True  # whether the next request must see them; see `feed`
    new: dict[str, tuple[list[str], list[int]]] = field(default_factory=dict)
    properties: list[dict[str, Any]] = field(default_factory=list)
    changed: list[dict[str, Any]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    growth: dict[str, dict[str, float]] = field(default_factory=dict)
    venue_sums: dict[str, dict[str, Any]] = field(default_factory=dict)

    def touch(self, user: str) -> tuple[list[str], list[int]]:
        """Has the user's norms renewed. Returns the handles and property rows of their new visits."""
        return self.new.setdefault(user, ([], []))

    def replace(self, user: str, handle: str, visit: Visit) -> None:
        self.touch(user)
        if visit.count > 0:
            self.changed.append({"handle": handle, "properties": visit.properties()})
        else:
            self.removed.append(handle)

    def adjust_user(self, user: str, steps: Iterable[tuple[float, float]]) -> None:
        """Spares a reading of the whole history, given each non-travel pair's count before and after."""
        log = raw = binary = 0.0
        for (before, after), pairs in Counter(steps).items():
            if after < before:
                return
            log += pairs * (log_weight(after) ** 2 - log_weight(before) ** 2)
            raw += pairs * (after**2 - before**2)
            binary += pairs * (before == 0)
        self.growth[user] = {"log": log, "raw": raw, "binary": binary}

    def adjust_venue(self, venue: str, before: float, after: float, last: int) -> None:
        """For a pair whose count has grown."""
        sums = self.venue_sums.setdefault(
            venue, {"id": venue, "visitors": 0, "checkins": 0, "squares": 0.0, "last": last}
        )
        sums["visitors"] += before == 0
        sums["checkins"] += round(after - before)
        sums["squares"] += after**2 - before**2
        sums["last"] = max(sums["last"], last)

    def save(self, transaction: Transaction) -> None:
        if self.new:
            self._send(transaction)

    def _send(self, transaction: Transaction) -> None:
        users = [
            {
                "id": user,
                "stripe": stripe_of(user),
                "venues": venues,
                "visits": visits,
                "growth": self.growth.get(user),
            }
            for user, (venues, visits) in self.new.items()
        ]
        venues = [self.venue_sums[venue] for venue in sorted(self.venue_sums)]
        batch = {"users": users, "properties": self.properties, "venues": venues, "awaited": self.awaited}
        transaction.run("visits/save", batch=batch | {"changed": self.changed, "removed": self.removed})


def rehearse_write(transaction: Transaction) -> None:
    """Writes nothing, but has both queries planned."""
    open_pairs(transaction, {})
    Changes()._send(transaction)
