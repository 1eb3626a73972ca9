"""Starting an experiment."""

import json
from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from venuerec.app.fields import Label
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.settings import Name
from venuerec.app.validation import advice_on, describe_faults
from venuerec.cypher.experiments import Experiment, save_experiment
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError
from venuerec.domain.values import now

Screen = Literal["recommendations", "feed"]

OPTIONS_OF: dict[Screen, type[RecommendationOptions]] = {
    "recommendations": RecommendationOptions,
    "feed": FeedOptions,
}
# These say who asks and for which page, and not how to rank. An address must not be stored.
_OF_THE_REQUEST = {"experiment", "format", "ip", "offset"}


class Variant(BaseModel, extra="forbid"):
    """What it leaves out is as the request says."""

    name: Name | None = Field(None, description="If left out, it is made of its screen and its strategy.")
    weight: int = Field(1, ge=1, le=1000, description="Its share of users, against the others' weights.")
    strategy: Label | None = None
    screen: Screen | None = Field(None, description="Which of the two makes its lists, whichever is asked.")
    options: dict[str, Any] = Field({}, description="Any other options of a request.", examples=[{}])

    @field_validator("options")
    @classmethod
    def _are_a_request_s(cls, options: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        model = OPTIONS_OF[info.data.get("screen") or "feed"]
        known = model.model_fields.keys() - _OF_THE_REQUEST - {"strategy"}
        for name in sorted(options.keys() - known):
            if name == "strategy":
                raise ValueError("give strategy beside options")
            if name in FeedOptions.model_fields:
                raise ValueError(f"this variant cannot set {name}")
            raise ValueError(f"there is no option {name[:100]!r}; {advice_on(name, known)}")
        try:
            checked = model.model_validate({"near": "0,0"} | options)  # a radius is around each request's
        except ValidationError as error:
            raise ValueError(describe_faults(error)) from None
        return checked.model_dump(mode="json", include=set(options))

    @property
    def title(self) -> str:
        return self.name or "-".join(filter(None, (self.screen, self.strategy))) or "default"


class Definition(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [
                {"variants": [{"strategy": "cosine"}, {"screen": "feed", "options": {"max_per_category": 2}}]}
            ]
        },
    )
    variants: list[Variant] = Field(min_length=2, max_length=10, description="The first is the control.")

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({variant.title for variant in self.variants}) < len(self.variants):
            raise ValueError("two variants have the same name; give each its own")
        return self


def start_experiment(
    graph: Graph, name: str, definition: Definition, require_ready: Callable[[str], None]
) -> Experiment:
    """Stating the same one again changes nothing. A change is refused, as it would move users midway."""
    variants = definition.variants
    for variant in variants:
        if variant.strategy:
            require_ready(variant.strategy)  # or its share of users would get only errors
    requests = [
        variant.model_dump(include={"screen", "options"}, exclude_defaults=True) for variant in variants
    ]
    wanted = Experiment(
        name,
        [variant.title for variant in variants],
        [variant.strategy or "" for variant in variants],
        [variant.weight for variant in variants],
        now(),
        requests=[json.dumps(one, sort_keys=True) for one in requests] if any(requests) else None,
    )
    stored = save_experiment(graph, wanted)
    if stored._replace(started=wanted.started) != wanted:
        state = "has stopped" if stored.stopped else "exists with other variants"
        raise ConflictError(f"The experiment {name!r} {state}.", "Choose a new name, or delete it first.")
    return stored


def variant_of(experiment: Experiment, position: int) -> Variant:
    """As it was checked when it was stored."""
    return Variant.model_construct(
        name=experiment.variants[position],
        weight=experiment.weights[position],
        strategy=experiment.strategies[position] or None,
        **json.loads(experiment.requests[position] if experiment.requests else "{}"),
    )
