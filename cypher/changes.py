"""The change feed, by which an index learns of every write, whoever made it.

Each lock numbers the writes made under it, in a range of its own, and a user or a venue carries the number
of its last write as its `version`. The changes since a cursor are then a range in an index of Neo4j's, so
there is no log to prune. A venue that a check-in made is found through its visitor, and a deletion leaves
only a checksum of the id.

A lock's `awaited` is its last write that the next request must see. A load's batches leave it alone: they are
read in the background, until the load ends by changing the catalogue's token.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import STRIPES
from venuerec.cypher.store import only_row


class Head(NamedTuple):
    """Equal to a cursor's `head` while nothing that a request must see has been written since."""

    epoch: str
    catalogue: str
    awaited: int


class Cursor(NamedTuple):
    epoch: str  # changes with a reset or a bulk import, which the change feed does not follow
    catalogue: str
    writes: list[int]  # by lock
    awaited: list[int]

    @property
    def head(self) -> Head:
        return Head(self.epoch, self.catalogue, sum(self.awaited))


class ChangedIds(NamedTuple):
    cursor: Cursor
    users: list[str]
    venues: list[str]
    deleted: set[int]  # checksums of users' and venues' ids


def checksum(id_: str) -> int:
    return crc32(id_.encode())


def note_venues(transaction: Transaction, ids: Sequence[str]) -> None:
    """For venues whose facts have changed. The caller holds every lock, and touches the catalogue."""
    transaction.run("changes/note_venues", batch={"ids": list(ids)})


def note_deleted(transaction: Transaction, ids: Iterable[str]) -> None:
    """For users or venues that are gone. The caller holds every lock, and touches the catalogue."""
    transaction.run("changes/note_deleted", batch={"checksums": list(map(checksum, ids))})


def read_head(graph: Graph) -> Head:
    return Head._make(only_row(graph.run_on_leader("changes/head")))


def read_cursor(graph: Graph) -> Cursor:
    """The latest point. Take it before reading the graph: what changes meanwhile is then read again."""
    beyond = [2**63 - 1] * STRIPES
    return _read(graph, Cursor("", "", beyond, beyond), loads=True).cursor


def read_changes(graph: Graph, cursor: Cursor, *, loads: bool) -> ChangedIds | None:
    """None if the graph was emptied, replaced or put back to an earlier copy, and must be read again."""
    page = _read(graph, cursor, loads=loads)
    went_back = any(map(int.__lt__, page.cursor.writes, cursor.writes))
    return None if went_back or page.cursor.epoch != cursor.epoch else page


def _read(graph: Graph, cursor: Cursor, *, loads: bool) -> ChangedIds:
    found = graph.run_on_leader("changes/since", cursor=cursor._asdict(), loads=loads)
    epoch, catalogue, stripes = only_row(found)
    page = ChangedIds(Cursor(epoch, catalogue, [*cursor.writes], [*cursor.awaited]), [], [], set())
    for stripe, writes, awaited, users, venues, deleted in stripes:
        page.cursor.writes[stripe], page.cursor.awaited[stripe] = writes, awaited
        page.users.extend(users)
        page.venues.extend(venues)
        page.deleted.update(deleted)
    return page
