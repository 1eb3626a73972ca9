"""pydantic's complaints, as a person should read them. The input is never echoed: it may be secret."""

import re

from pydantic import GetPydanticSchema, ValidationError
from pydantic_core import ErrorDetails, core_schema

# Where a value may be of several types, pydantic adds the one it tried to the fault's place.
_TYPE_TRIED = re.compile(r"int|float|constrained-\w+|literal\[.*")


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
