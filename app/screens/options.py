"""What every screen can be asked."""

import re
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from venuerec.app.fields import Moment

YEARS = range(1970, 3000)


def _with_its_plus(value: object) -> object:
    """In a query string, the + of `18:30+02:00` arrives as a space unless it was escaped."""
    return re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", value) if isinstance(value, str) else value


def _in_range(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(f"its year must be from {YEARS[0]} to {YEARS[-1]}")
    return moment


class ScreenOptions(BaseModel):
    at: Annotated[Moment, BeforeValidator(_with_its_plus), AfterValidator(_in_range)] | None = Field(
        None,
        description="The time that the list is for; by default now. With no offset it is UTC.",
        examples=["2026-06-05T19:30:00+02:00"],
    )

    @cached_property
    def moment(self) -> datetime:
        """`at`, or the time when this was first asked."""
        return self.at or datetime.now(UTC)
