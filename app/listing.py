"""What every list of venues shares: its filters, its paging, and the fields of its items."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator
from typing_extensions import TypedDict

from venuerec.app.fields import MAX_HISTORY, MAX_LIST, Edges, Id, Label, Near, parse_box, parse_place
from venuerec.app.settings import Settings
from venuerec.app.validation import or_else
from venuerec.cypher.areas import Circle, Place
from venuerec.cypher.eligibility import Filters, Listed
from venuerec.cypher.users import Visited
from venuerec.domain.geography import distance_km
from venuerec.loaders.geojson import as_feature

MAX_OFFSET = 10_000

Condition = Annotated[
    str,
    StringConstraints(max_length=1000, pattern=r"^[^:\x00]+:.+$"),
    or_else("write it as name:value, in up to 1,000 characters"),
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


class VenueOptions(Page):
    category: list[Label] = Field(
        [], max_length=100, description="Only venues in any of these categories, or under one."
    )
    exclude_category: list[Label] = Field([], max_length=100, description="No venues in or under these.")
    where: list[Condition] = Field(
        [], max_length=20, description="`attribute:value`. Values of one attribute are alternatives."
    )
    candidate: list[Id] = Field([], max_length=MAX_LIST, description="Rank these venue ids and no others.")
    exclude: list[Id] = Field([], max_length=MAX_LIST, description="Leave these venue ids out.")
    near: Near | None = Field(None, description="`latitude,longitude`.", examples=["50.94,6.96"])
    radius_km: float | None = Field(
        None, gt=0, le=40_075, allow_inf_nan=False, description="Only venues this close to `near`."
    )
    bbox: Edges | None = Field(None, description="Only venues within `west,south,east,north`.")
    include_travel: bool = Field(False, description="Allow stations, hotels and the like.")
    named_only: bool = Field(False, description="Only venues that have a name.")
    format: Literal["json", "geojson"] = Field("json", description="The shape of the answer.")

    @model_validator(mode="after")
    def _radius_has_a_centre(self) -> Self:
        if self.radius_km and not self.near:
            raise ValueError("radius_km needs near, the point to measure from")
        return self

    @property
    def point(self) -> Place | None:
        return parse_place(self.near) if self.near else None

    def filters(self, settings: Settings) -> Filters:
        """A request adds to the service's own exclusions, and cannot lift them."""
        attributes = defaultdict(list)
        for condition in self.where:
            key, _, value = condition.partition(":")
            attributes[key.strip()].append(value.strip())
        return Filters(
            categories=self.category,
            exclude_categories=self.exclude_category + settings.exclude_categories,
            attributes=attributes,
            circles=[Circle(self.point, self.radius_km)] if self.point and self.radius_km else [],
            box=parse_box(self.bbox) if self.bbox else None,
            candidates=self.candidate or None,
            exclude=self.exclude,
            named_only=self.named_only or settings.named_only,
            include_travel=self.include_travel,
        )


class VenueFields(TypedDict):
    venue_id: str
    name: str | None
    category: str | None
    latitude: float | None
    longitude: float | None
    distance_km: NotRequired[float | None]


def venue_fields(venues: Sequence[Listed | Visited], near: Place | None = None) -> list[VenueFields]:
    """With `distance_km`, if there is a point to measure from."""
    items = [
        VenueFields(
            venue_id=venue.venue_id,
            name=venue.name,
            category=venue.category,
            latitude=venue.latitude,
            longitude=venue.longitude,
        )
        for venue in venues
    ]
    for item, km in zip(items, distances(venues, near) if near else (), strict=False):
        item["distance_km"] = km
    return items


def distances(venues: Sequence[Listed | Visited], origin: Place) -> list[float | None]:
    latitudes: list[Any] = [venue.latitude for venue in venues]
    longitudes: list[Any] = [venue.longitude for venue in venues]
    return [None if km != km else round(km, 3) for km in distance_km(*origin, latitudes, longitudes).tolist()]


def in_format(answer: Any, options: VenueOptions) -> Any:
    """As GeoJSON if asked; the answer's other fields then stand beside `features`."""
    if options.format == "json":
        return answer
    rest = {key: value for key, value in answer.items() if key != "items"}
    return {"type": "FeatureCollection", **rest, "features": list(map(as_feature, answer["items"]))}
