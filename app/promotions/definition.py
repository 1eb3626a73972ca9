"""What a promotion says: what to do, to which venues, and when."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from venuerec.app.fields import MAX_LIST, Edges, Id, Label, Moment, Near
from venuerec.app.index.eligibility import eligible
from venuerec.app.index.index import Index
from venuerec.app.listing import Condition, VenueFilters
from venuerec.app.settings import Settings
from venuerec.cypher.promotions import StoredPromotion
from venuerec.domain.arrays import Positions
from venuerec.domain.values import to_time

PromotionState = Literal["scheduled", "active", "ended"]

_FILTERS = VenueFilters.model_fields


class PromotionTerms(BaseModel, extra="forbid"):
    boost: float | None = Field(
        None, ge=0.01, le=100, description="Multiply the venues' scores by this. Below 1, they sink."
    )
    pin: int | None = Field(
        None, ge=1, le=100, description="Put the user's best of the venues at this position, counted from 1."
    )
    category: list[Label] = _FILTERS["category"]  # type: ignore[assignment]
    exclude_category: list[Label] = _FILTERS["exclude_category"]  # type: ignore[assignment]
    where: list[Condition] = _FILTERS["where"]  # type: ignore[assignment]
    near: Near | None = _FILTERS["near"]  # type: ignore[assignment]
    radius_km: float | None = _FILTERS["radius_km"]  # type: ignore[assignment]
    bbox: Edges | None = _FILTERS["bbox"]  # type: ignore[assignment]
    starts: Moment | None = Field(None, description="It holds from this time. UTC unless it names a zone.")
    ends: Moment | None = Field(None, description="It holds until just before this time.")

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if (self.boost is None) == (self.pin is None):
            raise ValueError("give either boost or pin")
        if (self.near is None) != (self.radius_km is None):
            raise ValueError("near and radius_km go together")
        if self.starts and self.ends and self.ends <= self.starts:
            raise ValueError("it must end after it starts")
        return self

    def state_at(self, time: int) -> PromotionState:
        if self.starts and time < to_time(self.starts):
            return "scheduled"
        return "ended" if self.ends and time >= to_time(self.ends) else "active"


class Promotion(PromotionTerms):
    """A venue must meet all that is given."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"pin": 3, "venue_ids": ["v10"], "ends": "2030-06-01T00:00:00Z"}]}
    )
    venue_ids: list[Id] | None = Field(None, max_length=MAX_LIST, description="Only these venues.")

    @model_validator(mode="after")
    def _names_venues(self) -> Self:
        if self.venue_ids is None and not self._stated_filters():
            raise ValueError("name its venues, by venue_ids or by a filter such as category")
        return self

    @classmethod
    def from_stored(cls, stored: StoredPromotion) -> Self:
        return cls.model_validate(json.loads(stored.terms) | {"venue_ids": stored.venues})

    def as_stored(self, name: str) -> StoredPromotion:
        terms = self.model_dump_json(exclude={"venue_ids"}, exclude_defaults=True)
        return StoredPromotion(name, terms, self.venue_ids)

    def venue_filters(self) -> VenueFilters:
        """With travel and the like allowed: whether they are listed is for each request to say."""
        lifted = {name: True for name in _FILTERS if name.startswith("include_")}
        return VenueFilters.model_validate(self._stated_filters() | lifted)

    def named_in(self, index: Index, settings: Settings) -> Positions:
        """Private ones too, since a check-in can make them public. Whoever lists them must still filter."""
        filters = self.venue_filters().filters(settings)._replace(include_private=True)
        named = index.venues.ids.in_order if self.venue_ids is None else index.find_venues(self.venue_ids)
        return named[eligible(index, filters, named)]

    def _stated_filters(self) -> dict[str, Any]:
        return self.model_dump(include=set(_FILTERS), exclude_defaults=True)
