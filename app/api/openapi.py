"""What the OpenAPI document says beyond the routes' own types: keys, GeoJSON and problems."""

from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from venuerec.app.api.guard import PROTECTED
from venuerec.app.api.responses import PROBLEM, Problem
from venuerec.loaders.geojson import FeatureCollection

DESCRIPTION = """Venue recommendations from check-ins, answered live from Neo4j.

Ids are text: percent-encode them in paths. Errors are RFC 9457 problem documents."""

PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused; `detail` says why."},
    503: {"model": Problem, "description": "Neo4j is down or overloaded. Try again after `Retry-After`."},
}


def or_geojson(model: Any) -> dict[int | str, dict[str, Any]]:
    """For a route that takes `format=geojson`."""
    features = {"schema": {"$ref": "#/components/schemas/FeatureCollection"}}
    return {200: {"model": model, "content": {"application/geo+json": features}}}


def complete_document(api: FastAPI, *, keyed: bool) -> None:
    """Builds the document now, and corrects FastAPI's copy of it in place."""
    document = api.openapi()
    components = document["components"]
    collection = TypeAdapter(FeatureCollection).json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"] |= collection.pop("$defs") | {"FeatureCollection": collection}
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            if keyed and path.startswith(PROTECTED):
                operation["security"] = [{"key": []}]
            for status in map(str, PROBLEMS):
                response = operation["responses"][status]
                response["content"] = {PROBLEM: {"schema": {"$ref": "#/components/schemas/Problem"}}}
