"""`evaluate --task next`: how often the check-in picker holds the venue that a user went on to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np
import pandas as pd
from more_itertools import chunked
from pydantic import BaseModel, Field

from venuerec.app import progress
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import open_training_part
from venuerec.app.evaluation.replay import GROUPS, Replay, Step
from venuerec.app.evaluation.splitting import Split
from venuerec.app.fields import MAX_LIST, option_name
from venuerec.app.index.index import Index
from venuerec.app.index.profile import profile_of
from venuerec.app.intervals import Estimate, Rate
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.next_checkin import NextOptions, next_checkins
from venuerec.app.settings import Settings
from venuerec.app.training.choices import choose_settings
from venuerec.app.training.trainer import train_models
from venuerec.cypher.checkins import record_checkins
from venuerec.cypher.store import open_store
from venuerec.domain.errors import InputError
from venuerec.domain.values import to_moment
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.load import load_dataset

CUTS = 1, 5, 10
BASELINE = "most visited"
SERVED: tuple[Literal["habit", "next"], ...] = "habit", "next"


class NextResult(BaseModel):
    strategy: str
    cases: str = Field(description="`last`: each user's last check-in. `any`: any check-in.")
    evaluated: int
    available: int
    metrics: dict[str, Estimate] = Field(description="acc@1, acc@5, acc@10 and mrr.")


class NextReport(BaseModel):
    created_at: datetime
    task: Literal["next"] = "next"
    split: str
    seed: int
    settings: dict[str, Any]
    results: list[NextResult]


def next_settings(settings: Settings, design: EvaluationDesign, assignments: Sequence[str]) -> dict[str, Any]:
    """The model's. Refuses what has no meaning for this task, before any work is done."""
    stated = design.model_dump(exclude={"split", "test_share", "sample", "seed"}, exclude_defaults=True)
    for name in stated:
        raise InputError(f"{option_name(name)} does not apply to --task next.", "Leave it out.")
    if design.split not in ("auto", "time"):
        raise InputError("--task next replays time, so it splits by time.", "Leave --split out.")
    return choose_settings(settings, ["next"], [f"seed={design.seed}", *assignments])["next"]


def by_time(design: EvaluationDesign) -> EvaluationDesign:
    return design.model_copy(update={"split": "time"})


def evaluate_next(
    settings: Settings, split: Split, design: EvaluationDesign, values: dict[str, Any]
) -> NextReport:
    replay = Replay(split, design.sample, design.seed)
    with _scratch(settings, split) as recommender:
        ranks = replay_ranks(recommender, replay, values)
    return NextReport(
        created_at=datetime.now(UTC),
        split=split.description,
        seed=design.seed,
        settings=values,
        results=[
            NextResult(
                strategy=strategy,
                cases=group,
                evaluated=len(some),
                available=replay.available[group],
                metrics=rank_metrics(some["user_id"], some[strategy]),
            )
            for group in GROUPS
            for some in [ranks[ranks[group]]]
            for strategy in (BASELINE, *SERVED)
        ],
    )


def replay_ranks(recommender: Recommender, replay: Replay, values: dict[str, Any]) -> pd.DataFrame:
    """Trains once, on what the graph holds. A check-in is written only after its own case has been asked."""
    graph, rows = recommender.graph, []
    train_models(graph, recommender.settings, {"next": values})
    with progress.task("Replaying the later check-ins", len(replay)) as advance:
        for step in replay:
            if step.new_venues:
                load_dataset(graph, Dataset(venues=step.new_venues, mentioned=step.new_venues))
            for checkins in chunked(step.checkins, MAX_LIST):
                record_checkins(graph, checkins)
            lists = _lists(recommender, recommender.index.current(), step)
            ranks = {name: rank_of(step.venue, listed) for name, listed in lists.items()}
            rows.append({"user_id": step.user} | {group: group in step.groups for group in GROUPS} | ranks)
            advance(1)
    return pd.DataFrame(rows)


def rank_of(venue: str, listed: list[str]) -> float:
    return listed.index(venue) + 1 if venue in listed else np.inf


def rank_metrics(users: "pd.Series[str]", ranks: "pd.Series[float]") -> dict[str, Estimate]:
    """Means over cases, with intervals over users."""
    scores = pd.DataFrame({f"acc@{cut}": ranks <= cut for cut in CUTS} | {"mrr": 1 / ranks}).groupby(users)
    return {str(name): Rate.of(sums, scores.size()).estimate(most=1) for name, sums in scores.sum().items()}


def _lists(recommender: Recommender, index: Index, step: Step) -> dict[str, list[str]]:
    profile = profile_of(index, step.user)
    lists = {BASELINE: index.venues.ids.at(profile.venues[profile.most_visited_first(index)][: max(CUTS)])}
    for strategy in SERVED:
        options = NextOptions(strategy=strategy, n=max(CUTS), at=to_moment(step.time))
        items = next_checkins(recommender, step.user, options, index)["items"]
        lists[strategy] = [item["venue_id"] for item in items]
    return lists


@contextmanager
def _scratch(settings: Settings, split: Split) -> Iterator[Recommender]:
    with (
        scratch_server(settings) as server,
        open_store(server.address) as graph,
        open_training_part(graph, settings, split.train, within=server.home) as recommender,
    ):
        yield recommender
