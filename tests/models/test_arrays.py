"""The shortcuts that requests take, against the plain ways that they replace."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from venuerec.app.models.arrays import best, sum_rows
from venuerec.domain.geography import distance_km, km_between, to_point, to_points


@pytest.mark.parametrize("chosen", [[], [0], [7, 0, 29, 7, 3]])
def test_a_sum_of_rows_is_what_scipy_gives(chosen):
    random = np.random.default_rng(0)
    cells = random.random((30, 50), dtype=np.float32) * (random.random((30, 50)) < 0.4)
    cells[0] = 0
    matrix, chosen = csr_array(cells), np.array(chosen, dtype=np.int32)
    weights = random.random(len(chosen), dtype=np.float32)
    np.testing.assert_allclose(sum_rows(matrix, chosen, weights), weights @ matrix[chosen], rtol=1e-6)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
@pytest.mark.parametrize("limit", [0, 1, 20, 9000])
def test_the_best_are_the_start_of_a_full_sort(share, limit):
    random = np.random.default_rng(0)
    scores, eligible = random.integers(0, 300, 5000).astype(float), random.random(5000) < share
    ordered = sorted(np.flatnonzero(eligible), key=lambda position: (-scores[position], position))
    assert list(best(scores, eligible, limit)) == ordered[:limit]


def test_distances_between_points_are_great_circles():
    places = np.array([(50.94, 6.96), (50.9401, 6.96), (-50.94, -173.04), (90, 0), (np.nan, np.nan)])
    expected = distance_km(*places[0], *places.T)
    assert km_between(to_point((50.94, 6.96)), to_points(places)) == pytest.approx(
        expected, abs=1e-6, rel=1e-7, nan_ok=True
    )
