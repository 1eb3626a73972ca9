"""Locations, held as latitude + longitude × i so that one array carries both. 0 means none."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely
from numpy.typing import NDArray

from venuerec.loaders.reading.numbers import Numbers, missing, parse_numbers
from venuerec.loaders.reading.roles import Role
from venuerec.loaders.reading.stream import Mask, by_distinct, filled, matching

Locations = NDArray[np.complex128]

_DEGREES = r"[-+]?\d+(?:\.\d+)?(?:[eE]-\d+)?"
_PAIR = rf"\(?\s*({_DEGREES})\s*[,;]\s*({_DEGREES})\s*\)?"
_WELL_KNOWN_TEXT = r"(?is)(SRID=4326;)?((MULTI)?(POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)[ ZM]*\(.*"
_WELL_KNOWN_BINARY = r"(?i)0[01][0-9a-f]{40,}"  # in hexadecimal, as PostGIS and our Parquet reader give it


def holds_points(cells: pa.Array) -> bool:
    forms = f"{_PAIR}|({_WELL_KNOWN_TEXT})|({_WELL_KNOWN_BINARY})"
    return bool(matching(cells, forms).sum() * 2 > filled(cells).sum())


def parse_locations(cells: Mapping[Role, pa.Array]) -> tuple[Locations, Mask]:
    """The rows' locations, and which rows state one that cannot be, or 0,0."""
    if Role.LATITUDE in cells:
        texts = cells[Role.LATITUDE], cells[Role.LONGITUDE]
    else:
        texts = tuple(pc.replace_substring_regex(cells[Role.POINT], f"^{_PAIR}$", n) for n in (r"\1", r"\2"))
    latitudes, longitudes = map(parse_degrees, texts)
    if Role.LATITUDE not in cells:
        for form, parse in {_WELL_KNOWN_TEXT: shapely.from_wkt, _WELL_KNOWN_BINARY: shapely.from_wkb}.items():
            rows = matching(cells[Role.POINT], form)
            shapes = pc.replace_substring_regex(cells[Role.POINT].filter(rows), "(?i)^SRID=4326;", "")
            # Shapely refuses curves. The report counts the venues that are left without a location.
            with np.errstate(all="ignore"), suppress(shapely.errors.ShapelyError, NotImplementedError):
                points = shapely.point_on_surface(parse(np.asarray(shapes), on_invalid="ignore"))
                longitudes[rows], latitudes[rows] = shapely.bounds(points)[:, :2].T
    possible = (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 180)
    locations = np.where(possible, latitudes, 0) + 1j * np.where(possible, longitudes, 0)
    spoiled = locations == 0
    if spoiled.any():
        spoiled &= ~(missing(texts[0]) & missing(texts[1]))
    return locations, spoiled


def has_locations(roles: Mapping[Role, object]) -> bool:
    return Role.LATITUDE in roles or Role.POINT in roles


def as_pair(location: complex) -> tuple[float, float] | None:
    return (float(location.real), float(location.imag)) if location else None


def parse_degrees(cells: pa.Array) -> Numbers:
    """Degrees never run to thousands, so a comma can only be a decimal mark."""
    return by_distinct(lambda texts: parse_numbers(pc.replace_substring(texts, ",", "."), "."), cells)
