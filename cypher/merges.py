"""Merging one user, or one venue, into another. Each merge is one transaction that holds every lock."""

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import Literal

from more_itertools import chunked, map_reduce

from venuerec.cypher.aliases import locked_aliases
from venuerec.cypher.changes import note_deleted, note_venues
from venuerec.cypher.experiments import Exposure, put_exposures
from venuerec.cypher.feedback import save_shown
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.pairs import Changes, open_pairs
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.promotions import replace_promoted
from venuerec.cypher.rules import read_rules
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.users import inherit_home, save_dismissals, unknown_user
from venuerec.cypher.venue_state import VenueState
from venuerec.cypher.venue_writes import change_venues, read_venues
from venuerec.cypher.venues import remove_venues, unknown_venue
from venuerec.domain.aliases import Aliases
from venuerec.domain.counting import PairHistory
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback_history import feedback_in, feedback_properties, joined
from venuerec.domain.tombstones import fingerprint, venue_subject

BATCH = 2000  # pairs

Pair = tuple[str, str]


def merge_users(graph: Graph, old: str, into: str) -> None:
    """The user that it is merged into is created if need be."""

    def work(transaction: Transaction) -> None:
        new = _target(locked_aliases(transaction, [old, into]).users, old, into)
        if new is None:
            return
        found = transaction.run("merges/venues_of", user=old)
        if not found:
            raise unknown_user(old)
        (venues, dismissed), aliases = found[0], Aliases(users={old: new})
        inherit_home(transaction, old, new)
        if dismissed:
            save_dismissals(transaction, new, add=dismissed)
        _move_pairs(transaction, [(old, venue) for venue in venues], aliases)
        _move_exposures(transaction, transaction.run("merges/take_exposures_of", user=old)[0][0], aliases)
        transaction.run("users/delete", user=old)
        note_deleted(transaction, [old])
        _link(transaction, "user", old, new, fingerprint)

    graph.write(work)


def merge_venues(graph: Graph, old: str, into: str) -> None:
    def work(transaction: Transaction) -> None:
        new = _target(locked_aliases(transaction, [old, into]).venues, old, into)
        if new is None:
            return
        stored = read_venues(transaction, [old, new])
        for venue in sorted({old, new} - stored.keys()):
            raise unknown_venue(venue)
        private = {venue for venue, one in read_privacy_facts(transaction, [old, new]).items() if one.private}
        (users, dismissing), aliases = (
            transaction.run("merges/users_of", venue=old)[0],
            Aliases({}, {old: new}),
        )
        _move_pairs(transaction, [(user, old) for user in users], aliases)
        duplicate, kept = (VenueState.from_properties(stored[id_]) for id_ in (old, new))
        _move_facts(transaction, duplicate, kept, private)
        for user in dismissing:
            save_dismissals(transaction, user, add=[new], remove=[old])
        _move_exposures(transaction, transaction.run("merges/take_exposures_with", venue=old)[0][0], aliases)
        replace_promoted(transaction, [old], [new])
        remove_venues(transaction, {old: {}})
        note_venues(transaction, [new])
        _link(transaction, "venue", old, new, lambda venue: fingerprint(venue_subject(venue)))

    graph.write(work)


def _target(aliases: Mapping[str, str], old: str, into: str) -> str | None:
    """None if the merge has been done."""
    new = aliases.get(into, into)
    if old == into:
        raise InputError(f"{old!r} cannot be merged into itself.", "Give the other id as `from`.")
    if old == new:
        raise ConflictError(f"{into!r} has been merged into {old!r}.", "A merge cannot be turned round.")
    # Two accounts that signed in on one device must not become one.
    if aliases.get(old, new) != new:
        raise ConflictError(
            f"{old!r} has been merged into {aliases[old]!r}.", f"If that is {into!r} too, give it as `from`."
        )
    return None if old in aliases else new


def _move_pairs(transaction: Transaction, pairs: list[Pair], aliases: Aliases) -> None:
    """Not through `record`: an earlier erasure under one id must not take what the other has stored."""
    for some in chunked(pairs, BATCH):
        moves = {pair: (aliases.user(pair[0]), aliases.venue(pair[1])) for pair in some}
        by_user = map_reduce([*moves, *moves.values()], itemgetter(0), itemgetter(1))
        stored = open_pairs(transaction, by_user, {venue for _, venue in moves.values()}, shown=by_user)
        changes, showings = Changes(), {}
        for old, new in moves.items():
            visit = stored.visit_of(*new).joined(stored.visit_of(*old))
            said = joined(stored.feedback_of(*old), stored.feedback_of(*new))
            changes.renew(stored, old, PairHistory(), [])
            changes.renew(stored, new, visit, said)
            if old in stored.shown:
                shown = (feedback_in(stored.shown.get(pair, ("", {}))[1]) for pair in (old, new))
                showings[new] = feedback_properties(joined(*shown))
        changes.save(transaction)
        if showings:
            save_shown(transaction, showings, stored, stored.venues, awaited=True)


def _move_facts(transaction: Transaction, old: VenueState, new: VenueState, private: set[str]) -> None:
    """After the pairs have moved. `private` has those of the two that were so before."""
    id_, meaning = new.facts.id, read_rules(transaction).meaning
    was_home = meaning(old.facts.categories, old.facts.category_ids).residence
    new.inherit(old, facts=True)
    merged = meaning(new.facts.categories, new.facts.category_ids)
    facts = read_privacy_facts(transaction, [id_])[id_]._replace(
        residence=merged.residence, categorised=bool(merged.kinds), withheld=new.withheld
    )
    listed = not (facts.private or new.facts.hidden)
    if listed and (id_ in private or was_home):
        raise ConflictError(
            f"The merge would make the private venue {id_ if id_ in private else old.facts.id!r} public.",
            f"If it is nobody's home, hide {id_!r}, merge, and show it again.",
        )
    told = not (listed and old.facts.id in private)
    change_venues(transaction, [id_], lambda state: state.inherit(old, facts=told), create=False)


def _move_exposures(transaction: Transaction, taken: Iterable[list[object]], aliases: Aliases) -> None:
    exposures = (
        one._replace(user=aliases.user(one.user), venues=list(map(aliases.venue, one.venues)))
        for one in map(Exposure._make, taken)
    )
    for some in chunked(exposures, BATCH):
        put_exposures(transaction, some)


def _link(
    transaction: Transaction, of: Literal["user", "venue"], old: str, new: str, key: Callable[[str], str]
) -> None:
    """Has the old id, and its own aliases, stand for the new, whose tombstone takes in the old one's."""
    found = transaction.run("visits/tombstones", batch={"subjects": [[id_, key(id_)] for id_ in (old, new)]})
    theirs, ours = (dict(found[0]["tombstones"]).get(id_, {}) for id_ in (old, new))
    aliases, when = [*theirs.get("aliases", ()), old], "erased_at" if of == "user" else "deleted_at"
    joined = {
        "id": key(new),
        "aliases": [*ours.get("aliases", ()), *aliases],
        "checkins": sorted({*ours.get("checkins", ()), *theirs.get("checkins", ())}),
        when: max(ours.get(when, 0), theirs.get(when, 0)) or None,
    }
    links = [{"id": key(id_), "of": of, "alias": id_, "merged_into": new, "aliases": None} for id_ in aliases]
    transaction.run("merges/save_tombstones", batch={"stones": [joined, *links]})
    touch_catalogue(transaction)
