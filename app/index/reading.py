"""Making an index from the graph, and bringing it up to date."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from more_itertools import chunked
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt

from venuerec.app.index.capacity import check_capacity
from venuerec.app.index.ids import Ids
from venuerec.app.index.index import Index, UserDetails, VenueTotals
from venuerec.app.index.sample import read_dormant
from venuerec.app.index.visits import VisitColumns, VisitTable
from venuerec.cypher.aliases import aliases_of, all_aliases
from venuerec.cypher.changes import ChangedIds, checksum, read_changes, read_cursor, read_head
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import (
    FeedbackLists,
    UserRow,
    read_size,
    read_some_counts,
    read_user_rows,
    read_venue_rows,
    venue_ids,
)
from venuerec.cypher.scan import user_ids
from venuerec.domain.aliases import Aliases
from venuerec.domain.arrays import Positions, patched
from venuerec.domain.errors import UnavailableError
from venuerec.domain.privacy import DECISIVE_VISITORS
from venuerec.loaders.garbage import rare_garbage_collection

BATCH = 500  # users or venues in one query: decoding more would keep requests from the interpreter
AHEAD = 8  # batches

Row = TypeVar("Row")


class LiveIndex:
    """One process's index of one database. It is read when it is first asked for."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._updating = Lock()
        self.latest: Index | None = None

    def current(self) -> Index:
        """With every write that was acknowledged before this call."""
        return self.if_current() or self.catch_up()

    def if_current(self) -> Index | None:
        latest = self.latest  # taken first, so that no part of its cursor can be ahead of the head
        return latest if latest and latest.cursor.head == read_head(self._graph) else None

    def catch_up(self, *, loads: bool = False) -> Index:
        """With `loads`, also reads what unfinished loads have written."""
        with self._updating:
            latest = self.latest
            page = latest and read_changes(self._graph, latest.cursor, loads=loads)
            self.latest = _updated(self._graph, latest, page) if latest and page else read_index(self._graph)
            return self.latest


@rare_garbage_collection()
def read_index(graph: Graph) -> Index:
    check_capacity(read_size(graph))
    cursor = read_cursor(graph)
    page = ChangedIds(cursor, list(user_ids(graph)), list(venue_ids(graph)), set())
    return _updated(graph, Index(cursor, aliases=all_aliases(graph.run_on_leader)), page)


def read_excerpt(graph: Graph, users: list[str]) -> Index:
    """Only these users and their venues, of whose totals only enough is read to tell which are private."""
    cursor = read_cursor(graph)
    index = _updated(graph, Index(cursor), ChangedIds(cursor, users, [], set()))
    counts = read_some_counts(graph, index.venues.ids.names, DECISIVE_VISITORS)
    venues = np.arange(len(counts)).repeat([len(some) for some in counts])
    unknown = np.zeros_like(venues)
    some = VisitColumns.of_checkins(unknown, venues, np.fromiter(chain(*counts), float), unknown, unknown)
    totals, dormant = VenueTotals.of(some, len(counts)), read_dormant(graph, index.venues.ids.names)
    return replace(index, totals=totals, whole=False, read_as_dormant=dormant)


def _updated(graph: Graph, index: Index, page: ChangedIds) -> Index:
    """Reads whatever the page names as it is now. That may be later than the page, which does no harm."""
    if page.cursor == index.cursor and not (page.users or page.venues):
        return index
    changed_users = list({*page.users, *_with_checksums(index.users, page.deleted)})
    changed_venues = {*page.venues, *_with_checksums(index.venues.ids, page.deleted)}
    users, venues = index.users.including(changed_users), index.venues.ids.including(changed_venues)

    versions: dict[str, int] = {}
    parts, details = [], dict.fromkeys(changed_users, UserDetails())
    for rows in _in_batches(partial(read_user_rows, graph), sorted(changed_users)):
        venues = venues.including(chain.from_iterable(row.venues + row.feedback.venues for row in rows))
        parts.append(_columns(rows, users, venues))
        versions |= {row.id: row.version for row in rows}
        details |= {row.id: _details(row) for row in rows if row.home or row.dismissed}
    replaced, visits = users.locate(changed_users), VisitColumns.joined(parts)
    del parts
    table = index.visits.replacing(replaced, visits, len(users))

    venue_table, totals = index.venues, _totals(index, table, replaced, len(venues))
    # An erasure later than the page may have taken a home's regular, and left a mark on the venue instead.
    lost_regular = (totals.most[: len(venue_table.ids)] < index.totals.most).nonzero()[0]
    others = filter(None, venues.at(lost_regular) + venues.names[len(venue_table.ids) :])
    if unread := sorted(changed_venues.union(others)):
        found = list(chain.from_iterable(_in_batches(partial(read_venue_rows, graph), unread)))
        venue_table = venue_table.replacing(venues, unread, found)

    return replace(
        index,
        cursor=page.cursor,
        users=users.excluding(set(changed_users).difference(versions)),
        versions=patched(index.versions, len(users), users.locate(versions), list(versions.values())),
        details=_merged(index, details),
        aliases=_aliases(graph, index, {*changed_users}, changed_venues) if page.deleted else index.aliases,
        visits=table,
        venues=venue_table,
        totals=totals,
        sample=index.sample.updated(changed_users, users, table),
    )


def _aliases(graph: Graph, index: Index, users: set[str], venues: set[str]) -> Aliases:
    """They change only with a merge or an erasure, and either deletes someone."""
    old, new = index.aliases, aliases_of(graph.run_on_leader, users | venues)
    return Aliases(
        {alias: user for alias, user in old.users.items() if user not in users} | new.users,
        old.venues | new.venues,  # a venue's outlast it
    )


def _with_checksums(ids: Ids, checksums: set[int]) -> Iterable[str]:
    return (id_ for id_ in ids.positions if checksum(id_) in checksums) if checksums else ()


def _in_batches(read: Callable[[list[str]], list[Row]], ids: list[str]) -> Iterator[list[Row]]:
    """Two at a time, so that Neo4j reads one while Python decodes another."""
    # Neo4j may give up on records that change under it.
    read = Retrying(
        stop=stop_after_attempt(3), retry=retry_if_exception_type(UnavailableError), reraise=True
    ).wraps(read)
    if len(ids) <= BATCH:
        yield read(ids) if ids else []
        return
    with ThreadPoolExecutor(2) as threads:
        for some in chunked(chunked(ids, BATCH), AHEAD):
            yield from threads.map(read, some)


def _columns(rows: Sequence[UserRow], users: Ids, venues: Ids) -> VisitColumns:
    owners, flat = users.locate(row.id for row in rows).astype(np.int32), chain.from_iterable

    def column(lists: Sequence[UserRow | FeedbackLists], name: str) -> Any:
        return np.fromiter(flat(map(attrgetter(name), lists)), getattr(VisitColumns(), name).dtype)

    def pairs(lists: Sequence[UserRow | FeedbackLists]) -> tuple[Positions, Positions]:
        ids = [one.venues for one in lists]
        places = np.fromiter(map(venues.positions.__getitem__, flat(ids)), np.int32)
        return owners.repeat(list(map(len, ids))), places

    checkins = VisitColumns.of_checkins(
        *pairs(rows), *(column(rows, name) for name in ("counts", "first_times", "last_times"))
    )
    feedback = [row.feedback for row in rows]
    if not (size := sum(len(one.venues) for one in feedback)):
        return checkins
    said = {name: column(feedback, name) for name in FeedbackLists._fields[1:]}
    return checkins.with_feedback(
        VisitColumns(*pairs(feedback), counts=np.zeros(size), has_feedback=np.ones(size, np.bool_), **said)
    )


def _details(row: UserRow) -> UserDetails:
    home = (row.home[0], row.home[1]) if row.home else None
    return UserDetails(home, bool(row.located_by_ip), tuple(row.dismissed or ()))


def _merged(index: Index, details: dict[str, UserDetails]) -> dict[str, UserDetails]:
    none, held = UserDetails(), index.details
    if all(held.get(user, none) == new for user, new in details.items()):
        return held
    return {user: own for user, own in (held | details).items() if own != none}


def _totals(before: Index, table: VisitTable, users: Positions, size: int) -> VenueTotals:
    """Summed afresh for each venue whose visits changed: a difference could lose all its digits."""
    old, columns = before.visits, table.columns
    if len(users) > BATCH:
        return VenueTotals.of(columns.at(table.of_everyone()), size)
    differing = _pairs(old, users[users < len(old.starts)]) ^ _pairs(table, users)
    venues = np.array(sorted({pair[1] for pair in differing}), np.intp)
    there = columns.at(table.at_venues(venues))
    fresh = VenueTotals.of(there._replace(venues=venues.searchsorted(there.venues)), len(venues))
    return VenueTotals._make(
        patched(held, size, venues, new) for held, new in zip(before.totals, fresh, strict=True)
    )


def _pairs(table: VisitTable, users: Positions) -> set[tuple[Any, ...]]:
    """With all that totals are made of."""
    own = table.columns.at(table.of_users(users))
    columns = own.users, own.venues, own.counts, own.strengths, own.approving(), own.disliked
    return set(zip(*(column.tolist() for column in (*columns, own.first_times, own.last_times)), strict=True))
