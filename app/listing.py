"""What every list of venues shares: its filters, its paging, and the fields of its items."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator
from typing_extensions import TypedDict

from venuerec.app.fields import MAX_HISTORY, MAX_LIST, Edges, Id, Label, Near, parse_box, parse_place
from venuerec.app.index.eligibility import Comparison, Filters
from venuerec.app.index.index import Index
from venuerec.app.index.spelling import unmatched
from venuerec.app.settings import Settings
from venuerec.app.validation import or_else
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import Circle, km_between, to_point
from venuerec.loaders.geojson import as_feature

MAX_OFFSET = 10_000

_COMPARISON = r"([^:\x00]+?)(<=|>=|<|>) *([-+]?[0-9]*\.?[0-9]+) *"
Condition = Annotated[
    str,
    StringConstraints(max_length=1000, pattern=rf"^([^:\x00]+:.+|{_COMPARISON})$"),
    or_else("write it as name:value, or compare with a number as in price<=2, in up to 1,000 characters"),
]


class Page(BaseModel):
    n: int = Field(10, ge=1, le=MAX_LIST, description="How many items to return.")
    offset: int = Field(0, ge=0, le=MAX_OFFSET, description="How many to skip first.")

    @property
    def end(self) -> int:
        return self.offset + self.n


class LongPage(Page):
    """For a user's own history, which is most often wanted whole."""

    n: int = Field(MAX_HISTORY, ge=1, le=MAX_HISTORY, description="How many items to return.")
    offset: int = Field(0, ge=0, le=10**9, description="How many to skip first.")


class VenueFilters(BaseModel):
    category: list[Label] = Field(
        [], max_length=100, description="Only venues in any of these categories, or under one."
    )
    exclude_category: list[Label] = Field([], max_length=100, description="No venues in or under these.")
    where: list[Condition] = Field(
        [],
        max_length=20,
        description="`attribute:value`, or `price<=2`. Values of one attribute are alternatives.",
    )
    candidate: list[Id] = Field([], max_length=MAX_LIST, description="Rank these venue ids and no others.")
    exclude: list[Id] = Field([], max_length=MAX_LIST, description="Leave these venue ids out.")
    near: Near | None = Field(None, description="`latitude,longitude`.", examples=["50.94,6.96"])
    radius_km: float | None = Field(
        None, gt=0, le=40_075, allow_inf_nan=False, description="Only venues this close to `near`."
    )
    bbox: Edges | None = Field(None, description="Only venues within `west,south,east,north`.")
    include_travel: bool = Field(False, description="Allow stations, hotels and the like.")
    include_everyday: bool = Field(False, description="Allow offices, banks, schools and the like.")
    include_dormant: bool = Field(False, description="Allow venues whose check-ins have stopped.")
    named_only: bool = Field(False, description="Only venues that have a name.")

    @model_validator(mode="after")
    def _radius_has_a_centre(self) -> Self:
        if self.radius_km and not self.near:
            raise ValueError("radius_km needs near, the point to measure from")
        return self

    @cached_property
    def centre(self) -> Floats | None:
        """`near`, as a unit vector."""
        return to_point(parse_place(self.near)) if self.near else None

    def filters(self, settings: Settings) -> Filters:
        """A request adds to the service's own exclusions, and cannot lift them."""
        attributes: dict[str, list[str]] = {}
        comparisons = []
        for condition in self.where:
            if found := re.fullmatch(_COMPARISON, condition):
                comparisons.append(Comparison(found[1].strip(), found[2], float(found[3])))
            else:
                key, _, value = condition.partition(":")
                attributes.setdefault(key.strip(), []).append(value.strip())
        return Filters(
            categories=self.category,
            exclude_categories=self.exclude_category + settings.exclude_categories,
            attributes=attributes,
            comparisons=comparisons,
            circles=[Circle(self.centre, self.radius_km)]
            if self.radius_km and self.centre is not None
            else (),
            box=parse_box(self.bbox) if self.bbox else None,
            candidates=self.candidate or None,
            exclude=self.exclude,
            named_only=self.named_only or settings.named_only,
            include_travel=self.include_travel,
            include_everyday=self.include_everyday,
            include_dormant=self.include_dormant,
        )

    def message(self, index: Index, settings: Settings) -> str | None:
        """Says which of the categories and attributes asked for no venue has."""
        if not (self.category or self.exclude_category or self.where):
            return None
        return unmatched(index, self.filters(settings)._replace(exclude_categories=self.exclude_category))


class VenueOptions(VenueFilters, Page):
    format: Literal["json", "geojson"] = Field("json", description="The shape of the answer.")


class VenueFields(TypedDict):
    venue_id: str
    title: str  # the name, or else the category, or else the id
    name: str | None
    category: str | None
    latitude: float | None
    longitude: float | None
    distance_km: NotRequired[float | None]


def venue_fields(index: Index, venues: Positions, centre: Floats | None = None) -> list[VenueFields]:
    """With `distance_km`, if there is a point to measure from."""
    items: list[VenueFields] = [
        {
            "venue_id": row.venue_id,
            "title": row.title,
            "name": row.name,
            "category": row.category,
            "latitude": row.latitude,
            "longitude": row.longitude,
        }
        for row in map(index.venues.rows.__getitem__, venues.tolist())
    ]
    if centre is not None:
        distances = km_between(index.venues.columns.points.take(venues, axis=0), centre).round(3).tolist()
        for item, km in zip(items, distances, strict=True):
            item["distance_km"] = None if km != km else km
    return items


def in_format(answer: Any, options: VenueOptions) -> Any:
    """As GeoJSON if asked; the answer's other fields then stand beside `features`."""
    if options.format == "json":
        return answer
    rest = {key: value for key, value in answer.items() if key != "items"}
    return {"type": "FeatureCollection", **rest, "features": list(map(as_feature, answer["items"]))}
