"""Creating, describing and deleting venues, with everything that depends on them."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from operator import attrgetter, itemgetter
from typing import NamedTuple

from more_itertools import chunked, map_reduce

from venuerec.cypher.aliases import locked_aliases
from venuerec.cypher.changes import note_deleted
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.locks import lock_everyone, stripe_of
from venuerec.cypher.pairs import VenueHandles, open_pairs, read_venue_tombstones, venue_tombstone
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.promotions import replace_promoted
from venuerec.cypher.rules import read_rules, save_rules
from venuerec.cypher.scan import Properties
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.venue_properties import merged
from venuerec.cypher.venue_state import VenueState
from venuerec.cypher.venue_writes import change_venues, read_venues, visitors_of
from venuerec.domain.categories import CategoryRules, ListName
from venuerec.domain.counting import PairHistory
from venuerec.domain.errors import NotFoundError
from venuerec.domain.feedback_history import feedback_in
from venuerec.domain.feedback_tombstones import bury_recent
from venuerec.domain.records import Origin, VenueFacts
from venuerec.domain.tombstones import RECENT, fingerprint, venue_subject
from venuerec.domain.values import now

BATCH = 5000

Edit = Callable[[VenueFacts], VenueFacts]


class Described(NamedTuple):
    held_values: int
    held_venues: set[str]  # removed, and not created again
    catalogue: Counter[str]  # how many of its venues were added, changed, closed and reopened


def unknown_venue(venue: str) -> NotFoundError:
    return NotFoundError(f"There is no venue {venue!r}.", "Ids are text: check case and leading zeros.")


def create_venues(graph: Graph, ids: Iterable[str]) -> VenueHandles:
    """Bare nodes for a load to attach visits to. A venue with a tombstone is not created."""
    return graph.write(lambda transaction: open_pairs(transaction, {}, ids, loading=True).venues)


def describe_venues(
    graph: Graph, catalogued: Sequence[VenueFacts], mentioned: Sequence[VenueFacts] = ()
) -> Described:
    """Takes what catalogues and files of check-ins say, creating venues unless they were removed."""
    listed, named = (map_reduce(said, attrgetter("id")) for said in (catalogued, mentioned))
    ids = {*listed, *named}

    def work(transaction: Transaction) -> Described:
        held: dict[str, int] = {}
        aliases = locked_aliases(transaction, ids)
        former = map_reduce(sorted(ids & aliases.venues.keys()), aliases.venue)
        in_catalogue = set(map(aliases.venue, listed))

        def load(state: VenueState) -> None:
            venue = state.facts.id
            held[venue] = state.load(named.get(venue, ()), listed.get(venue, ())) if venue in ids else 0
            for alias in former.get(venue, ()):
                state.load_alias(named.get(alias, ()), listed.get(alias, ()))

        def may_return(venue: str, stone: Properties) -> bool:
            return venue in in_catalogue and "deleted_at" not in stone

        venues = set(map(aliases.venue, ids))
        effects = change_venues(transaction, venues, load, create=True, loading=True, may_return=may_return)
        removed = {venue for venue in ids if aliases.venue(venue) not in held}
        return Described(sum(held.values()), removed, effects.among(in_catalogue))

    return graph.write(work)


def restore_venues(graph: Graph, venues: Sequence[VenueState]) -> None:
    saved = {venue.facts.id: venue for venue in venues}

    def restore(state: VenueState) -> None:
        old = saved[state.facts.id]
        state.facts, state.edits, state.origin = merged(state.facts, old.facts), old.edits, old.origin
        state.withheld = state.withheld or old.withheld

    graph.write(
        lambda transaction: change_venues(
            transaction, saved, restore, create=True, loading=True, inherit=False
        )
    )


def edit_venues(graph: Graph, edits: Sequence[tuple[str, Edit]], *, create: bool) -> Counter[str]:
    """All or none, in their order. Returns how many venues were added, changed, closed and reopened."""

    def work(transaction: Transaction) -> Counter[str]:
        aliases = locked_aliases(transaction, map(itemgetter(0), edits))
        by_venue = map_reduce(edits, lambda edit: aliases.venue(edit[0]), itemgetter(1))
        waiting = dict(by_venue)

        def change(state: VenueState) -> None:
            for edit in waiting.pop(state.facts.id):
                state.edit(edit, put=create)

        effects = change_venues(transaction, by_venue, change, create=create)
        for venue in waiting:
            raise unknown_venue(venue)
        return effects.among(by_venue)

    return graph.write(work)


def delete_venue(graph: Graph, venue_id: str) -> None:
    """Its visits and feedback go with it, and no file that was loaded before brings any back."""

    def work(transaction: Transaction) -> None:
        venue = locked_aliases(transaction, [venue_id]).venue(venue_id)
        stored = read_venues(transaction, [venue])
        if not stored:
            raise unknown_venue(venue)
        moment, earlier = now(), read_venue_tombstones(transaction, [venue]).get(venue, {})
        tombstone = venue_tombstone(venue, earlier, back=False)
        recent = transaction.run("venues/recent_visits", id=venue, since=moment - RECENT)
        tombstone.erase_all(moment, ((user, PairHistory.from_properties(pair)) for user, pair in recent))
        said = transaction.run("feedback/recent_at_venue", id=venue, since=moment - RECENT)
        bury_recent(tombstone, moment, ((user, one) for user, pair in said for one in feedback_in(pair)))
        private = read_privacy_facts(transaction, [venue])[venue].private
        legacy = VenueState.from_properties(stored[venue]).legacy(private=private, erased=False)
        visitors = visitors_of(transaction, [venue])
        remove_venues(
            transaction, {venue: legacy | {"deleted_at": moment, "checkins": sorted(tombstone.checkins)}}
        )
        visitors.save(transaction)
        touch_catalogue(transaction)

    graph.write(work)


def remove_deserted(transaction: Transaction, user: str, ids: Sequence[str], visited: Container[str]) -> None:
    """After an erasure, of venues that only the erased rows told us of. The caller holds every lock."""
    rows = [{"id": venue, "visited": venue in visited} for venue in ids]
    deserted = transaction.run("venues/deserted", user=user, batch={"venues": rows})[0]["ids"]
    privacy = read_privacy_facts(transaction, deserted)
    legacies = {}
    for venue, stored in read_venues(transaction, deserted).items():
        state, private = VenueState.from_properties(stored), privacy[venue].private
        # Where we cannot tell, a public place is kept, since a catalogue may have told us of it.
        if state.origin is Origin.CHECKINS or (
            state.origin is Origin.UNKNOWN and (private or not state.described)
        ):
            legacies[venue] = state.legacy(private=private, erased=True)
    if legacies:
        interested = visitors_of(transaction, list(legacies))
        remove_venues(transaction, legacies)
        interested.save(transaction)


def remove_venues(transaction: Transaction, tombstones: dict[str, Properties]) -> None:
    rows = [
        {"id": venue, "tombstone": fingerprint(venue_subject(venue)), "properties": properties}
        for venue, properties in tombstones.items()
    ]
    transaction.run("venues/delete", batch={"venues": rows})
    replace_promoted(transaction, tombstones)
    note_deleted(transaction, tombstones)


def release(transaction: Transaction, ids: Sequence[str]) -> int:
    """Lets the venues that a load made be listed, and returns how many. The caller touches the catalogue."""
    found = transaction.run("venues/release", stripe=stripe_of(ids[0]), batch={"ids": ids})
    return sum(row["released"] for row in found)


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
    return change_venues(transaction, ids, lambda _: None, create=False).written


class CategoryCounts(NamedTuple):
    listed: dict[ListName, dict[str, int]]  # venues by the category that puts them there; the commonest first
    without_category: int


def count_categories(graph: Graph) -> CategoryCounts:
    rules, without = graph.write(read_rules), 0
    counts: dict[ListName, Counter[str]] = {name: Counter() for name in rules.lists}
    for category, lists, stated, venues in graph.stream("venues/categories", lists=list(counts)):
        without += venues * (category is None)
        for name in lists:
            if listed := rules.listed_category(name, *map(tuple, stated)):
                counts[name][listed] += venues
    in_order = {name: sorted(own.items(), key=lambda row: (-row[1], row[0])) for name, own in counts.items()}
    return CategoryCounts({name: dict(rows) for name, rows in in_order.items()}, without)
