"""Users: their homes and dismissals."""

from collections.abc import Mapping, Sequence

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.pairs import open_pairs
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
        tombstones = open_pairs(transaction, {user.id: () for user in users}).tombstones
        found = transaction.run("users/homes", batch={"ids": [user.id for user in users]})[0]["users"]
        stored = {row["id"]: {key: value for key, value in row.items() if value is not None} for row in found}
        rows, held = [], 0
        for user in users:
            if unless_erased and user.id in tombstones and tombstones[user.id].erased_at is not None:
                continue
            old = stored.get(user.id, {"id": user.id})
            home = old.get("home")
            before = UserFacts(
                user.id, home and (home.latitude, home.longitude), old.get("located_by_ip", False)
            )
            edits = (restored or {}).get(user.id) or Edits.from_properties(old)
            after = _take_home(before, user, edits, source)
            held += after is None
            after = after or before
            properties = edits.properties() | {"located_by_ip": after.located_by_ip if after.home else None}
            if user.id not in stored or after != before or edits != Edits.from_properties(old):
                rows.append(
                    {
                        "id": user.id,
                        "stripe": stripe_of(user.id),
                        "home": after.home,
                        "properties": properties,
                    }
                )
        transaction.run("users/save", batch={"users": rows})
        return held

    return graph.write(work)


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
        change = {"add": list(add), "remove": list(remove)}
        found = transaction.run("users/dismiss", user=user, stripe=stripe_of(user), change=change)
        if not found:
            raise unknown_user(user)
        if found[0]["dismissed"] > MAX_DISMISSALS:
            raise InputError(f"A user can dismiss at most {MAX_DISMISSALS:,} venues.", "Restore some first.")

    graph.write(work)
