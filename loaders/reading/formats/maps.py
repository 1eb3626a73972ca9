"""GeoJSON features and Overpass elements as flat objects, each with one latitude and longitude."""

from collections.abc import Iterator
from typing import Any

import shapely

from venuerec.domain.errors import InputError

Object = dict[str, Any]


def from_feature(feature: Object) -> Object:
    properties = feature["properties"] if isinstance(feature.get("properties"), dict) else {}
    named = "id" in feature and "venue_id" not in properties
    return ({"id": feature["id"]} if named else {}) | properties | _location(feature.get("geometry"))


def _location(geometry: Any) -> Object:
    match geometry:
        case {"type": "Point", "coordinates": [longitude, latitude, *_]}:
            return {"latitude": latitude, "longitude": longitude}
        case {"type": _}:
            try:
                point = shapely.geometry.shape(_with_floats(geometry)).point_on_surface()
            except (shapely.errors.ShapelyError, AttributeError, LookupError, TypeError, ValueError):
                return {"latitude": "impossible", "longitude": "impossible"}
            return {} if point.is_empty else {"latitude": f"{point.y:.7f}", "longitude": f"{point.x:.7f}"}
    return {}


def _with_floats(value: Any) -> Any:
    """Numbers are parsed as text, so that ids keep their digits."""
    if isinstance(value, list):
        return [float(item) if isinstance(item, str) else _with_floats(item) for item in value]
    return {key: _with_floats(each) for key, each in value.items()} if isinstance(value, dict) else value


def from_overpass(answer: Object, name: str) -> list[Object]:
    if "error" in str(answer.get("remark")):
        raise InputError(f"{name} is an incomplete answer ({answer['remark']}).", "Run the query again.")
    try:
        return list(_tagged(answer["elements"]))
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{name} is not as Overpass writes it ({error!r}).", "Fetch it again.") from None


def _tagged(elements: list[Object]) -> Iterator[Object]:
    """Those with no tags only outline the others. A way or a relation lies at the centre of its bounds."""
    by_id = {(each.get("type"), str(each.get("id"))): each for each in elements}

    def points(element: Object) -> list[Object]:
        if "lat" in element or "center" in element:
            return [element.get("center", element)]
        parts = [
            *element.get("geometry", ()),
            *(by_id.get(("node", id_)) for id_ in element.get("nodes", ())),
        ]
        for member in element.get("members", ()):
            parts += [member, member["type"] != "relation" and by_id.get((member["type"], member["ref"]))]
        return [point for part in parts if part for point in points(part)]

    for element in elements:
        if "tags" in element:
            location = {}
            if outline := [(float(point["lon"]), float(point["lat"])) for point in points(element)]:
                centre = shapely.multipoints(outline).envelope.centroid
                location = {"latitude": f"{centre.y:.7f}", "longitude": f"{centre.x:.7f}"}
            yield {"@id": f"{element['type']}/{element['id']}", **element["tags"], **location}
