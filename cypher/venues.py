"""Creating, describing and deleting venues, with everything that depends on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from more_itertools import chunked

from venuerec.cypher.feed import note_deleted, note_venues
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.pairs import Changes, VenueHandles, open_pairs
from venuerec.cypher.rules import read_rules, save_rules
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX, from_properties, merged, to_properties
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import plain_number
from venuerec.domain.errors import NotFoundError
from venuerec.domain.records import VenueFacts

BATCH = 5000

Edit = Callable[[VenueFacts], VenueFacts]


@dataclass(frozen=True)
class Venue:
    facts: VenueFacts
    category: str | None
    travel: bool
    visitors: int
    checkins: float


def unknown_venue(venue: str) -> NotFoundError:
    return NotFoundError(f"There is no venue {venue!r}.", "Ids are text: check case and leading zeros.")


def read_venues(graph: Graph, ids: Sequence[str]) -> list[Venue]:
    """Those that exist, in the order given, whether or not they may be listed."""
    return [
        Venue(
            from_properties(stored),
            stored.get("category"),
            stored["travel"],
            stored.get("visitors", 0),
            plain_number(round(stored.get("checkins", 0), 9)),
        )
        for stored in graph.read("venues/read", batch={"ids": list(ids)})[0]["venues"]
    ]


def create_venues(graph: Graph, ids: Iterable[str]) -> VenueHandles:
    """Bare nodes for a load to attach visits to."""
    return graph.write(lambda transaction: open_pairs(transaction, {}, ids).venues)


def describe_venues(graph: Graph, venues: Sequence[VenueFacts]) -> int:
    """Adds the facts to what is stored, creating venues as needed. Returns how many changed."""
    edits: dict[str, Edit] = {venue.id: partial(merged, news=venue) for venue in venues}
    return graph.write(lambda transaction: _edit(transaction, edits, create=True))


def edit_venue(graph: Graph, venue: str, edit: Edit, *, create: bool) -> None:
    def work(transaction: Transaction) -> None:
        _edit(transaction, {venue: edit}, create=create)
        found = transaction.run("venues/read", batch={"ids": [venue]})[0]["venues"]
        if not found:
            raise unknown_venue(venue)
        if "visitors" not in found[0]:
            recount(transaction, [venue])

    graph.write(work)


def delete_venue(graph: Graph, venue: str) -> None:
    """Its visits go with it."""

    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        visitors = _visitors(transaction, [venue])
        if not transaction.run("venues/delete", id=venue)[0]["deleted"]:
            raise unknown_venue(venue)
        visitors.save(transaction)
        note_deleted(transaction, [venue])
        touch_catalogue(transaction)

    graph.write(work)


def recount(transaction: Transaction, ids: Sequence[str]) -> int:
    """Recomputes their visitors and check-ins from their visits. Returns how many were out of date."""
    changed: int = transaction.run("venues/recount", batch={"ids": sorted(ids)})[0]["changed"]
    return changed


def change_rules(graph: Graph, change: Callable[[CategoryRules], CategoryRules]) -> int:
    """Returns how many venues changed with the rules. Running it again finishes an interrupted change."""

    def save(transaction: Transaction) -> None:
        lock_everyone(transaction)
        rules = read_rules(transaction)
        if (changed := change(rules)) != rules:
            save_rules(transaction, changed)

    with running_job(graph):
        graph.write(save)
        graph.catch_up()
        ids = [row["id"] for row in graph.stream("venues/categorised")]
        return sum(graph.write(partial(rederive, ids=batch)) for batch in chunked(ids, BATCH))


def rederive(transaction: Transaction, ids: Sequence[str]) -> int:
    """Recomputes what follows from their facts and the rules. Returns how many were out of date."""
    return _edit(transaction, dict.fromkeys(ids, lambda facts: facts), create=False)


def count_categories(graph: Graph) -> list[tuple[str | None, bool, int]]:
    """Each first category, whether its venues are travel, and their number; the commonest first."""
    return [(category, travel, venues) for category, travel, venues in graph.stream("venues/categories")]


def _edit(transaction: Transaction, edits: dict[str, Edit], *, create: bool) -> int:
    lock_everyone(transaction)
    meaning = cache(read_rules(transaction).meaning)
    found = transaction.run("venues/read", batch={"ids": list(edits)})[0]["venues"]
    stored = {properties["id"]: properties for properties in found}
    rows: list[dict[str, Any]] = []
    turned = []
    for venue in sorted(edits if create else stored):
        old = stored.get(venue, {"id": venue})
        before = from_properties(old)
        facts = edits[venue](before)
        wanted: dict[str, Any] = {ATTRIBUTE_PREFIX + key: None for key in before.attributes}
        wanted |= to_properties(facts, meaning(facts.categories, facts.category_ids))
        differing = {key: value for key, value in wanted.items() if value != old.get(key)}
        if differing or facts.location != before.location:
            rows.append({"id": venue, "properties": differing, "location": facts.location})
        if "travel" in differing and venue in stored:
            turned.append(venue)
    if rows:
        transaction.run("venues/save", batch={"venues": rows})
        note_venues(transaction, [row["id"] for row in rows])
        if turned:
            _visitors(transaction, turned).save(transaction)
        touch_catalogue(transaction)
    return len(rows)


def _visitors(transaction: Transaction, venues: list[str]) -> Changes:
    """The venues' visitors, marked to have their norms recomputed."""
    changes = Changes()
    for user in transaction.run("venues/visitors", ids=venues)[0]["users"]:
        changes.touch(user)
    return changes
