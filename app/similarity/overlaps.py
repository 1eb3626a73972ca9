"""Stored venues against each other, from the strengths in the index."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.index.index import Index
from venuerec.app.similarity.measures import BY_COUNTS, Measure, VenuePairs, VenueSums, similarity
from venuerec.app.similarity.visit_matrix import Compared, VisitMatrix
from venuerec.domain.arrays import Floats, Positions


def sums_of(index: Index) -> VenueSums:
    totals = index.totals
    return VenueSums(totals.voters.astype(float), totals.strength, totals.squares, len(index.users.positions))


def visits_to(index: Index, venues: Positions, *, everyone: bool = False) -> csr_array:
    """Their visitors × these distinct venues. With `everyone`, the other users get empty rows."""
    columns, entries = index.visits.columns, _votes(index, index.visits.at_venues(venues))
    visitors, rows = np.unique(columns.users[entries], return_inverse=True)
    places = np.zeros(len(index.venues.rows), np.int32)
    places[venues] = np.arange(len(venues))
    cells = rows.astype(np.int32), places[columns.venues[entries]]
    height = len(index.users.positions) if everyone else len(visitors)
    return csr_array((columns.strengths[entries], cells), shape=(height, len(venues)))


def between(index: Index, venues: Positions, others: Positions, measure: Measure) -> Floats:
    """Venues × others."""
    both, places = np.unique(np.concatenate([venues, others]), return_inverse=True)
    a, b, visits = places[: len(venues)], places[len(venues) :], visits_to(index, both)
    if measure not in BY_COUNTS:
        visits.data[:] = 1
    products = (visits[:, a].T @ visits).toarray()[:, b]
    return similarity(measure, VenuePairs(sums_of(index), venues[:, None], others, products, products))


def with_all_others(
    index: Index, venues: Positions, measure: Measure, *, count_common: bool = False
) -> Iterator[Compared]:
    """Each of these distinct venues against every venue that shares a visitor with it, some at a time."""
    table, width = index.visits, len(index.venues.rows)
    entries = _votes(index, table.at_venues(venues))
    visitors, rows = np.unique(table.columns.users[entries], return_inverse=True)
    cells = table.columns.venues[entries], rows.astype(np.int32)
    by_venue = csr_array((table.columns.strengths[entries], cells), shape=(width, len(visitors)))
    entries, starts = (
        table.of_users(visitors),
        np.append(0, table.lengths[visitors].cumsum()).astype(np.int32),
    )
    by_user = csr_array(
        (table.columns.strengths[entries], table.columns.venues[entries], starts),
        shape=(len(visitors), width),
    )
    by_user.eliminate_zeros()
    matrix = VisitMatrix(by_venue, by_user, sums_of(index))
    return (matrix.compare(block, measure, count_common=count_common) for block in matrix.blocks(venues))


def _votes(index: Index, entries: Positions) -> Positions:
    return entries[index.visits.columns.strengths[entries] > 0]
