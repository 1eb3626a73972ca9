"""What an evaluation found. The latest on a database's own data is kept beside its models."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from venuerec.app.evaluation.design import Protocol
from venuerec.app.intervals import Estimate
from venuerec.app.training.folder import ModelFolder
from venuerec.domain.errors import NotFoundError
from venuerec.loaders.atomic import replacing

FILE = "evaluation.json"


class HistoryGroup(BaseModel):
    history: str = Field(description="How many venues these users had been to.", examples=["5-19"])
    users: int
    recall: Estimate
    ndcg: Estimate


class StrategyResult(BaseModel):
    strategy: str
    settings: dict[str, Any]
    metrics: dict[str, Estimate | None] = Field(
        description="precision, recall, ndcg, map, hit_rate, disliked, coverage, novelty, distance_km, rmse."
    )
    filled: float = Field(description="The share of listed venues that are popular filling.")
    by_history: list[HistoryGroup]
    differences: dict[str, dict[str, Estimate]] = Field(
        description="By other strategy: this one's recall and ndcg minus that one's, paired by user."
    )


class SplitSizes(BaseModel):
    train_users: int
    train_visits: int
    test_users: int = Field(description="Those with a venue to find.")
    test_visits: int
    dropped_visits: int = Field(description="New visits that the protocol could never recommend.")
    new_users: int = Field(description="Those with no history, who are not evaluated.")
    evaluated_users: int


class Report(BaseModel):
    created_at: datetime
    protocol: Protocol
    split: str
    seed: int
    k: int
    filters: dict[str, Any] = Field({}, description="Those that every list was asked for with.")
    assignments: list[str] = Field([], description="What `--set` changed from the served settings.")
    sizes: SplitSizes
    results: list[StrategyResult]


def keep_report(folder: ModelFolder, report: Report) -> None:
    folder.create()
    with replacing(folder.path / FILE) as file:
        file.write(report.model_dump_json(indent=2).encode())


def latest_report(folder: ModelFolder) -> Report:
    try:
        return Report.model_validate_json((folder.path / FILE).read_bytes())
    except (OSError, ValidationError):
        raise NotFoundError("This database has no evaluation yet.", "Run `venuerec evaluate`.") from None
