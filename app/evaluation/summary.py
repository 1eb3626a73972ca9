"""From each user's scores to a report."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from venuerec.app.evaluation.holdout import Holdout
from venuerec.app.evaluation.measuring import ListScores
from venuerec.app.evaluation.report import HistoryGroup, Report, StrategyResult
from venuerec.app.intervals import Estimate, Rate

SHARES = ("precision", "recall", "ndcg", "map", "hit_rate")
COMPARED = ("recall", "ndcg")
HISTORIES = {"1-4": (1, 4), "5-19": (5, 19), "20-49": (20, 49), "50+": (50, np.inf)}


def summarise(holdout: Holdout, results: Sequence[ListScores]) -> Report:
    design = holdout.design
    return Report(
        created_at=datetime.now(UTC),
        protocol=design.protocol,
        split=holdout.split.description,
        seed=design.seed,
        k=design.k,
        filters=design.stated_filters(),
        sizes=holdout.sizes,
        results=[_result(measured, results) for measured in results],
    )


def difference(one: ListScores, other: ListScores, metric: str) -> Estimate:
    """Paired by user, which is far tighter than two intervals side by side."""
    return Rate.of(one.by_user[metric] - other.by_user[metric]).estimate(least=-1, most=1)


def mean_share(values: "pd.Series[float]") -> Estimate:
    return Rate.of(values).estimate(most=1)


def _result(measured: ListScores, results: Sequence[ListScores]) -> StrategyResult:
    users = measured.by_user
    metrics: dict[str, Estimate | None] = {metric: mean_share(users[metric]) for metric in SHARES}
    metrics["disliked"] = (
        Rate.of(users["disliked"], users["listed"]).estimate(most=1)
        if "disliked" in users and users["listed"].any()
        else None
    )
    metrics["coverage"] = Estimate(value=round(measured.coverage, 9))
    for metric in ("novelty", "distance_km"):
        metrics[metric] = Rate.of(users[metric].dropna()).estimate() if users[metric].count() else None
    metrics["rmse"] = _rmse(users)
    return StrategyResult(
        strategy=measured.name,
        settings=measured.settings,
        metrics=metrics,
        filled=round(measured.filled, 9),
        by_history=[
            HistoryGroup(
                history=name, users=len(some), **{metric: mean_share(some[metric]) for metric in COMPARED}
            )
            for name, bounds in HISTORIES.items()
            if len(some := users[users["history"].between(*bounds)])
        ],
        differences={
            other.name: {metric: difference(measured, other, metric) for metric in COMPARED}
            for other in results
            if other is not measured
        },
    )


def _rmse(users: pd.DataFrame) -> Estimate | None:
    if "predicted" not in users or not users["predicted"].any():
        return None
    squared = Rate.of(users["squared_error"], users["predicted"]).estimate()
    return Estimate(**{name: value and round(value**0.5, 9) for name, value in squared})
