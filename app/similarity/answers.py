"""The shapes of the answers about similarity. NumPy arrays stand in for lists of numbers."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import GetPydanticSchema
from typing_extensions import TypedDict

from venuerec.app.features.column_types import ColumnType
from venuerec.app.index.index import Index
from venuerec.app.listing import VenueFields, venue_fields
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.counting import plain_number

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
    message: str | None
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
    message: str | None
    pairs: PairColumns
    bands: list[Band]
    rank_correlation: float | None


class MapColumn(TypedDict):
    name: str
    type: ColumnType
    weight: float
    order: list[str]
    values: list[Any]
    labels: list[str | None]  # the values as text, with one spelling for those that count as the same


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


def compared(index: Index, venues: Positions, centre: Floats | None = None) -> list[ComparedVenue]:
    return [
        ComparedVenue(
            **fields,
            travel=index.venues.rows[venue].travel,
            visitors=index.totals.visitors.item(venue),
            checkins=plain_number(index.totals.checkins.item(venue)),
        )
        for fields, venue in zip(venue_fields(index, venues, centre), venues.tolist(), strict=True)
    ]
