"""The top pairs under cosine, from a kernel that keeps only each row's largest products.

That spares writing out every pair, which is half of the work. It suits cosine alone, whose order within
a row follows from the product once each venue is scaled.
"""

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from venuerec.app.similarity.measures import TIE_DECIMALS, Pairs, Positions, similarity
from venuerec.app.similarity.visit_matrix import Ranked, VisitMatrix, within_first

SPARE = 8  # places beyond the top, so that most ties for the last place are seen whole


def top_by_cosine(matrix: VisitMatrix, k: int, threads: int) -> tuple[Ranked, Positions]:
    """Each venue's best `k`; and the venues left out because a tie runs past the end of their shortlist."""
    venues, by_user = np.arange(matrix.by_user.shape[1]), matrix.by_user
    ones, length = np.ones(len(venues)), k + SPARE
    scale = np.sqrt(similarity("cosine", Pairs(matrix.sums, venues, venues, ones, ones)))
    scaled = csr_matrix(
        (by_user.data * scale[by_user.indices], by_user.indices, by_user.indptr), by_user.shape
    )
    best = sp_matmul_topn(csr_matrix(matrix.by_venue), scaled, length, sort=True, n_threads=threads)

    lengths = np.diff(best.indptr)
    a, b = np.repeat(venues, lengths), best.indices[: best.nnz].astype(np.intp)
    dot = best.data[: best.nnz] / scale.take(b)
    scores = similarity("cosine", Pairs(matrix.sums, a, b, dot, dot))
    rounded = scores.round(TIE_DECIMALS)

    undecided = lengths == length
    starts = best.indptr[:-1][undecided]
    # The last place is at k, not k - 1, since a venue is on its own shortlist.
    undecided[undecided] = rounded[starts + k] == rounded[starts + length - 1]

    # Rows are best first already, and a stable sort is quick to put their few ties in order.
    place = np.cumsum((np.diff(rounded, prepend=0) != 0) | (np.diff(a, prepend=0) != 0))
    order = np.argsort(place * len(venues) + b, kind="stable")
    order = order[(a != b[order]) & ~undecided[a]]
    order = order[within_first(a[order], k)]
    a, b = a[order], b[order]
    common = dot[order].round().astype(int) if matrix.boolean else matrix.count_common(a, b)
    return Ranked(a, b, scores[order], common), np.flatnonzero(undecided)
