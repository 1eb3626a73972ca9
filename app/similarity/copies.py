"""Copies of the graph's visits in memory: all of them, or those around some venues."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.similarity.measures import VenueSums
from venuerec.app.similarity.visit_matrix import VisitMatrix
from venuerec.cypher.graph import Graph
from venuerec.cypher.similarity import read_surroundings, stream_histories


@dataclass(frozen=True)
class GraphCopy:
    """The graph's visits, or a part of them. Venues are in order of id, so that ties go by id."""

    ids: list[str]
    matrix: VisitMatrix

    @cached_property
    def columns(self) -> dict[str, int]:
        return {venue: column for column, venue in enumerate(self.ids)}


def copy_whole(graph: Graph) -> GraphCopy:
    seen: dict[str, int] = {}
    columns, counts = [], []
    for venues, how_often in stream_histories(graph):
        columns.append([seen.setdefault(venue, len(seen)) for venue in venues])
        counts.append(np.array(how_often, np.float64))
    ids = sorted(seen)
    visits = sparse_rows(columns, counts, len(ids))[:, [seen[venue] for venue in ids]]
    return GraphCopy(ids, VisitMatrix.of(visits))


def copy_around(graph: Graph, venues: Sequence[str]) -> GraphCopy:
    """Enough to compare these venues with all others, but not the others among themselves."""
    found = read_surroundings(graph, venues)
    ordered = sorted(found.venues)
    ids, rows, counts = [v[0] for v in ordered], [v[1] for v in ordered], [v[2] for v in ordered]
    visitors, total, squares = np.array([venue[3:] for venue in ordered], np.float64).reshape(-1, 3).T
    visits = sparse_rows(rows, counts, found.rows).T.tocsr()
    return GraphCopy(ids, VisitMatrix.of(visits, VenueSums(visitors, total, squares, found.users)))


def sparse_rows(columns: Sequence[list[int]], values: Sequence[Iterable[float]], width: int) -> csr_array:
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    indices = np.fromiter(chain.from_iterable(columns), np.int32)
    data = np.fromiter(chain.from_iterable(values), np.float64)
    return csr_array((data, indices, starts), shape=(len(columns), width))
