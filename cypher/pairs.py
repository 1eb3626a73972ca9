"""The two halves of any write of visits: lock and read the pairs, then save them with all they affect."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self

from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.store import only_row
from venuerec.domain.counting import PairHistory, log_weight
from venuerec.domain.tombstones import Tombstone, fingerprint, venue_subject


@dataclass(frozen=True)
class VenueHandles:
    """What a writer must know of venues. It holds while the catalogue is unchanged."""

    catalogue: str
    by_id: dict[str, str]  # Neo4j's own ids, quicker to follow than ours
    travel: frozenset[str]
    tombstones: dict[str, Tombstone]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        catalogues = {part.catalogue for part in parts}
        return cls(
            catalogues.pop() if len(catalogues) == 1 else "changed meanwhile",
            dict(chain.from_iterable(part.by_id.items() for part in parts)),
            frozenset().union(*(part.travel for part in parts)),
            dict(chain.from_iterable(part.tombstones.items() for part in parts)),
        )


@dataclass
class OpenedPairs:
    """What `open_pairs` found, valid until the transaction ends."""

    venues: VenueHandles
    visits: dict[tuple[str, str], tuple[str, dict[str, Any]]]  # (user, venue): (handle, properties)
    tombstones: dict[str, Tombstone]

    def pair(self, user: str, venue: str) -> tuple[str | None, dict[str, Any]]:
        """The handle and the properties, if it is stored."""
        return self.visits.get((user, venue)) or (None, {})


def open_pairs(
    transaction: Transaction,
    pairs: Mapping[str, Iterable[str]],
    venues: Iterable[str] = (),
    *,
    kept: bool = False,
    loading: bool = False,
) -> OpenedPairs:
    """Locks the users, reads those of their pairs that exist, and finds or creates the `venues`.

    Where there is a tombstone, a venue is created only if check-ins at it are known to be `kept`.
    One that is created for a load stays unlisted until `venues.release`: its regular may be in a later batch.
    """
    venues = sorted(venues)
    users = [{"id": user, "venues": list(ids), "tombstone": fingerprint(user)} for user, ids in pairs.items()]
    stripes = sorted(set(map(stripe_of, pairs or venues[:1])))  # any one lock holds off changes to venues
    batch = {"stripes": stripes, "users": users, "venues": list(map(_with_tombstone, venues)), "kept": kept}
    found = only_row(transaction.run("visits/open", batch=batch | {"loading": loading}))
    handles = dict(zip(found["ids"], found["handles"], strict=True))
    removed = {
        id_: venue_tombstone(id_, stone, back=id_ in handles) for id_, stone in found["venue_tombstones"]
    }
    return OpenedPairs(
        VenueHandles(found["catalogue"], handles, frozenset(found["travel"]), removed),
        {(user, venue): (handle, properties) for user, venue, handle, properties in found["visits"]},
        {user: Tombstone(user, at, set(keys)) for user, at, keys in found["tombstones"]},
    )


def venue_tombstone(venue: str, stone: Mapping[str, Any], *, back: bool) -> Tombstone:
    """Once the venue is back, undated rows count again: a file of totals has no other way to be heard."""
    return Tombstone(venue_subject(venue), stone.get("deleted_at"), set(stone.get("checkins", ())), back)


def read_venue_tombstones(transaction: Transaction, venues: Iterable[str]) -> dict[str, dict[str, Any]]:
    return _read_tombstones(transaction, map(_with_tombstone, venues))


def read_user_tombstones(transaction: Transaction, users: Iterable[str]) -> dict[str, Tombstone]:
    found = _read_tombstones(transaction, ([user, fingerprint(user)] for user in users))
    return {
        user: Tombstone(user, stone.get("erased_at"), set(stone["checkins"])) for user, stone in found.items()
    }


def _read_tombstones(transaction: Transaction, subjects: Iterable[list[str]]) -> dict[str, dict[str, Any]]:
    if not transaction.run("visits/any_tombstone")[0]["found"]:  # spares a first load the hashing
        return {}
    return dict(transaction.run("visits/tombstones", batch={"subjects": list(subjects)})[0]["tombstones"])


def _with_tombstone(venue: str) -> list[str]:
    return [venue, fingerprint(venue_subject(venue))]


@dataclass
class Changes:
    """Changes to opened pairs, to be saved together with all that derives from them."""

    awaited: bool = True  # whether the next request must see them; see `feed`
    new: dict[str, tuple[list[str], list[int]]] = field(default_factory=dict)
    properties: list[dict[str, Any]] = field(default_factory=list)
    changed: list[dict[str, Any]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    growth: dict[str, dict[str, float]] = field(default_factory=dict)

    def touch(self, user: str) -> tuple[list[str], list[int]]:
        """Has the user's norms renewed. Returns the handles and property rows of their new visits."""
        return self.new.setdefault(user, ([], []))

    def replace(self, user: str, handle: str, visit: PairHistory) -> None:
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
        batch = {"users": users, "properties": self.properties, "awaited": self.awaited}
        transaction.run("visits/save", batch=batch | {"changed": self.changed, "removed": self.removed})


def rehearse_write(transaction: Transaction) -> None:
    """Writes nothing, but has both queries planned."""
    open_pairs(transaction, {})
    Changes()._send(transaction)
