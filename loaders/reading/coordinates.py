"""Locations, held as latitude + longitude × i so that one array carries both. 0 means none."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.loaders.reading.numbers import Numbers, missing, parse_numbers
from venuerec.loaders.reading.roles import Role
from venuerec.loaders.reading.stream import Mask, by_distinct, filled, matching

Locations = NDArray[np.complex128]

_DEGREES = r"[-+]?\d+(?:\.\d+)?(?:[eE]-\d+)?"
_PAIR = rf"\(?\s*({_DEGREES})\s*[,;]\s*({_DEGREES})\s*\)?"
_WELL_KNOWN_TEXT = rf"(?i:(?:SRID=4326;)?POINT)\s*\(\s*({_DEGREES})\s+({_DEGREES})\s*\)"


def holds_points(cells: pa.Array) -> bool:
    return bool(matching(cells, f"{_PAIR}|{_WELL_KNOWN_TEXT}").sum() * 2 > filled(cells).sum())


def parse_locations(cells: Mapping[Role, pa.Array]) -> tuple[Locations, Mask]:
    """The rows' locations, and which rows state one that cannot be, or 0,0."""
    if Role.LATITUDE in cells:
        texts = cells[Role.LATITUDE], cells[Role.LONGITUDE]
    else:
        pairs = pc.replace_substring_regex(cells[Role.POINT], f"^{_WELL_KNOWN_TEXT}$", r"\2,\1")
        texts = tuple(pc.replace_substring_regex(pairs, f"^{_PAIR}$", part) for part in (r"\1", r"\2"))
    latitudes, longitudes = map(_degrees, texts)
    possible = (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 180)
    locations = np.where(possible, latitudes + 1j * longitudes, 0)
    spoiled = locations == 0
    if spoiled.any():
        spoiled &= ~(missing(texts[0]) & missing(texts[1]))
    return locations, spoiled


def has_locations(roles: Mapping[Role, object]) -> bool:
    return Role.LATITUDE in roles or Role.POINT in roles


def as_pair(location: complex) -> tuple[float, float] | None:
    return (float(location.real), float(location.imag)) if location else None


def _degrees(cells: pa.Array) -> Numbers:
    """Degrees never run to thousands, so a comma can only be a decimal mark."""
    return by_distinct(lambda texts: parse_numbers(pc.replace_substring(texts, ",", "."), "."), cells)
