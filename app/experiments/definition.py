"""Starting an experiment."""

from collections.abc import Callable
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from venuerec.app.fields import Label
from venuerec.app.settings import Name
from venuerec.cypher.experiments import Experiment, save_experiment
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError
from venuerec.domain.values import now


class Variant(BaseModel, extra="forbid"):
    strategy: Label
    name: Name | None = Field(None, description="The strategy's, if left out.")
    weight: int = Field(1, ge=1, le=1000, description="Its share of users, against the others' weights.")


class Definition(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"variants": [{"strategy": "cosine"}, {"strategy": "popular"}]}]},
    )
    variants: list[Variant] = Field(min_length=2, max_length=10, description="The first is the control.")

    @property
    def names(self) -> list[str]:
        return [variant.name or variant.strategy for variant in self.variants]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("two variants have the same name; give each its own")
        return self


def start_experiment(
    graph: Graph, name: str, definition: Definition, require_ready: Callable[[str], None]
) -> Experiment:
    """Stating the same one again changes nothing. A change is refused, as it would move users midway."""
    strategies = [variant.strategy for variant in definition.variants]
    for strategy in strategies:
        require_ready(strategy)  # or its share of users would get only errors
    wanted = Experiment(
        name, definition.names, strategies, [variant.weight for variant in definition.variants], now()
    )
    stored = save_experiment(graph, wanted)
    if stored._replace(started=wanted.started) != wanted:
        state = "has stopped" if stored.stopped else "exists with other variants"
        raise ConflictError(f"The experiment {name!r} {state}.", "Choose a new name, or delete it first.")
    return stored
