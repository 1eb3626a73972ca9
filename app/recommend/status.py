"""Which strategies can answer, and with what."""

from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from venuerec.app.recommend.recommender import Recommender
from venuerec.app.training import MODEL_NAMES, TRAINED
from venuerec.app.training.attempt import Attempt
from venuerec.app.training.folder import Release
from venuerec.cypher.snapshot import Erasures, read_erasures


class ModelStatus(TypedDict):
    version: int
    trained_at: datetime
    age_seconds: int
    settings: dict[str, Any]
    users: int
    venues: int
    visits: int
    holds_erased_data: bool


class StrategyStatus(TypedDict):
    name: str
    default: bool
    ready: bool
    trainable: bool
    model: ModelStatus | None


class Strategies(TypedDict):
    items: list[StrategyStatus]
    models: dict[str, ModelStatus | None]  # also those that only a screen uses
    training: Attempt


def strategies_status(recommender: Recommender) -> Strategies:
    models = model_statuses(recommender)
    items = [
        StrategyStatus(
            name=name,
            default=name == recommender.settings.strategy,
            ready=name not in TRAINED or models[name] is not None,
            trainable=name in TRAINED,
            model=models[name] if name in TRAINED else None,
        )
        for name in recommender.strategies
    ]
    return Strategies(items=items, models=models, training=_training(recommender))


def model_statuses(recommender: Recommender) -> dict[str, ModelStatus | None]:
    erasures = read_erasures(recommender.graph)
    releases = {name: recommender.models.release(name) for name in MODEL_NAMES}
    return {name: _model_status(release, erasures) if release else None for name, release in releases.items()}


def _model_status(release: Release, erasures: Erasures) -> ModelStatus:
    return ModelStatus(
        version=release.version,
        trained_at=release.trained_at,
        age_seconds=release.age_seconds,
        settings=release.settings,
        users=release.users,
        venues=release.venues,
        visits=release.visits,
        holds_erased_data=release.erasures != erasures,
    )


def _training(recommender: Recommender) -> Attempt:
    folder = recommender.models.folder
    if not recommender.settings.auto_train:
        return Attempt(state="off", message="The setting auto_train is off.")
    if not folder.is_writable():
        return Attempt(state="off", message="This service cannot write to the folder of models.")
    return Attempt.read(folder)
