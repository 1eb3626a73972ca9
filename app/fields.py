"""Values that requests and commands share, with their limits."""

from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from venuerec.app.validation import complaint
from venuerec.cypher.areas import Box, Place
from venuerec.domain.errors import InputError
from venuerec.domain.values import MAX_ID_LENGTH, MAX_TEXT_LENGTH

MAX_LIST = 1000  # items in an answer, and in any list of a request
MAX_HISTORY = 10_000

Model = TypeVar("Model", bound=BaseModel)


def _digits(value: object) -> object:
    return str(value) if type(value) is int else value


def _degrees(text: str, **limits: int) -> list[float]:
    try:
        numbers = {name: float(part) for name, part in zip(limits, text.split(","), strict=True)}
    except ValueError:
        raise ValueError(f"write it as {','.join(limits)}, with decimal points") from None
    for name, limit in limits.items():
        if not -limit <= numbers[name] <= limit:
            raise ValueError(f"{name} must be from -{limit} to {limit}")
    return list(numbers.values())


def parse_place(text: str) -> Place:
    latitude, longitude = _degrees(text, latitude=90, longitude=180)
    return latitude, longitude


def parse_box(text: str) -> Box:
    box = Box(*_degrees(text, west=180, south=90, east=180, north=90))
    if box.south > box.north:
        raise ValueError("its south lies north of its north")
    return box


def _plausible(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 2200:
        raise ValueError("the year must be from 1900 to 2200")
    return moment.replace(tzinfo=moment.tzinfo or UTC)


PathId = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_ID_LENGTH)]
Id = Annotated[PathId, BeforeValidator(_digits, json_schema_input_type=PathId | int)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_LENGTH)]
Latitude = Annotated[float, Field(ge=-90, le=90, allow_inf_nan=False)]
Longitude = Annotated[float, Field(ge=-180, le=180, allow_inf_nan=False)]
Moment = Annotated[datetime, AfterValidator(_plausible)]
Near = Annotated[Label, AfterValidator(lambda text: parse_place(text) and text)]
Edges = Annotated[Label, AfterValidator(lambda text: parse_box(text) and text)]


def place(latitude: float | None, longitude: float | None) -> Place | None:
    if latitude is not None and longitude is not None:
        return latitude, longitude
    if latitude is None and longitude is None:
        return None
    raise InputError("A location needs both coordinates.", "Give latitude and longitude, or neither.")


def option_name(field: str) -> str:
    return f"-{field}" if len(field) == 1 else f"--{field.replace('_', '-')}"


def checked(model: type[Model], values: dict[str, Any]) -> Model:
    """For values that come from a command line rather than through FastAPI."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f"{option_name(str(field))}: " for field in fault["loc"][:1])
        raise InputError(f"{option}{complaint(fault)}.", "See --help.") from None


def checked_id(text: str) -> str:
    try:
        return TypeAdapter(PathId).validate_python(text)
    except ValidationError:
        raise InputError("That is not an id.", f"An id is text of 1 to {MAX_ID_LENGTH} characters.") from None
