"""Erasing a user or a check-in for good."""

from cypher.counting import Visit
from cypher.eligibility import PRIVATE_CHECKINS
from cypher.errors import NotFoundError
from cypher.graph import Graph, Transaction
from cypher.locks import lock_everyone
from cypher.pairs import Changes, open_pairs
from cypher.store import touch_catalogue
from cypher.tombstones import checkin_fingerprints, fingerprint, stamp_fingerprint
from cypher.users import unknown_user
from cypher.values import now
from cypher.venues import recount


def erase_user(graph: Graph, user: str) -> None:
    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        erased_at = now()
        visits = transaction.run("visits/of_user", user=user)
        postdated = []  # check-ins that the time of erasure does not cover
        for venue, properties, _ in visits:
            for checkin_id, time in Visit.from_properties(properties).checkins():
                if time > erased_at:
                    postdated += checkin_fingerprints(user, venue, checkin_id, time)
        transaction.run("users/withhold_venues", user=user, private_checkins=PRIVATE_CHECKINS)
        exposed = transaction.run("experiments/erase_user", user=user)[0]["deleted"]
        if not transaction.run("users/delete", user=user)[0]["deleted"] and not exposed:
            raise unknown_user(user)
        recount(transaction, [visit["venue"] for visit in visits])
        transaction.run("visits/bury", id=fingerprint(user), erased_at=erased_at, checkins=postdated)
        touch_catalogue(transaction)

    graph.write(work)


def erase_checkin(graph: Graph, user: str, venue: str, checkin_id: str | None, time: int | None) -> None:
    """Erases the check-in with this id or, given no id, the first at this time."""

    def work(transaction: Transaction) -> None:
        handle, properties = open_pairs(transaction, {user: [venue]}).pair(user, venue)
        visit = Visit.from_properties(properties) if handle else Visit()
        checkins = visit.checkins()
        matches = [id_ == checkin_id if checkin_id else moment == time for id_, moment in checkins]
        if not handle or True not in matches:
            raise NotFoundError(
                "There is no such check-in.", "The user's check-ins list their ids and times."
            )
        position = matches.index(True)
        stored_id, stored_time = checkins[position]
        keys = checkin_fingerprints(user, venue, stored_id, stored_time)
        if stored_time in visit.stamped:
            keys.append(stamp_fingerprint(user, venue, stored_time))
        visit.remove(position)
        changes = Changes()
        changes.replace(user, handle, visit)
        changes.save(transaction)
        recount(transaction, [venue])
        transaction.run("visits/bury", id=fingerprint(user), erased_at=None, checkins=keys)
        touch_catalogue(transaction)

    graph.write(work)
