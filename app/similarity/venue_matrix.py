"""Stored venues against each other: their matrix, and its similarities against distance."""

from typing import Any

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import ByDistance, Matrix, compared
from venuerec.app.similarity.decay import similarity_by_distance
from venuerec.app.similarity.matrix import cluster_order
from venuerec.app.similarity.options import MatrixOptions, PairOptions, VenueChoice
from venuerec.app.similarity.overlaps import between
from venuerec.domain.arrays import Positions


def venue_matrix(index: Index, settings: Settings, options: MatrixOptions) -> Matrix:
    venues = options.venues(index, settings)
    if options.order == "cluster":
        venues = venues[cluster_order(between(index, venues, venues, options.measure))]
    return Matrix(
        measure=options.measure,
        venues=compared(index, venues, options.centre),
        left_out=_left_out(index, options, venues),
        message=options.message(index, settings),
        similarity=np.ascontiguousarray(between(index, venues, venues, options.measure)),
        common=between(index, venues, venues, "cooccurrence").astype(int, order="C"),
    )


def venues_by_distance(index: Index, settings: Settings, options: PairOptions) -> ByDistance:
    venues = options.venues(index, settings)
    matrix = between(index, venues, venues, options.measure)
    decay = similarity_by_distance(matrix, *index.venues.columns.coordinates[venues].T)
    pairs: Any = decay.pairs.round({"distance_km": 3}).to_dict("list")
    bands: Any = decay.bands.to_dict("records")
    return ByDistance(
        measure=options.measure,
        venues=compared(index, venues, options.centre),
        left_out=_left_out(index, options, venues),
        message=options.message(index, settings),
        pairs=pairs,
        bands=bands,
        rank_correlation=decay.rank_correlation,
    )


def _left_out(index: Index, choice: VenueChoice, venues: Positions) -> list[str]:
    return sorted(set(choice.candidate).difference(index.venues.ids.at(venues)))
