"""Reading the whole graph in order of id, a page at a time, while writes go on."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import constrained_batches

from cypher.graph import Graph
from cypher.locks import stripe_of
from cypher.tombstones import fingerprint
from cypher.venue_properties import ATTRIBUTE_PREFIX

PAGE = 5000
PAIRS_AT_ONCE = 10_000

Properties = dict[str, Any]


class StoredUser(NamedTuple):
    id: str
    properties: Properties
    returned: bool  # erased once, and has come back since
    visits: list[tuple[str, bool, Properties]]  # the venue's id, whether it is travel, and the pair


def pages(graph: Graph, query: str) -> Iterator[list[list[Any]]]:
    """Of a query whose rows each start with an id."""
    after = ""
    while rows := graph.run_on_leader(query, page={"after": after, "size": PAGE})[0]["rows"]:
        yield rows
        after = rows[-1][0]


def user_ids(graph: Graph) -> Iterator[str]:
    return (user for page in pages(graph, "scan/user_sizes") for user, _ in page)


def scan_venues(graph: Graph) -> Iterator[Properties]:
    """Private and hidden ones too."""
    return (properties for page in pages(graph, "scan/venues") for _, properties in page)


def scan_users(graph: Graph) -> Iterator[StoredUser]:
    """Each as they were at one moment, with no write half seen. Visits are in order of venue."""
    for page in pages(graph, "scan/user_sizes"):
        for batch in constrained_batches(page, PAIRS_AT_ONCE, get_len=itemgetter(1), strict=False):
            for user in _read_settled(graph, [user for user, _ in batch]):
                user.visits.sort(key=itemgetter(0))
                yield user


def scan_visitors(graph: Graph, venues: Sequence[str]) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each venue that has visitors, with the id, count and last time of each."""
    return ((venue, sorted(rows)) for venue, rows in graph.stream("scan/visitors", batch={"ids": venues}))


def attribute_types(graph: Graph) -> dict[str, set[str]]:
    """The Cypher types, such as STRING and LIST, that each attribute has on some venue."""
    found = graph.run_on_leader("scan/attribute_types", prefix=ATTRIBUTE_PREFIX)
    return {key.removeprefix(ATTRIBUTE_PREFIX): set(types) for key, types in found}


def _read_settled(graph: Graph, ids: list[str]) -> list[StoredUser]:
    # Reading under the locks would stall every writer, so only those who changed meanwhile are read so.
    before = _versions(graph, ids)
    found = _read(graph, ids, locked=False)
    after = _versions(graph, ids)
    if changed := [user for user in ids if user not in after or after[user] != before.get(user)]:
        found |= dict.fromkeys(changed) | _read(graph, changed, locked=True)
    return list(filter(None, map(found.get, ids)))


def _versions(graph: Graph, ids: list[str]) -> dict[str, int]:
    return dict(graph.run_on_leader("scan/versions", batch={"users": ids, "stripes": _stripes(ids)})[0][0])


def _read(graph: Graph, ids: list[str], *, locked: bool) -> dict[str, StoredUser | None]:
    users = [{"id": user, "tombstone": fingerprint(user)} for user in ids]
    batch = {"users": users, "stripes": _stripes(ids) if locked else []}
    return {row[0]: StoredUser(*row) for row in graph.run_on_leader("scan/users", batch=batch)[0]["users"]}


def _stripes(users: Iterable[str]) -> list[int]:
    return sorted(set(map(stripe_of, users)))
