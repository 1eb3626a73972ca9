"""What a request can say about how venues are scored."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from venuerec.app.fields import Label
from venuerec.app.settings import Settings
from venuerec.app.similarity.measures import Measure
from venuerec.cypher.neighbours import EVERYONE, NeighbourRule
from venuerec.domain.weights import Weighting

MAX_NEIGHBOURS = 10_000


class StrategyOptions(BaseModel):
    """Those left out take the service's settings."""

    strategy: Label | None = Field(None, description="How to rank.", examples=["cosine"])
    weighting: Weighting | None = Field(None, description="A visit weighs 1 + ln(count), its count, or 1.")
    neighbours: Annotated[int, Field(ge=1, le=MAX_NEIGHBOURS)] | Literal["all"] | None = Field(
        None, description="How many of the most similar users count, or `all`."
    )
    min_common: int | None = Field(
        None, ge=1, le=10_000, description="The venues that a neighbour must have in common with the user."
    )
    aggregate: Literal["sum", "mean"] | None = Field(
        None, description="Sum the neighbours' votes, or take their mean."
    )
    exact: bool = Field(False, description="Seek neighbours among everyone, however large the crowd.")
    measure: Measure = Field("cooccurrence", description="How the `item` strategy compares venues.")
    days: float = Field(7, gt=0, le=3650, description="The window of the `trending` strategy.")

    def neighbour_rule(self, settings: Settings) -> NeighbourRule:
        neighbours = self.neighbours or settings.neighbours
        return NeighbourRule(
            self.weighting or settings.weighting,
            EVERYONE if neighbours == "all" else min(neighbours, EVERYONE),
            self.min_common or settings.min_common,
        )
