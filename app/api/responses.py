"""Answers as JSON, and the one error shape: RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NotRequired

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from venuerec.app.validation import complaint, naming_nearest, place_of
from venuerec.domain.errors import (
    ConflictError,
    InputError,
    NotFoundError,
    OptionNeededError,
    UnavailableError,
    VenuerecError,
)

PROBLEM = "application/problem+json"
MOST_FAULTS = 20
_STATUSES = {InputError: 422, NotFoundError: 404, ConflictError: 409, UnavailableError: 503}


class Fault(TypedDict):
    location: str
    message: str


class Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[Fault]]
    cause: NotRequired[str]  # with the next two: giving `option` one of the `choices` would settle this
    option: NotRequired[str]
    choices: NotRequired[list[str]]


def json_response(document: Any, status: int = 200) -> Response:
    """Skips FastAPI's check of the answer against its model, which costs more than many a query."""
    media_type = "application/geo+json" if "features" in document else "application/json"
    body = orjson.dumps(document, option=orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, status, media_type=media_type)


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: object
) -> Response:
    document = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=_sound(detail)
    )
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        headers = {"Retry-After": "2"}
    return Response(orjson.dumps({**document, **members}), status, headers, PROBLEM)


def problem_for(error: VenuerecError) -> Response:
    if isinstance(error, OptionNeededError):
        detail = f"{error.cause} Give `{error.option}` as {' or '.join(map(repr, error.choices))}."
        return problem(422, detail, cause=_sound(error.cause), option=error.option, choices=error.choices)
    return problem(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))


def answer_errors_with_problems(api: FastAPI) -> None:
    @api.exception_handler(VenuerecError)
    async def ours(_: Request, error: VenuerecError) -> Response:
        return problem_for(error)

    @api.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @api.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        # An unknown field comes first, since it is often why another is missing.
        found = [
            naming_nearest(fault, request.scope["route"].body_field.field_info.annotation)
            if _is_unknown_field(fault)
            else fault
            for fault in sorted(error.errors(), key=_is_unknown_field, reverse=True)[:MOST_FAULTS]
        ]
        # The input is never echoed: it may be NaN, huge or secret.
        faults = [
            Fault(
                location=_sound(place_of(fault)[:200]),
                message=_sound(complaint(fault)),
            )
            for fault in found
        ]
        return problem(422, f"{faults[0]['location']}: {faults[0]['message']}.", errors=faults)

    @api.exception_handler(Exception)
    async def unforeseen(_: Request, __: Exception) -> Response:
        return problem(500, "The service failed. Its log has the cause, under this answer's X-Request-ID.")


def _is_unknown_field(fault: Any) -> bool:
    return bool(fault["type"] == "extra_forbidden" and fault["loc"][0] == "body")


def _sound(text: str) -> str:
    """JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
