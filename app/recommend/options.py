"""What can be asked of a recommendation: the same in a query string, a body and on the command line."""

from pydantic import Field

from venuerec.app.fields import Label
from venuerec.app.listing import VenueOptions
from venuerec.app.strategies.options import StrategyOptions


class RecommendationOptions(StrategyOptions, VenueOptions):
    include_visited: bool = Field(False, description="Allow venues that the user has been to.")
    max_per_category: int | None = Field(
        None, ge=1, le=100, description="Spread the list: so many of each category before any more."
    )
    ip: Label | None = Field(
        None, description="The user's IP address, to locate one of whom no place is known. It is not kept."
    )
    experiment: Label | None = Field(
        None, description="Take the user's variant from this experiment, and record what they were shown."
    )
