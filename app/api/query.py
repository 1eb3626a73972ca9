"""Query strings: no route takes a parameter that it does not know, and a quick parser for the busiest."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, TypeVar, get_origin
from urllib.parse import unquote_plus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter, ValidationError

from venuerec.app.fields import PathId
from venuerec.app.validation import advice_on

MOST_UNKNOWN = 5  # that one answer names, since each takes a search

# Cache busters, click trackers and gateways' signatures. `api_key` is not one: it belongs in a header.
_ADDED_ON_THE_WAY = re.compile(
    r"(_|utm_|mtm_|pk_|mc_|gad_|hsa_|x-).*|.*clid|[gw]braid|srsltid|igshid|mkt_tok|li_fat_id"
    r"|cb|cache[-_]?bust(er)?|nocache|",
    re.IGNORECASE,
)

_PATH_ID: TypeAdapter[str] = TypeAdapter(PathId)

Model = TypeVar("Model", bound=BaseModel)


async def refuse_unknown_parameters(request: Request) -> None:
    """A dependency of every route. Pages and health checks are open to whatever links and probes add."""
    scope = request.scope
    if scope["query_string"] and scope["path"].startswith("/v1/"):
        known = _parameters(scope["app"], scope["route"].path_format, scope["method"])
        _refuse_unknown([name for name, _ in _pairs(scope["query_string"])], known)


def parser_of(model: type[Model]) -> Callable[[bytes], Model]:
    """FastAPI's `Annotated[Model, Query()]` inspects every field on every request, which is slow."""
    known = frozenset(model.model_fields)
    lists = {name for name, field in model.model_fields.items() if get_origin(field.annotation) is list}
    # pydantic would copy each list's default, which takes longer than checking all that is given.
    empty = {name: () for name in lists if model.model_fields[name].default == []}

    def parse(query: bytes) -> Model:
        given: dict[str, Any] = {}
        for name, value in _pairs(query):
            if name in lists:
                given.setdefault(name, []).append(value)
            else:
                given[name] = value
        _refuse_unknown(given, known)
        try:
            options = model.model_validate(empty | given)
        except ValidationError as error:
            faults = [{**fault, "loc": ("query", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        options.model_fields_set.intersection_update(given)
        return options

    return parse


def parse_path_id(request: Request, name: str) -> str:
    try:
        return _PATH_ID.validate_python(request.scope["path_params"][name])
    except ValidationError as error:
        raise RequestValidationError([{**fault, "loc": ("path", name)} for fault in error.errors()]) from None


def _pairs(query: bytes) -> list[tuple[str, str]]:
    """As `parse_qsl`, but quicker where there is nothing to decode."""
    parts = [part.partition("=") for part in query.decode("latin-1").replace("%2C", ",").split("&")]
    return [(_decoded(name), _decoded(value)) for name, _, value in parts]


def _decoded(text: str) -> str:
    return unquote_plus(text) if "%" in text or "+" in text else text


@cache
def _parameters(api: FastAPI, path: str, method: str) -> frozenset[str]:
    operation = api.openapi()["paths"][path]["get" if method == "HEAD" else method.lower()]
    return frozenset(one["name"] for one in operation.get("parameters", ()) if one["in"] == "query")


def _refuse_unknown(names: Collection[str], known: frozenset[str]) -> None:
    if known.issuperset(names):
        return
    unknown = [
        name for name in dict.fromkeys(names) if not (name in known or _ADDED_ON_THE_WAY.fullmatch(name))
    ]
    if unknown:
        raise RequestValidationError(
            [
                {
                    "loc": ("query", name),
                    "type": "unknown",
                    "msg": f"unknown parameter; {advice_on(name, known)}",
                }
                for name in unknown[:MOST_UNKNOWN]
            ]
        )
