"""Reading the whole graph in order of id, a page at a time, while writes go on."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import constrained_batches

from venuerec.cypher.graph import Graph, Row, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX
from venuerec.domain.errors import UnavailableError
from venuerec.domain.feedback import Feedback
from venuerec.domain.feedback_history import feedback_in
from venuerec.domain.tombstones import fingerprint

PAGE = 5000
PAIRS_AT_ONCE = 10_000

Properties = dict[str, Any]
Run = Callable[..., list[Row]]


class StoredUser(NamedTuple):
    id: str
    properties: Properties
    returned: bool  # erased once, and has come back since
    visits: list[tuple[str, bool, Properties]]  # the venue's id, whether it is travel, and the pair
    feedback: list[tuple[str, bool, Properties]]  # the same, of `FEEDBACK`
    shown: list[tuple[str, bool, Properties]]

    def all_feedback(self) -> dict[str, list[Feedback]]:
        """By venue, in order."""
        found: dict[str, list[Feedback]] = {}
        for venue, _, stored in sorted([*self.feedback, *self.shown], key=itemgetter(0)):
            found.setdefault(venue, []).extend(feedback_in(stored))
        return found


def pages(graph: Graph, query: str) -> Iterator[list[list[Any]]]:
    """Of a query whose rows each start with an id."""
    after = ""
    while rows := graph.run_on_leader(query, page={"after": after, "size": PAGE})[0]["rows"]:
        yield rows
        after = rows[-1][0]


def user_ids(graph: Graph) -> Iterator[str]:
    return (user for page in pages(graph, "scan/user_sizes") for user, _ in page)


def scan_venues(graph: Graph) -> Iterator[Properties]:
    """Private and hidden ones too. One that is deleted as it is read has no id left, and is passed over."""
    return (stored for page in pages(graph, "scan/venues") for _, stored in page if "id" in stored)


def scan_users(graph: Graph) -> Iterator[StoredUser]:
    """Each as they were at one moment, with no write half seen. Visits are in order of venue."""
    for page in pages(graph, "scan/user_sizes"):
        for batch in constrained_batches(page, PAIRS_AT_ONCE, get_len=itemgetter(1), strict=False):
            yield from read_users(graph, [user for user, _ in batch])


def read_users(graph: Graph, ids: list[str]) -> Iterator[StoredUser]:
    for user in _read_settled(graph, ids):
        user.visits.sort(key=itemgetter(0))
        yield user


def attribute_types(graph: Graph) -> dict[str, set[str]]:
    """The Cypher types, such as STRING and LIST, that each attribute has on some venue."""
    found = graph.run_on_leader("scan/attribute_types", prefix=ATTRIBUTE_PREFIX)
    return {key.removeprefix(ATTRIBUTE_PREFIX): set(types) for key, types in found}


def _read_settled(graph: Graph, ids: list[str]) -> list[StoredUser]:
    # Reading under the locks would stall every writer, so only those who changed meanwhile are read so.
    before = _lock(graph.run_on_leader, ids)
    try:
        found = _read(graph.run_on_leader, ids)
    except UnavailableError:  # Neo4j may give up on records that change under it
        found = {}
    after = _lock(graph.run_on_leader, ids)
    changed = [user for user in ids if after.get(user) != before.get(user) or user not in found]

    def read_locked(transaction: Transaction) -> dict[str, StoredUser]:
        _lock(transaction.run, changed)
        return _read(transaction.run, changed)

    if changed:
        found = {user: found[user] for user in found.keys() - changed} | graph.write(read_locked)
    return [found[user] for user in ids if user in found]


def _lock(run: Run, ids: list[str]) -> dict[str, int]:
    """Holds the users' locks until the transaction ends. Returns the versions of those who exist."""
    batch = {"users": ids, "stripes": sorted(set(map(stripe_of, ids)))}
    return dict(run("scan/versions", batch=batch)[0]["versions"])


def _read(run: Run, ids: list[str]) -> dict[str, StoredUser]:
    users = [{"id": user, "tombstone": fingerprint(user)} for user in ids]
    return {row[0]: StoredUser(*row) for row in run("scan/users", batch={"users": users})[0]["users"]}
