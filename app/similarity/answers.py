"""The shapes of the answers about similarity. NumPy arrays stand in for lists of numbers."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import GetPydanticSchema
from typing_extensions import TypedDict

from venuerec.app.features.column_types import ColumnType
from venuerec.app.listing import VenueFields, venue_fields
from venuerec.cypher.areas import Place
from venuerec.cypher.eligibility import Listed

Vector = Annotated[Any, GetPydanticSchema(lambda _, schema_of: schema_of(list[float]))]
Grid = Annotated[Any, GetPydanticSchema(lambda _, schema_of: schema_of(list[list[float]]))]
Source = Literal["visitors", "features"]
Status = Literal["recommended", "seen", "outscored"]


class ComparedVenue(VenueFields):
    travel: bool
    visitors: int
    checkins: float


class SimilarVenue(ComparedVenue):
    similarity: float
    common: int


class SimilarVenues(TypedDict):
    venue_id: str
    source: Source
    measure: str
    message: str | None
    items: list[SimilarVenue]


class Matrix(TypedDict):
    measure: str
    venues: list[ComparedVenue]
    left_out: list[str]
    similarity: Grid
    common: Grid


class PairColumns(TypedDict):
    """Each pair of located venues once; `a` and `b` are positions in `venues`."""

    a: list[int]
    b: list[int]
    similarity: list[float]
    distance_km: list[float]


class Band(TypedDict):
    from_km: float
    to_km: float
    pairs: int
    mean_similarity: float


class ByDistance(TypedDict):
    measure: str
    venues: list[ComparedVenue]
    left_out: list[str]
    pairs: PairColumns
    bands: list[Band]
    rank_correlation: float | None


class MapColumn(TypedDict):
    name: str
    type: ColumnType
    weight: float
    order: list[str]
    values: list[Any]


class SimilarityMap(TypedDict):
    source: Source
    measure: str
    names: list[str]
    points: Grid
    fit: float
    fit_positive: float
    columns: list[MapColumn]
    venues: NotRequired[list[ComparedVenue]]


class Entry(TypedDict):
    """A raw line, numbered from 1, and its cell of `visits`."""

    line: int
    user: int
    item: int


class Steps(TypedDict):
    measure: str
    lines: str
    entries: list[Entry]
    users: list[str]
    items: list[str]
    visits: Grid
    matrix: Grid
    vector: Vector
    scores: Vector
    status: list[Status]


def compared(venues: list[Listed], origin: Place | None = None) -> list[ComparedVenue]:
    return [
        ComparedVenue(**fields, travel=venue.travel, visitors=venue.visitors, checkins=venue.checkins)
        for fields, venue in zip(venue_fields(venues, origin), venues, strict=True)
    ]
