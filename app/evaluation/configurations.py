"""What is compared: a strategy with its settings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, create_model

from venuerec.app.settings import Settings
from venuerec.app.strategies.options import StrategyOptions
from venuerec.app.training import TRAINED
from venuerec.app.training.choices import apply_assignments, model_settings

# The settings of strategies with nothing to train, which are options of a request.
REQUEST_SETTINGS = {
    "popular": (),
    "trending": (),
    "cosine": ("weighting", "aggregate", "neighbours", "min_common"),
    "item": ("weighting", "measure"),
}
STRATEGIES = (*REQUEST_SETTINGS, *TRAINED)


class Configuration(NamedTuple):
    strategy: str
    settings: dict[str, Any]


def choose_configurations(
    settings: Settings, strategies: Sequence[str], seed: int, assignments: Sequence[str] = ()
) -> list[Configuration]:
    """Each as the service would run it, but for the seed and the assignments."""
    starts = {}
    for strategy in strategies:
        if strategy in TRAINED:
            kind, values = model_settings(settings, strategy)
            starts[strategy] = kind, values | {"seed": seed}
        else:
            starts[strategy] = (
                _request_kind(strategy),
                settings.model_dump(include={*REQUEST_SETTINGS[strategy]}),
            )
    return list(map(Configuration._make, apply_assignments(starts, assignments).items()))


def _request_kind(strategy: str) -> type[BaseModel]:
    fields = StrategyOptions.model_fields
    chosen: dict[str, Any] = {
        name: (fields[name].annotation, fields[name]) for name in REQUEST_SETTINGS[strategy]
    }
    return create_model(strategy, **chosen)
