"""Erasing a user, a check-in or feedback for good."""

from collections.abc import Container
from itertools import filterfalse

from venuerec.cypher.aliases import locked_aliases
from venuerec.cypher.changes import note_deleted, note_venues
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.pairs import Changes, OpenedPairs, open_pairs
from venuerec.cypher.privacy import Loss, keep_private
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.users import unknown_user
from venuerec.cypher.venues import remove_deserted
from venuerec.domain.counting import PairHistory
from venuerec.domain.errors import NotFoundError
from venuerec.domain.feedback import Feedback
from venuerec.domain.feedback_history import feedback_in, feedback_properties
from venuerec.domain.feedback_tombstones import Selection, bury_recent, bury_selection
from venuerec.domain.tombstones import Tombstone, fingerprint
from venuerec.domain.values import now


def erase_user(graph: Graph, user_id: str) -> None:
    """With every id that was merged into them. Those are then aliases no longer, as an alias can be read."""

    def work(transaction: Transaction) -> None:
        user = locked_aliases(transaction, [user_id]).user(user_id)
        tombstone = _tombstone(open_pairs(transaction, {user: []}), user)
        found = transaction.run("visits/of_user", user=user)
        pairs = {venue: PairHistory.from_properties(properties) for venue, properties, _ in found}
        said, moment = _feedback_of(transaction, user, Selection()) or [], now()
        buried = []
        for id_ in (*tombstone.aliases, user):
            stone = tombstone if id_ == user else Tombstone(id_, None, tombstone.checkins.copy())
            stone.erase_all(moment, pairs.items())
            bury_recent(stone, moment, said)
            buried.append({"id": fingerprint(id_), "erased_at": moment, "checkins": sorted(stone.checkins)})
        if tombstone.aliases:
            unlinked = dict.fromkeys(("of", "alias", "aliases", "merged_into"))
            transaction.run("merges/save_tombstones", batch={"stones": [one | unlinked for one in buried]})
        keep_private(transaction, [Loss(user, venue, pair.count, 0) for venue, pair in pairs.items()])
        exposed = transaction.run("experiments/erase_user", user=user)[0]["deleted"]
        if not transaction.run("users/delete", user=user)[0]["deleted"] and not exposed:
            raise unknown_user(user)
        note_deleted(transaction, [user])
        _finish(transaction, user, tombstone, sorted({*pairs, *dict(said)}), visited=pairs)

    graph.write(work)


def erase_checkin(
    graph: Graph, user_id: str, venue_id: str, checkin_id: str | None, time: int | None
) -> None:
    """Erases the check-in with this id or, given no id, the first at this time."""

    def work(transaction: Transaction) -> None:
        aliases = locked_aliases(transaction, [user_id, venue_id])
        user, venue = aliases.user(user_id), aliases.venue(venue_id)
        stored = open_pairs(transaction, {user: [venue]})
        handle, properties = stored.pair(user, venue)
        visit = PairHistory.from_properties(properties)
        matches = [id_ == checkin_id if checkin_id else moment == time for id_, moment in visit.checkins()]
        if not handle or True not in matches:
            raise NotFoundError(
                "There is no such check-in.", "The user's check-ins list their ids and times."
            )
        position, tombstone, changes = matches.index(True), _tombstone(stored, user), Changes()
        tombstone.bury(venue, visit, position)
        before = visit.count
        visit.remove(position)
        keep_private(transaction, [Loss(user, venue, before, visit.count)])
        changes.renew(stored, (user, venue), visit, stored.feedback_of(user, venue))
        changes.save(transaction)
        _finish(transaction, user, tombstone, [venue], visited=[venue])

    graph.write(work)


def erase_feedback(graph: Graph, user_id: str, which: Selection) -> None:
    """It is no error if nothing is selected."""

    def work(transaction: Transaction) -> None:
        aliases = locked_aliases(transaction, [user_id, which.venue])
        user, selection = aliases.user(user_id), which.without(aliases)
        erased = _feedback_of(transaction, user, selection)
        if erased is None:
            raise unknown_user(user)
        venues = sorted(dict(erased))
        stored = open_pairs(transaction, {user: venues}, shown={user: venues})
        if selection.kind:
            stored.rules.check_kind(selection.kind)
        if not erased:
            return
        tombstone, changes = _tombstone(stored, user), Changes()
        bury_selection(tombstone, selection, now(), erased)
        for pair in stored.feedback:
            kept = filterfalse(selection.holds, stored.feedback_of(*pair))
            changes.renew(stored, pair, stored.visit_of(*pair), list(kept))
        for handle, properties in stored.shown.values():
            kept = filterfalse(selection.holds, feedback_in(properties))
            changes.replace(user, handle, feedback_properties(list(kept)))
        changes.save(transaction)
        _finish(transaction, user, tombstone, venues, visited=())

    graph.write(work)


def _feedback_of(
    transaction: Transaction, user: str, selection: Selection
) -> list[tuple[str, Feedback]] | None:
    """Each with its venue. None if there is no such user."""
    found = transaction.run("feedback/of_user", ask=selection._asdict() | {"user": user})
    if not found:
        return None
    return [
        (id_, one)
        for id_, stored, _ in found[0]["pairs"]
        for one in filter(selection.holds, feedback_in(stored))
    ]


def _tombstone(stored: OpenedPairs, user: str) -> Tombstone:
    return stored.tombstones.get(user) or Tombstone(user, None, set())


def _finish(
    transaction: Transaction, user: str, tombstone: Tombstone, venues: list[str], visited: Container[str]
) -> None:
    remove_deserted(transaction, user, venues, visited)
    note_venues(transaction, venues)
    keys = sorted(tombstone.checkins)
    transaction.run("visits/bury", id=fingerprint(user), erased_at=tombstone.erased_at, checkins=keys)
    touch_catalogue(transaction)
