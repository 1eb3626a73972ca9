"""Venues as GeoJSON (RFC 7946)."""

from collections.abc import Mapping
from typing import Any, Literal

from typing_extensions import TypedDict


class GeoJsonFeature(TypedDict):
    type: Literal["Feature"]
    id: str
    geometry: dict[str, Any] | None
    properties: dict[str, Any]


class FeatureCollection(TypedDict):
    type: Literal["FeatureCollection"]
    features: list[GeoJsonFeature]


def as_feature(venue: Mapping[str, Any]) -> GeoJsonFeature:
    """From a row with `venue_id`, `latitude` and `longitude`; the other fields become properties."""
    point = {"type": "Point", "coordinates": [venue["longitude"], venue["latitude"]]}
    return GeoJsonFeature(
        type="Feature",
        id=venue["venue_id"],
        geometry=None if venue["latitude"] is None else point,
        properties={key: value for key, value in venue.items() if key not in ("latitude", "longitude")},
    )
