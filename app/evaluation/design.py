"""What can be asked of an evaluation."""

from typing import Literal

from pydantic import BaseModel, Field

from venuerec.app.fields import MAX_LIST

Protocol = Literal["served", "research"]


class EvaluationDesign(BaseModel):
    split: Literal["auto", "time", "user", "random"] = Field(
        "auto",
        description="Hide the latest check-ins (`time`), each user's latest (`user`), or `random` visits. "
        "`auto` is time if there are times, and else random.",
    )
    test_share: float = Field(0.2, gt=0, lt=1, description="The share to hide.")
    protocol: Protocol = Field(
        "served", description="`served` keeps the travel and private rules; `research` lifts them."
    )
    k: int = Field(20, ge=1, le=MAX_LIST, description="The length of the lists.")
    sample: int | None = Field(None, ge=1, description="Ask for only so many users, drawn by the seed.")
    seed: int = Field(0, ge=0, lt=2**32, description="For the split, the sample and the models.")
