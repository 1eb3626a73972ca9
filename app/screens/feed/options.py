"""What can be asked of the feed."""

from pydantic import Field

from venuerec.app.fields import Id, Label
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.screens.options import ScreenOptions


class FeedOptions(ScreenOptions, RecommendationOptions):
    strategy: Label | None = Field(
        None, description="How to rank; by default the most accurate way that is ready.", examples=["cosine"]
    )
    liked_categories: list[Label] = Field(
        [], max_length=100, description="Favour these categories, as picked by someone who is new."
    )
    seed: Id | None = Field(
        None, description="Any text or number. Another gives another order; by default it is the day."
    )
