"""Which strategies can answer, and with what."""

from datetime import UTC, datetime
from typing import Any

from typing_extensions import TypedDict

from venuerec.app.recommend.recommender import Recommender
from venuerec.app.training import TRAINED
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


def model_status(release: Release, erasures: Erasures) -> ModelStatus:
    return ModelStatus(
        version=release.version,
        trained_at=release.trained_at,
        age_seconds=max(int((datetime.now(UTC) - release.trained_at).total_seconds()), 0),
        settings=release.settings,
        users=release.users,
        venues=release.venues,
        visits=release.visits,
        holds_erased_data=release.erasures != erasures,
    )


def strategy_statuses(recommender: Recommender) -> list[StrategyStatus]:
    erasures, statuses = read_erasures(recommender.graph), []
    for name in recommender.strategies:
        release = recommender.models.release(name) if name in TRAINED else None
        statuses.append(
            StrategyStatus(
                name=name,
                default=name == recommender.settings.strategy,
                ready=name not in TRAINED or release is not None,
                trainable=name in TRAINED,
                model=model_status(release, erasures) if release else None,
            )
        )
    return statuses
