"""Users: their homes and dismissals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from venuerec.cypher.aliases import aliases_among
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.pairs import aliases_met, open_pairs
from venuerec.domain.counting import Source
from venuerec.domain.edits import Edits
from venuerec.domain.errors import InputError, NotFoundError
from venuerec.domain.records import UserFacts

MAX_DISMISSALS = 10_000


def unknown_user(user: str) -> NotFoundError:
    return NotFoundError(f"There is no user {user!r}.", "Ids are text: check case and leading zeros.")


def require_user(graph: Graph, user: str) -> None:
    if not graph.read("users/exists", user=user)[0]["known"]:
        raise unknown_user(user)


def search_users(graph: Graph, prefix: str, offset: int, limit: int) -> list[tuple[str, int]]:
    """Ids in order, each with the number of venues visited."""
    return [(user, n) for user, n in graph.read("users/search", prefix=prefix, offset=offset, limit=limit)]


def save_users(
    graph: Graph,
    users: Sequence[UserFacts],
    *,
    unless_erased: bool,
    source: Source = Source.REQUEST,
    restored: Mapping[str, Edits] | None = None,
) -> int:
    """Creates them if need be. Returns how many homes were held back, as they were edited since."""

    def work(transaction: Transaction) -> int:
        stored = open_pairs(transaction, {user.id: () for user in users})
        tombstones, aliases = stored.tombstones, aliases_met(stored, stored.venues, ())
        if aliases:
            tombstones = open_pairs(transaction, {aliases.user(user.id): () for user in users}).tombstones
        before = _read_homes(transaction, [aliases.user(user.id) for user in users])
        after, held = dict[str, tuple[UserFacts, Edits]](), 0
        for stated in users:
            id_ = aliases.user(stated.id)
            if unless_erased and id_ in tombstones and tombstones[id_].erased_at is not None:
                continue
            facts, edits = after.get(id_) or before.get(id_) or (UserFacts(id_), Edits(id_))
            if id_ != stated.id and source is not Source.REQUEST and (facts.home or edits.edited):
                continue  # under an alias, a file only fills in
            edits = (restored or {}).get(id_) or Edits(id_, {*edits.edited}, [*edits.superseded])
            taken = _take_home(facts, replace(stated, id=id_), edits, source)
            held += taken is None
            after[id_] = taken or facts, edits
        _save_homes(transaction, [home for id_, home in after.items() if home != before.get(id_)])
        return held

    return graph.write(work)


def inherit_home(transaction: Transaction, old: str, new: str) -> None:
    """For a merge, under every lock. Creates the new user if need be."""
    homes = _read_homes(transaction, [old, new])
    (theirs, their_edits), (ours, edits) = homes[old], homes.get(new, (UserFacts(new), Edits(new)))
    if theirs.home and (not ours.home or ours.located_by_ip > theirs.located_by_ip):
        ours = replace(theirs, id=new)
        edits.edited |= their_edits.edited
    _save_homes(transaction, [(ours, edits)])


def _read_homes(transaction: Transaction, ids: list[str]) -> dict[str, tuple[UserFacts, Edits]]:
    homes = {}
    for row in transaction.run("users/homes", batch={"ids": ids})[0]["users"]:
        home = row["home"] and (row["home"].latitude, row["home"].longitude)
        edits = Edits.from_properties({key: value for key, value in row.items() if value is not None})
        homes[row["id"]] = UserFacts(row["id"], home, bool(row["located_by_ip"])), edits
    return homes


def _save_homes(transaction: Transaction, homes: list[tuple[UserFacts, Edits]]) -> None:
    rows = [
        {
            "id": user.id,
            "stripe": stripe_of(user.id),
            "home": user.home,
            "properties": edits.properties() | {"located_by_ip": user.located_by_ip if user.home else None},
        }
        for user, edits in homes
    ]
    transaction.run("users/save", batch={"users": rows})


def _take_home(stored: UserFacts, news: UserFacts, edits: Edits, source: Source) -> UserFacts | None:
    """None if it is held back. A place guessed from an address never replaces one that was given."""
    if not news.home or (news.located_by_ip and stored.home and not stored.located_by_ip):
        return stored
    before, stated = {"home": stored.home} if stored.home else {}, {"home": news.home}
    if source is Source.REQUEST:
        edits.note_edit(before, stated)
    elif source is Source.FILE:
        if edits.held_back(before, stated):
            return None
        edits.note_load(before, stated, stated, ())
    return news


def change_dismissals(graph: Graph, user: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
    def work(transaction: Transaction) -> None:
        open_pairs(transaction, {user: ()})  # any one lock holds off merges
        aliases = aliases_among(transaction.run, [user, *add, *remove])
        added, removed = (list(dict.fromkeys(map(aliases.venue, venues))) for venues in (add, remove))
        dismissed = save_dismissals(transaction, aliases.user(user), added, removed)
        # Merges can take a user past the limit, and a restore brings all of theirs at once.
        if dismissed > MAX_DISMISSALS and len(add) == 1:
            raise InputError(f"A user can dismiss at most {MAX_DISMISSALS:,} venues.", "Restore some first.")

    graph.write(work)


def save_dismissals(
    transaction: Transaction, user: str, add: Sequence[str], remove: Sequence[str] = ()
) -> int:
    """Returns how many the user then has."""
    change = {"add": list(add), "remove": list(remove)}
    found = transaction.run("users/dismiss", user=user, stripe=stripe_of(user), change=change)
    if not found:
        raise unknown_user(user)
    return int(found[0]["dismissed"])
