"""The visits that the `item` strategy works on: read live, or from a recent copy where that is slow."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, Thread

from venuerec.app.similarity.copies import GraphCopy, copy_around, copy_whole
from venuerec.cypher.graph import Graph
from venuerec.cypher.versions import read_write_counts
from venuerec.domain.errors import UnavailableError

CHEAP_VISITS = 20_000  # up to here a live read is quick, so a small graph is never copied
RENEW_SECONDS = 25.0
STALE_SECONDS = 55.0  # how long other users' check-ins may go unseen; the promise is a minute
REST = 2  # times as long as a copy took, so that copying never takes more than a third of a core


@dataclass
class _Kept:
    copy: GraphCopy
    catalogue: str
    writes: list[int]
    true_at: float


class Mirror:
    """A copy is dropped at once after an erasure or a change of a venue. No request waits for a new one."""

    def __init__(self) -> None:
        self._kept: _Kept | None = None
        self._copying = Lock()
        self._rest_until = 0.0
        self._asked_before = False

    def covering(self, graph: Graph, venues: Sequence[str]) -> GraphCopy:
        if copy := self._recent(graph):
            return copy
        copy = copy_around(graph, venues)
        # A one-off command asks once, and has no use for a copy of the whole.
        if self._asked_before and copy.matrix.by_user.nnz > CHEAP_VISITS:
            self._renew(graph)
        self._asked_before = True
        return copy

    def _recent(self, graph: Graph) -> GraphCopy | None:
        if not (kept := self._kept):
            return None
        now = time.monotonic()
        catalogue, writes = read_write_counts(graph)
        if (catalogue, writes) == (kept.catalogue, kept.writes):
            kept.true_at = now
        if catalogue != kept.catalogue or now - kept.true_at > STALE_SECONDS:
            self._kept = None
            return None
        if now - kept.true_at > RENEW_SECONDS:
            self._renew(graph)
        return kept.copy

    def _renew(self, graph: Graph) -> None:
        if time.monotonic() >= self._rest_until and self._copying.acquire(blocking=False):
            Thread(target=self._copy, args=[graph], name="mirror", daemon=True).start()

    def _copy(self, graph: Graph) -> None:
        began = time.monotonic()
        try:
            with suppress(UnavailableError):  # requests meet the same outage, and report it
                catalogue, writes = read_write_counts(graph)
                graph.catch_up()
                self._kept = _Kept(copy_whole(graph), catalogue, writes, began)
        finally:
            self._rest_until = time.monotonic() + REST * (time.monotonic() - began)
            self._copying.release()
