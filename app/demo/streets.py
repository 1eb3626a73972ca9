"""Where things stand: a street grid per neighbourhood, on the two banks of a river."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from venuerec.app.demo.definitions import NEIGHBOURHOODS
from venuerec.domain.geography import EARTH_RADIUS_KM

CENTRE = (54.75, 2.0)  # on the Dogger Bank, where it cannot be taken for a real town
BLOCK_KM = 0.4
HALF_RIVER_KM = 0.16
ON_THE_HIGH_STREETS = 0.25
ON_THE_QUAY = 0.2  # in a neighbourhood within RIVERSIDE_KM of the water
RIVERSIDE_KM = 1.6

Floats = NDArray[np.float64]


def addresses(neighbourhoods: NDArray[np.int64], rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A latitude and a longitude in each of these neighbourhoods. Points are complex: east + north·i."""
    area = pd.DataFrame(NEIGHBOURHOODS).iloc[neighbourhoods]
    count = len(area)
    along, across = rng.triangular(-1.4, 0, 1.4, (2, count)) * area["radius"].to_numpy()
    street = np.round(across / BLOCK_KM) * BLOCK_KM * (rng.random(count) > ON_THE_HIGH_STREETS)
    kerb = rng.normal(0, 0.008, count)
    turn = np.radians(area["bearing"].to_numpy() + rng.choice([0, 90], count))
    centre = area["east"].to_numpy() + 1j * area["north"].to_numpy()
    point = centre + (along + 1j * (street + kerb)) * np.exp(1j * turn)

    # Some places line the quay on their neighbourhood's side, and so does whatever fell in the water.
    from_river = centre.imag - _river(centre.real)
    bank = np.sign(from_river)
    on_quay = (np.abs(from_river) < RIVERSIDE_KM) & (rng.random(count) < ON_THE_QUAY)
    inland = np.where(on_quay, 0, bank * (point.imag - _river(point.real)))
    north = _river(point.real) + bank * np.maximum(inland, HALF_RIVER_KM + np.abs(kerb))

    latitude = CENTRE[0] + np.degrees(north / EARTH_RADIUS_KM)
    longitude = CENTRE[1] + np.degrees(point.real / EARTH_RADIUS_KM) / np.cos(np.radians(CENTRE[0]))
    return latitude.round(6), longitude.round(6)


def _river(east: Floats) -> Floats:
    """How far north the middle of the river runs."""
    return 0.45 * np.sin(1.1 * east + 0.3) - 0.12 * east - 0.1
