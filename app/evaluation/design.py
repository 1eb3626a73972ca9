"""What can be asked of an evaluation."""

from typing import Any, Literal

from pydantic import Field

from venuerec.app.fields import MAX_LIST
from venuerec.app.listing import VenueFilters

Protocol = Literal["served", "research"]
Task = Literal["recommend", "next"]


class EvaluationDesign(VenueFilters):
    """The filters apply to every list, and only venues that pass them need be found."""

    split: Literal["auto", "time", "user", "random"] = Field(
        "auto",
        description="Hide the latest check-ins (`time`), each user's latest (`user`), or `random` visits. "
        "`auto` is time if there are times, and else random.",
    )
    test_share: float = Field(0.2, gt=0, lt=1, description="The share to hide.")
    protocol: Protocol = Field(
        "served", description="`served` keeps the rules on what may be listed; `research` lifts them."
    )
    k: int = Field(20, ge=1, le=MAX_LIST, description="The length of the lists.")
    sample: int | None = Field(
        None, ge=1, description="Ask for only so many users, or next check-ins, drawn by the seed."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="For the split, the sample and the models.")

    def stated_filters(self) -> dict[str, Any]:
        return self.model_dump(include={*VenueFilters.model_fields}, exclude_defaults=True)
