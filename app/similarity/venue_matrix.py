"""Stored venues against each other: their matrix, and its similarities against distance."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import ByDistance, Matrix, compared
from venuerec.app.similarity.copies import sparse_rows
from venuerec.app.similarity.decay import similarity_by_distance
from venuerec.app.similarity.matrix import cluster_order, similarity_matrix
from venuerec.app.similarity.options import MatrixOptions, PairOptions, VenueChoice
from venuerec.cypher.eligibility import Listed
from venuerec.cypher.graph import Graph
from venuerec.cypher.similarity import read_visitor_rows


def visits_to(graph: Graph, venues: list[Listed]) -> tuple[csr_array, int]:
    """Their visitors × these venues, and the number of users in the graph."""
    rows = read_visitor_rows(graph, [venue.venue_id for venue in venues])
    return sparse_rows(rows.columns, rows.counts, len(venues)), rows.users


def venue_matrix(graph: Graph, settings: Settings, options: MatrixOptions) -> Matrix:
    venues = options.venues(graph, settings)
    visits, users = visits_to(graph, venues)
    matrix = similarity_matrix(visits, options.measure, users)
    common = similarity_matrix(visits, "cooccurrence", users).astype(int)
    order = cluster_order(matrix) if options.order == "cluster" else np.arange(len(venues))
    return Matrix(
        measure=options.measure,
        venues=compared([venues[position] for position in order], options.point),
        left_out=_left_out(options, venues),
        similarity=matrix[np.ix_(order, order)],
        common=common[np.ix_(order, order)],
    )


def venues_by_distance(graph: Graph, settings: Settings, options: PairOptions) -> ByDistance:
    venues = options.venues(graph, settings)
    visits, users = visits_to(graph, venues)
    latitude, longitude = np.array([(v.latitude, v.longitude) for v in venues], float).reshape(-1, 2).T
    decay = similarity_by_distance(similarity_matrix(visits, options.measure, users), latitude, longitude)
    pairs: Any = decay.pairs.round({"distance_km": 3}).to_dict("list")
    bands: Any = decay.bands.to_dict("records")
    return ByDistance(
        measure=options.measure,
        venues=compared(venues, options.point),
        left_out=_left_out(options, venues),
        pairs=pairs,
        bands=bands,
        rank_correlation=decay.rank_correlation,
    )


def _left_out(choice: VenueChoice, venues: list[Listed]) -> list[str]:
    return sorted(set(choice.candidate) - {venue.venue_id for venue in venues})
