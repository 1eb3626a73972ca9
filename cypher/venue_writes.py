"""The one path by which what is stated of venues is written, with all that derives from it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from venuerec.cypher.changes import note_venues
from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.pairs import Changes, read_venue_tombstones
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import Properties
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX, to_properties
from venuerec.cypher.venue_state import VenueState


class VenueEffects(NamedTuple):
    written: int
    by_venue: dict[str, list[str]]  # "added"; or else "changed", "closed" or "reopened"

    def among(self, venues: Iterable[str]) -> Counter[str]:
        return Counter(effect for venue in venues for effect in self.by_venue.get(venue, ()))


def read_venues(transaction: Transaction, ids: Iterable[str]) -> dict[str, Properties]:
    found = transaction.run("venues/read", batch={"ids": list(ids)})[0]["venues"]
    return {properties["id"]: properties for properties in found}


def change_venues(
    transaction: Transaction,
    ids: Collection[str],
    change: Callable[[VenueState], None],
    *,
    create: bool,
    loading: bool = False,
    inherit: bool = True,
    may_return: Callable[[str, Properties], bool] = lambda *_: True,
) -> VenueEffects:
    """One with a tombstone is created if it `may_return`, and inherits from it."""
    lock_everyone(transaction)
    meaning = cache(read_rules(transaction).meaning)
    stored = read_venues(transaction, ids)
    stones = read_venue_tombstones(transaction, set(ids) - stored.keys()) if create and inherit else {}
    rows: list[dict[str, Any]] = []
    turned, effects = [], {}
    for venue in sorted(ids if create else stored):
        if venue in stones and not may_return(venue, stones[venue]):
            continue
        old = stored.get(venue, {"id": venue})
        state = VenueState.from_properties(stones.get(venue, {}) | old)
        before = state.facts
        change(state)
        facts = state.facts
        wanted: dict[str, Any] = {ATTRIBUTE_PREFIX + key: None for key in before.attributes}
        wanted |= to_properties(facts, meaning(facts.categories, facts.category_ids)) | state.memory()
        differing = {key: value for key, value in wanted.items() if value != old.get(key)}
        if venue in stored:
            changed = differing.keys() - state.memory() - {"closed"} or facts.location != before.location
            effects[venue] = ["changed"] if changed else []
            if "closed" in differing:
                effects[venue].append("closed" if facts.closed else "reopened")
        else:
            effects[venue] = ["added"]
        if loading and venue not in stored:
            differing["loading"] = True
        if differing or facts.location != before.location:
            rows.append({"id": venue, "properties": differing, "location": facts.location})
        if "travel" in differing and venue in stored:
            turned.append(venue)
    if rows:
        transaction.run("venues/save", batch={"venues": rows})
        note_venues(transaction, [row["id"] for row in rows if "loading" not in row["properties"]])
        if turned:
            visitors_of(transaction, turned).save(transaction)
        touch_catalogue(transaction)
    return VenueEffects(len(rows), effects)


def visitors_of(transaction: Transaction, venues: list[str]) -> Changes:
    """Those with a visit or feedback there, marked to have their norms recomputed."""
    changes = Changes()
    for user in transaction.run("venues/visitors", ids=venues)[0]["users"]:
        changes.touch(user)
    return changes
