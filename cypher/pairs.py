"""The two halves of any write of pairs: lock and read them, then save them with all they affect."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Any, Self

from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.store import only_row
from venuerec.domain.aliases import Aliases
from venuerec.domain.counting import PairHistory, log_weight
from venuerec.domain.feedback import Feedback, FeedbackRules
from venuerec.domain.feedback_history import NO_STRENGTH, feedback_in, with_opinion
from venuerec.domain.tombstones import Tombstone, fingerprint, venue_subject

Relationships = dict[tuple[str, str], tuple[str, dict[str, Any]]]  # (user, venue): (handle, properties)

_parsed_rules = lru_cache(4)(FeedbackRules.from_json)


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
    visits: Relationships
    feedback: Relationships
    shown: Relationships
    tombstones: dict[str, Tombstone]
    rules: FeedbackRules

    def pair(self, user: str, venue: str) -> tuple[str | None, dict[str, Any]]:
        """The handle and the properties of its `VISITED`, if it has one."""
        return self.visits.get((user, venue)) or (None, {})

    def visit_of(self, user: str, venue: str) -> PairHistory:
        return PairHistory.from_properties(self.pair(user, venue)[1])

    def feedback_of(self, user: str, venue: str) -> list[Feedback]:
        found = self.feedback.get((user, venue))
        return feedback_in(found[1]) if found else []


def open_pairs(
    transaction: Transaction,
    pairs: Mapping[str, Iterable[str]],
    venues: Iterable[str] = (),
    *,
    kept: bool = False,
    loading: bool = False,
    shown: Mapping[str, Iterable[str]] | None = None,
) -> OpenedPairs:
    """Locks the users, reads those of their pairs that exist, and finds or creates the `venues`.

    Where there is a tombstone, a venue is created only if check-ins at it are known to be `kept`.
    One that is created for a load stays unlisted until `venues.release`: its regular may be in a later batch.
    `SHOWN` is read only for the pairs in `shown`, whose users must be among the others.
    """
    venues = sorted(venues)
    users = [{"id": user, "venues": list(ids), "tombstone": fingerprint(user)} for user, ids in pairs.items()]
    stripes = sorted(set(map(stripe_of, pairs or venues[:1])))  # any one lock holds off changes to venues
    batch = {"stripes": stripes, "users": users, "venues": list(map(_with_tombstone, venues)), "kept": kept}
    showings = [{"id": user, "venues": list(ids)} for user, ids in (shown or {}).items()]
    found = only_row(transaction.run("visits/open", batch=batch | {"loading": loading, "shown": showings}))
    handles = dict(zip(found["ids"], found["handles"], strict=True))
    removed = {
        id_: venue_tombstone(id_, stone, back=id_ in handles) for id_, stone in found["venue_tombstones"]
    }
    stored: dict[str, Relationships] = {"VISITED": {}, "FEEDBACK": {}, "SHOWN": {}}
    for type_, user, venue, handle, properties in found["pairs"]:
        stored[type_][user, venue] = handle, properties
    return OpenedPairs(
        VenueHandles(found["catalogue"], handles, frozenset(found["travel"]), removed),
        stored["VISITED"],
        stored["FEEDBACK"],
        stored["SHOWN"],
        {user: _tombstone(user, stone, "erased_at") for user, stone in found["tombstones"]},
        _parsed_rules(found["rules"]),
    )


def venue_tombstone(venue: str, stone: Mapping[str, Any], *, back: bool) -> Tombstone:
    """Once the venue is back, undated rows count again: a file of totals has no other way to be heard."""
    return _tombstone(venue_subject(venue), stone, "deleted_at", back)


def _tombstone(
    subject: str | tuple[str, str], stone: Mapping[str, Any], when: str, back: bool = False
) -> Tombstone:
    merges = stone.get("aliases", ()), stone.get("merged_into")
    return Tombstone(subject, stone.get(when), set(stone.get("checkins", ())), back, *merges)


def aliases_met(stored: OpenedPairs, handles: VenueHandles, venues: Iterable[str]) -> Aliases:
    """Among the users that were opened, and these venues."""
    removed = {id_: handles.tombstones[id_] for id_ in handles.tombstones.keys() & venues}
    users, merged = (
        {id_: stone.merged_into for id_, stone in stones.items() if stone.merged_into}
        for stones in (stored.tombstones, removed)
    )
    return Aliases(users, merged)


def read_venue_tombstones(transaction: Transaction, venues: Iterable[str]) -> dict[str, dict[str, Any]]:
    return _read_tombstones(transaction, map(_with_tombstone, venues))


def read_user_tombstones(transaction: Transaction, users: Iterable[str]) -> dict[str, Tombstone]:
    found = _read_tombstones(transaction, ([user, fingerprint(user)] for user in users))
    return {user: _tombstone(user, stone, "erased_at") for user, stone in found.items()}


def _read_tombstones(transaction: Transaction, subjects: Iterable[list[str]]) -> dict[str, dict[str, Any]]:
    if not transaction.run("visits/any_tombstone")[0]["found"]:  # spares a first load the hashing
        return {}
    return dict(transaction.run("visits/tombstones", batch={"subjects": list(subjects)})[0]["tombstones"])


def _with_tombstone(venue: str) -> list[str]:
    return [venue, fingerprint(venue_subject(venue))]


@dataclass
class Changes:
    """Changes to opened pairs, to be saved together with all that derives from them."""

    awaited: bool = True  # whether the next request must see them; see `changes`
    new: dict[str, tuple[list[str], list[int]]] = field(default_factory=dict)
    new_feedback: dict[str, list[list[Any]]] = field(default_factory=dict)
    properties: list[dict[str, Any]] = field(default_factory=list)
    changed: list[dict[str, Any]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    growth: dict[str, dict[str, float]] = field(default_factory=dict)

    def touch(self, user: str) -> tuple[list[str], list[int]]:
        """Has the user's norms renewed. Returns the handles and property rows of their new visits."""
        return self.new.setdefault(user, ([], []))

    def add_visit(self, user: str, venue_handle: str, row: int) -> None:
        venues, rows = self.touch(user)
        venues.append(venue_handle)
        rows.append(row)

    def add_feedback(self, user: str, venue_handle: str, row: int, times: list[int] | None = None) -> None:
        """`times` are for a row of properties that lacks them, so that pairs can share it."""
        self.touch(user)
        self.new_feedback.setdefault(user, []).append([venue_handle, row, times])

    def replace(self, user: str, handle: str, properties: dict[str, Any]) -> None:
        """A relationship that is left with no properties is deleted."""
        self.touch(user)
        if properties:
            self.changed.append({"handle": handle, "properties": properties})
        else:
            self.removed.append(handle)

    def renew(
        self,
        stored: OpenedPairs,
        pair: tuple[str, str],
        visit: PairHistory,
        feedback: Sequence[Feedback],
        handles: VenueHandles | None = None,
    ) -> tuple[float, float]:
        """Has the pair hold these facts, and returns its strength before and after.

        `handles` are needed if it gains a relationship.
        """
        user, venue = pair
        visited = visit.properties() | (NO_STRENGTH if feedback else {}) if visit.count > 0 else {}
        said = with_opinion(feedback, visit.count, stored.rules)
        before = 0.0
        for found, wanted, add in (
            (stored.visits.get(pair), visited, self.add_visit),
            (stored.feedback.get(pair), said, self.add_feedback),
        ):
            if found:
                before = found[1].get("strength", found[1].get("count")) or 0
                if wanted != found[1]:
                    self.replace(user, found[0], wanted)
            elif wanted:
                add(user, (handles or stored.venues).by_id[venue], len(self.properties))
                self.properties.append(wanted)
        return before, said["strength"] if said else visit.count

    def adjust_user(self, user: str, steps: Iterable[tuple[float, float]]) -> None:
        """Spares a reading of the whole history, given each non-travel pair's strength before and after."""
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
                "feedback": self.new_feedback.get(user),
                "growth": self.growth.get(user),
            }
            for user, (venues, visits) in self.new.items()
        ]
        batch = {"users": users, "properties": self.properties, "awaited": self.awaited}
        transaction.run("visits/save", batch=batch | {"changed": self.changed, "removed": self.removed})


def plan_write_queries(transaction: Transaction) -> None:
    """Writes nothing, but has both queries planned."""
    open_pairs(transaction, {})
    Changes()._send(transaction)
