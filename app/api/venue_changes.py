"""The body of a request that edits a venue."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StringConstraints,
)

from venuerec.app.fields import Latitude, Longitude, NewId, NewLabel, NewText, place
from venuerec.app.validation import or_else
from venuerec.cypher.venue_properties import merged
from venuerec.domain.errors import InputError
from venuerec.domain.hours import checked_hours
from venuerec.domain.records import VenueFacts
from venuerec.domain.values import stored_text

MAX_ATTRIBUTES = 200


def _distinct(labels: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, labels)))


Key = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^:\x00-\x1f]+$"),
    AfterValidator(stored_text),
    or_else("use 1 to 200 characters, with no colon or control character"),
]
Value = (
    StrictBool
    | Annotated[StrictInt, Field(ge=-(2**53), le=2**53)]
    | Annotated[StrictFloat, Field(allow_inf_nan=False)]
    | NewText
    | Annotated[list[NewLabel], Field(max_length=200), AfterValidator(_distinct)]
)
_CLEARED: dict[str, dict[str, Any]] = {
    "name": {"name": None},
    "hours": {"hours": None},
    "category": {"categories": (), "category_ids": ()},
    "latitude": {"location": None},
    "longitude": {"location": None},
    "travel": {"travel": None},
    "everyday": {"everyday": None},
    "hidden": {"hidden": None},
    "closed": {"closed": None},
    "attributes": {"attributes": {}},
}
_EXAMPLE: Any = {
    "name": "Stadtgarten", "category": "Park", "latitude": 50.944, "longitude": 6.936,
    "attributes": {"city": "Köln", "tags": ["music", "beer garden"]},
}  # fmt: skip


class VenueChange(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    name: NewText | None = None
    category: NewText | Annotated[list[NewLabel], Field(max_length=50)] | None = Field(
        None, description="One or more."
    )
    hours: Annotated[NewText, AfterValidator(lambda text: text and checked_hours(text))] | None = Field(
        None, description="In OpenStreetMap's `opening_hours` syntax.", examples=["Mo-Fr 08:00-18:00"]
    )
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    travel: StrictBool | None = Field(None, description="Overrides what the categories say.")
    everyday: StrictBool | None = Field(None, description="Overrides what the categories say.")
    hidden: StrictBool | None = Field(None, description="Keeps the venue out of every list.")
    closed: StrictBool | None = Field(None, description="It has shut for good, and is in no list.")
    attributes: dict[Key, Value | None] | None = Field(None, max_length=MAX_ATTRIBUTES)

    def add_to(self, stored: VenueFacts) -> VenueFacts:
        categories = [self.category] if isinstance(self.category, str) else self.category or []
        news = VenueFacts(
            id=stored.id,
            name=self.name,
            hours=self.hours,
            categories=tuple(_distinct(categories)),
            location=place(self.latitude, self.longitude),
            travel=self.travel,
            everyday=self.everyday,
            hidden=self.hidden,
            closed=self.closed,
            attributes={key: value for key, value in (self.attributes or {}).items() if value is not None},
        )
        # The old ids would go on making it what it was.
        return merged(replace(stored, category_ids=()) if _differs(news, stored) else stored, news)

    def patch(self, stored: VenueFacts) -> VenueFacts:
        for name in self.model_fields_set:
            if getattr(self, name) is None:
                stored = replace(stored, **_CLEARED[name])
        removed = {key for key, value in (self.attributes or {}).items() if value is None}
        kept = {key: value for key, value in stored.attributes.items() if key not in removed}
        return self.add_to(replace(stored, attributes=kept))


class VenueEntry(VenueChange):
    """One of a list."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"venue_id": "v10"} | _EXAMPLE]})

    venue_id: NewId

    def add_to(self, stored: VenueFacts) -> VenueFacts:
        try:
            return super().add_to(stored)
        except InputError as error:
            raise InputError(f"Venue {self.venue_id!r}: {error.cause}", error.remedy) from None


def _differs(news: VenueFacts, stored: VenueFacts) -> bool:
    return bool(news.categories) and news.categories != stored.categories
