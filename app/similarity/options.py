"""What can be asked about similarity: the same in a query string and on the command line."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from venuerec.app.features.labels import LabelMeasure
from venuerec.app.fields import Id, Label
from venuerec.app.index.eligibility import Filters, most_visited
from venuerec.app.index.index import Index
from venuerec.app.listing import VenueOptions
from venuerec.app.settings import Settings
from venuerec.app.similarity.measures import DEFAULT_MEASURE, Measure
from venuerec.app.validation import or_else
from venuerec.domain.arrays import Positions

MIN_CHECKINS = 10
MIN_USERS = 2
MAX_VENUES = 500  # in a matrix
MAX_POINTS = 2000  # on a map that a route draws
MAX_COLUMNS = 100
MAX_CHARACTERS = 500_000  # of the walk-through's lines
MAX_SLICE_VENUES = 30
MAX_SLICE_USERS = 50


PerColumn = Annotated[
    str, StringConstraints(max_length=10_000, pattern=r"^.+=.+$"), or_else("write it as column=value")
]


class SimilarOptions(VenueOptions):
    measure: Measure = Field(
        DEFAULT_MEASURE, description="`cosine`, `cooccurrence`, `tanimoto`, `llr` or `pearson`."
    )
    min_checkins: float | None = Field(
        None,
        ge=0,
        le=1e15,
        description=f"List only venues with so many check-ins; {MIN_CHECKINS} by visitors.",
    )
    min_users: int | None = Field(
        None, ge=0, le=10**9, description=f"List only venues with so many visitors; {MIN_USERS} by visitors."
    )

    def filters(self, settings: Settings) -> Filters:
        return super().filters(settings)._replace(min_checkins=self.min_checkins, min_users=self.min_users)


class VenueChoice(VenueOptions):
    """The most visited venues that pass the filters, or all of those given."""

    n: int = Field(50, ge=1, le=MAX_VENUES, description="How many venues, unless `candidate` names them.")
    candidate: list[Id] = Field([], max_length=MAX_VENUES, description="These venue ids and no others.")
    include_travel: bool = Field(True, description="Allow stations, hotels and the like.")
    format: Literal["json"] = "json"

    def venues(self, index: Index, settings: Settings) -> Positions:
        end = len(self.candidate) or self.end
        return most_visited(index, self.filters(settings), end)[self.offset :]


class PairOptions(VenueChoice):
    measure: Measure = DEFAULT_MEASURE


class MatrixOptions(PairOptions):
    order: Literal["cluster", "visitors"] = Field(
        "cluster", description="Similar venues side by side, or the most visited first."
    )


class ColumnOptions(BaseModel):
    type: list[PerColumn] = Field(
        [], max_length=MAX_COLUMNS, description="`column=number|ordered|tags|label|name|ignore`."
    )
    weight: list[PerColumn] = Field(
        [], max_length=MAX_COLUMNS, description="`column=number`; 0 leaves it out."
    )
    order: list[PerColumn] = Field([], max_length=MAX_COLUMNS, description="`column=a,b,c`, lowest first.")


class VenueMapOptions(VenueChoice, ColumnOptions):
    n: int = Field(200, ge=2, le=MAX_POINTS, description=f"How many venues; by visitors, up to {MAX_VENUES}.")
    measure: LabelMeasure | Measure | None = Field(
        None,
        description="A measure for labels maps venues by features; any other, by visitors. "
        f"By default `overlap` if they have attributes, and otherwise `{DEFAULT_MEASURE}`.",
    )


class TableMapOptions(ColumnOptions):
    measure: LabelMeasure = Field("overlap", description="How labels are compared.")
    name: Label = Field("The table", description="What messages call the file.")
    header: bool | None = Field(None, description="Whether the first row holds the headings.")
    sheet: Label | None = Field(None, description="Of a workbook.")
    decimal: Literal[".", ","] | None = None
    encoding: Label | None = Field(None, description="Of a text file, if it is not told rightly.")


class Slice(VenueChoice, extra="forbid"):
    n: int = Field(7, ge=1, le=MAX_SLICE_VENUES, description="How many venues.")
    candidate: list[Id] = Field([], max_length=MAX_SLICE_VENUES, description="These venue ids and no others.")
    include_travel: bool = Field(False, description="Allow stations, hotels and the like.")
    users: int = Field(8, ge=1, le=MAX_SLICE_USERS, description="How many of their visitors.")


class WalkthroughOptions(BaseModel, extra="forbid"):
    lines: str | None = Field(
        None,
        max_length=MAX_CHARACTERS,
        description="Lines of `user,item[,value]`.",
        examples=["ann,tea\nann,cake\nbob,tea"],
    )
    slice: Slice | None = Field(None, description="A part of the graph, instead of `lines`.", examples=[None])
    vector: dict[str, float] = Field({}, description="The history to score, by item.", examples=[{"tea": 1}])
    measure: Measure = "cooccurrence"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.lines is None) == (self.slice is None):
            raise ValueError("give either lines or slice")
        return self
