"""A model as a route's query parameters, parsed once for each query string.

FastAPI's own `Annotated[Model, Query()]` inspects every field on every request, which for a model of
twenty-odd fields takes longer than the rest of the route's Python.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, get_origin

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams

KEPT, LONGEST_KEPT = 256, 1000

Model = TypeVar("Model", bound=BaseModel)


def parser_of(model: type[Model]) -> Callable[[bytes], Model]:
    """What it returns is shared between requests, and must not be changed."""
    lists = {name for name, field in model.model_fields.items() if get_origin(field.annotation) is list}

    def parse(query: bytes) -> Model:
        given = QueryParams(query)
        try:
            return model.model_validate(
                {name: given.getlist(name) if name in lists else given[name] for name in given}
            )
        except ValidationError as error:
            faults = [{**fault, "loc": ("query", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None

    remembering = lru_cache(KEPT)(parse)
    return lambda query: remembering(query) if len(query) <= LONGEST_KEPT else parse(query)
