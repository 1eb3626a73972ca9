"""pydantic's complaints, as a person should read them. The input is never echoed: it may be secret."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, GetPydanticSchema, ValidationError
from pydantic_core import ErrorDetails, core_schema

# Where a value may be of several types, pydantic adds the one it tried to the fault's place.
_TYPE_TRIED = re.compile(r"int|float|constrained-\w+|(literal|function-\w+)\[.*")

# What other services call our fields, where spelling would not lead to them.
_ALSO_CALLED = {
    "n": "limit count size k top top_k top_n num per_page page_size max_results",
    "offset": "skip start page",
    "near": "lat lon lng latitude longitude ll location",
    "q": "query search name",
    "time": "timestamp date created_at",
    "id": "checkin_id feedback_id",
    "kind": "type event event_type feedback_type",
    "value": "rating stars score",
    "longitude": "lon lng",
    "latitude": "lat",
}


def or_else(advice: str) -> GetPydanticSchema:
    """For `Annotated`, after a pattern: what to say of a value that does not fit, in place of the regex."""
    return GetPydanticSchema(
        lambda source, schema_of: core_schema.custom_error_schema(
            schema_of(source), "wrong_form", custom_error_message=advice
        )
    )


def complaint(fault: ErrorDetails) -> str:
    return fault["msg"].removeprefix("Value error, ")


def describe_faults(error: ValidationError) -> str:
    """Such as `port: Input should be a valid integer`."""
    named = ((place_of(fault), complaint(fault)) for fault in error.errors())
    return "; ".join(f"{name}: {text}" if name else text for name, text in named)


def place_of(fault: ErrorDetails) -> str:
    return ".".join(part for part in map(str, fault["loc"]) if not _TYPE_TRIED.fullmatch(part))


def advice_on(unknown: str, known: Collection[str], prefix: str = "") -> str:
    """Names the nearest of the known names or, if none is near, all of them."""
    word, spelled = unknown[:100].lower(), {name.lower(): prefix + name for name in known}
    meant = [name for name, others in _ALSO_CALLED.items() if name in spelled and word in others.split()]
    if nearest := meant or get_close_matches(word, spelled, 1):
        return f"the nearest is {spelled[nearest[0]]}"
    return f"choose from {', '.join(sorted(spelled.values()))}" if known else "none is taken here"


def naming_nearest(fault: ErrorDetails, body: Any) -> ErrorDetails:
    """For an unknown field, anywhere within a body of that type."""
    models = _models_in(body)
    for part in fault["loc"][1:-1]:  # some are positions in lists, and tags of unions
        if fields := [model.model_fields[str(part)] for model in models if part in model.model_fields]:
            models = [model for field in fields for model in _models_in(field.annotation)]
    known = {name for model in models for name in model.model_fields}
    return {**fault, "msg": f"unknown field; {advice_on(str(fault['loc'][-1]), known)}"}


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if parts := get_args(annotation):
        return [model for part in parts for model in _models_in(part)]
    return [annotation] if isinstance(annotation, type) and issubclass(annotation, BaseModel) else []
