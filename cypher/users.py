"""Users: their histories, homes and dismissals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.pairs import open_pairs
from venuerec.domain.counting import Source, log_weight
from venuerec.domain.edits import Edits
from venuerec.domain.errors import InputError, NotFoundError
from venuerec.domain.records import UserFacts

MAX_DISMISSALS = 10_000


class Visited(NamedTuple):
    venue_id: str
    name: str | None
    category: str | None
    latitude: float | None
    longitude: float | None
    travel: bool
    hidden: bool
    checkins: float
    last: int | None  # microseconds since 1970


@dataclass(frozen=True)
class Profile:
    known: bool
    history: list[Visited]  # most visited first
    home: tuple[float, float] | None
    located_by_ip: bool
    dismissed: list[str]


def unknown_user(user: str) -> NotFoundError:
    return NotFoundError(f"There is no user {user!r}.", "Ids are text: check case and leading zeros.")


def history_parameters(user: str | None, counts: Mapping[str, float]) -> dict[str, Any]:
    """How queries are told whose history to use: a stored user's, or these counts by venue."""
    visits = [
        {"venue": venue, "count": count, "weight": log_weight(count)} for venue, count in counts.items()
    ]
    return {"user": user, "visits": visits}


def read_profile(graph: Graph, user: str | None, counts: Mapping[str, float] | None = None) -> Profile:
    (found,) = graph.read("users/profile", ask=history_parameters(user, counts or {}))
    latitude, longitude = found["home"]
    return Profile(
        known=found["known"],
        history=list(map(Visited._make, found["history"])),
        home=None if latitude is None else (latitude, longitude),
        located_by_ip=found["located_by_ip"],
        dismissed=found["dismissed"],
    )


def known_profile(graph: Graph, user: str) -> Profile:
    profile = read_profile(graph, user)
    if not profile.known:
        raise unknown_user(user)
    return profile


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
