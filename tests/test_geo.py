import math

import numpy as np
import pytest

from venuerec.domain.geography import distance_km


@pytest.mark.parametrize(
    ("start", "end", "degrees"),
    [
        ((10, 20), (10, 20), 0),
        ((0, 179.5), (0, -179.5), 1),
        ((60, 0), (60, 180), 60),
        ((-12, -94), (12, 86), 180),
    ],
)
def test_distance_is_the_arc_on_neo4js_sphere(start, end, degrees):
    assert distance_km(*start, *end) == pytest.approx(math.radians(degrees) * 6378.14)


def test_one_point_is_measured_against_many_and_an_unknown_place_has_no_distance():
    np.testing.assert_allclose(distance_km(0, 0, [1, None], [0, None]), [111.3195432, np.nan])
