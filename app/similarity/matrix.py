"""The full venue × venue matrix, for a few hundred venues."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from venuerec.app.similarity.measures import Measure, VenuePairs, VenueSums, similarity
from venuerec.app.similarity.options import MAX_VENUES
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.errors import InputError


def check_matrix_size(venues: int) -> None:
    if venues > MAX_VENUES:
        raise InputError(
            f"A matrix holds at most {MAX_VENUES} venues, not {venues:,}.", "Choose fewer venues."
        )


def similarity_matrix(visits: csr_array, measure: Measure, users: int | None = None) -> Floats:
    """Every column of a users × venues matrix against every other. Give `users` if some have no row."""
    venues = np.arange(visits.shape[1])
    check_matrix_size(len(venues))
    counts = visits.astype(np.float64)
    went = counts.sign()
    common, dot = (went.T @ went).toarray("C"), (counts.T @ counts).toarray("C")
    return similarity(measure, VenuePairs(VenueSums.of(counts, users), venues[:, None], venues, common, dot))


def as_dissimilarity(matrix: Floats) -> Floats:
    """1 − similarity, for clusters and maps. Co-occurrence, which has no ceiling, is scaled to 1 first."""
    others = ~np.eye(len(matrix), dtype=bool)
    return np.where(others, 1 - matrix / matrix.max(where=others, initial=1), 0)


def cluster_order(matrix: Floats) -> Positions:
    """An order of the venues that puts similar ones side by side, so that clusters show as blocks."""
    if len(matrix) < 3:
        return np.arange(len(matrix))
    distances = squareform(as_dissimilarity(matrix), checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))
