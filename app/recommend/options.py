"""What can be asked of a recommendation: the same in a query string, a body and on the command line."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from venuerec.app.fields import Label
from venuerec.app.listing import VenueOptions
from venuerec.app.settings import Settings
from venuerec.app.similarity.measures import Measure
from venuerec.cypher.cosine import Aggregate, CosineRule, Weighting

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
    aggregate: Aggregate | None = Field(None, description="Sum the neighbours' votes, or take their mean.")
    exact: bool = Field(False, description="Seek neighbours among everyone, however large the crowd.")
    measure: Measure = Field("cooccurrence", description="How the `item` strategy compares venues.")

    def cosine_rule(self, settings: Settings) -> CosineRule:
        return CosineRule(
            self.weighting or settings.weighting,
            self.aggregate or settings.aggregate,
            self.neighbours or settings.neighbours,
            self.min_common or settings.min_common,
        )


class RecommendationOptions(StrategyOptions, VenueOptions):
    include_visited: bool = Field(False, description="Allow venues that the user has been to.")
    max_per_category: int | None = Field(
        None, ge=1, le=100, description="Spread the list: so many of each category before any more."
    )
    ip: Label | None = Field(
        None, description="The user's IP address, to locate one of whom no place is known. It is not kept."
    )
    experiment: Label | None = Field(
        None, description="Take the user's strategy from this experiment, and record what they were shown."
    )
    days: float = Field(7, gt=0, le=3650, description="The window of the `trending` strategy.")
