"""Erasing a user or a check-in for good."""

from venuerec.cypher.feed import note_deleted, note_venues
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.pairs import Changes, Stored, open_pairs
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.users import unknown_user
from venuerec.cypher.venues import recount
from venuerec.domain.counting import STAMP_WINDOW, Visit
from venuerec.domain.errors import NotFoundError
from venuerec.domain.privacy import REGULAR_CHECKINS as PRIVATE_CHECKINS
from venuerec.domain.tombstones import Tombstone, fingerprint
from venuerec.domain.values import now


def erase_user(graph: Graph, user: str) -> None:
    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        tombstone = _tombstone(open_pairs(transaction, {user: []}), user)
        tombstone.erased_at = now()
        visits = transaction.run("visits/of_user", user=user)
        for venue, properties, _ in visits:
            visit = Visit.from_properties(properties)
            for position, time in enumerate(visit.times):
                # The time of erasure covers the rest, even where a log's clock differs from ours.
                if time > tombstone.erased_at - 2 * STAMP_WINDOW:
                    tombstone.bury(venue, visit, position)
        transaction.run("users/withhold_venues", user=user, private_checkins=PRIVATE_CHECKINS)
        exposed = transaction.run("experiments/erase_user", user=user)[0]["deleted"]
        if not transaction.run("users/delete", user=user)[0]["deleted"] and not exposed:
            raise unknown_user(user)
        recount(transaction, [visit["venue"] for visit in visits])
        note_venues(transaction, [visit["venue"] for visit in visits])
        note_deleted(transaction, [user])
        _save(transaction, tombstone)

    graph.write(work)


def erase_checkin(graph: Graph, user: str, venue: str, checkin_id: str | None, time: int | None) -> None:
    """Erases the check-in with this id or, given no id, the first at this time."""

    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        stored = open_pairs(transaction, {user: [venue]})
        handle, properties = stored.pair(user, venue)
        visit = Visit.from_properties(properties)
        matches = [id_ == checkin_id if checkin_id else moment == time for id_, moment in visit.checkins()]
        if not handle or True not in matches:
            raise NotFoundError(
                "There is no such check-in.", "The user's check-ins list their ids and times."
            )
        position, tombstone, changes = matches.index(True), _tombstone(stored, user), Changes()
        tombstone.bury(venue, visit, position)
        visit.remove(position)
        changes.replace(user, handle, visit)
        changes.save(transaction)
        recount(transaction, [venue])
        _save(transaction, tombstone)

    graph.write(work)


def _tombstone(stored: Stored, user: str) -> Tombstone:
    return stored.tombstones.get(user) or Tombstone(user, None, set())


def _save(transaction: Transaction, tombstone: Tombstone) -> None:
    keys = sorted(tombstone.checkins)
    transaction.run(
        "visits/bury", id=fingerprint(tombstone.user), erased_at=tombstone.erased_at, checkins=keys
    )
    touch_catalogue(transaction)
