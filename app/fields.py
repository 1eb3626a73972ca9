"""Values that requests and commands share, with their limits."""

import re
from bisect import bisect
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
from venuerec.domain.errors import InputError
from venuerec.domain.geography import Box, Place
from venuerec.domain.values import (
    COMPACT_DATE,
    EPOCH_LIMITS,
    EPOCH_UNITS,
    FIRST_YEAR,
    MAX_ID_LENGTH,
    MAX_TEXT_LENGTH,
    NO_ID,
    latest_allowed,
    stored_id,
    stored_text,
    to_moment,
    to_time,
)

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


def _written_time(value: object) -> object:
    """Reads digits as a file's are read. pydantic would take 20120601 for seconds since 1970."""
    text = str(value).strip()
    if re.fullmatch(COMPACT_DATE + r"(T?\d{6}(Z|[-+][\d:]+)?)?", text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:].removeprefix('T') or '00'}")
    try:
        number = float(text)
    except ValueError:
        return text if isinstance(value, str) else value
    if not 1e8 <= number < 1e19:  # a smaller one could be a year, a spreadsheet's day or a stand-in for none
        raise ValueError("write it like 2012-06-01T18:30:00Z")
    return to_moment(round(number * EPOCH_UNITS[bisect(EPOCH_LIMITS, number)]))


def _zoned(moment: datetime) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _past(moment: datetime) -> datetime:
    if to_time(moment) < to_time(datetime(FIRST_YEAR, 1, 1, tzinfo=UTC)):
        raise ValueError(f"it is before the year {FIRST_YEAR}")
    if to_time(moment) > latest_allowed():
        raise ValueError("it is more than a day ahead of the clock")
    return moment


def _checkin_id(text: str) -> str | None:
    return None if text.strip() in NO_ID else stored_id(text)


PathId = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_ID_LENGTH)]
Id = Annotated[PathId, BeforeValidator(_digits, json_schema_input_type=PathId | int)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_LENGTH)]
Count = Annotated[float, Field(ge=0, le=1e15)]
Latitude = Annotated[float, Field(ge=-90, le=90, allow_inf_nan=False)]
Longitude = Annotated[float, Field(ge=-180, le=180, allow_inf_nan=False)]
Moment = Annotated[datetime, BeforeValidator(_written_time), AfterValidator(_zoned)]
Near = Annotated[Label, AfterValidator(lambda text: parse_place(text) and text)]
Edges = Annotated[Label, AfterValidator(lambda text: parse_box(text) and text)]

# For what is about to be stored. The types above only look things up, so they reach whatever is there.
NewPathId = Annotated[PathId, AfterValidator(stored_id)]
NewId = Annotated[Id, AfterValidator(stored_id)]
NewCheckinId = Annotated[Id, AfterValidator(_checkin_id)]
NewLabel = Annotated[Label, AfterValidator(stored_text)]
NewText = Annotated[Text, AfterValidator(stored_text)]
PastMoment = Annotated[Moment, AfterValidator(_past)]


def place(latitude: float | None, longitude: float | None) -> Place | None:
    if latitude == longitude == 0:
        raise InputError("0,0 is what devices report when they have no location.", "Leave both out.")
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
