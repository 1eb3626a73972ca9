"""Users: their histories, homes and dismissals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.pairs import open_pairs
from venuerec.domain.counting import log_weight
from venuerec.domain.errors import InputError, NotFoundError
from venuerec.domain.records import UserFacts
from venuerec.domain.tombstones import fingerprint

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


def save_users(graph: Graph, users: Sequence[UserFacts], *, unless_erased: bool) -> None:
    rows = [
        {
            "id": user.id,
            "stripe": stripe_of(user.id),
            "tombstone": fingerprint(user.id),
            "home": user.home,
            "located_by_ip": user.located_by_ip,
        }
        for user in users
    ]

    def work(transaction: Transaction) -> None:
        open_pairs(transaction, {user.id: () for user in users})
        transaction.run("users/save", batch={"users": rows, "unless_erased": unless_erased})

    graph.write(work)


def change_dismissals(graph: Graph, user: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
    def work(transaction: Transaction) -> None:
        change = {"add": list(add), "remove": list(remove)}
        found = transaction.run("users/dismiss", user=user, stripe=stripe_of(user), change=change)
        if not found:
            raise unknown_user(user)
        if found[0]["dismissed"] > MAX_DISMISSALS:
            raise InputError(f"A user can dismiss at most {MAX_DISMISSALS:,} venues.", "Restore some first.")

    graph.write(work)
