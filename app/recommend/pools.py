"""The venues that a filter by category or attribute passes, kept until any venue changes.

A rare category would otherwise cost every request a deep ranking and a scan of the whole catalogue.
"""

from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from venuerec.cypher.eligibility import Filters, if_few
from venuerec.cypher.graph import Graph
from venuerec.cypher.versions import read_catalogue

KEPT = 100


class Pools:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._lock = Lock()
        self._pools: LRUCache[tuple[str, str], list[str] | None] = LRUCache(KEPT)

    def narrowed(self, filters: Filters) -> Filters:
        """Filters that pass the same venues, and name them as candidates if they are few."""
        if filters.candidates is not None or not (filters.categories or filters.attributes):
            return filters
        # Travel and privacy are left to the request; a check-in can change the latter.
        lasting = Filters(
            filters.categories, attributes=filters.attributes, include_travel=True, include_private=True
        )
        key = read_catalogue(self._graph), repr(lasting)
        with self._lock:
            if key in self._pools:
                return _confined(filters, self._pools[key])
        few = if_few(self._graph, lasting)
        pool = None if few is None else [venue.venue_id for venue in few]
        with self._lock:
            self._pools[key] = pool
        return _confined(filters, pool)


def _confined(filters: Filters, pool: list[str] | None) -> Filters:
    return filters if pool is None else replace(filters, candidates=pool, categories=(), attributes={})
