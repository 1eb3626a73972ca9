"""Asking a strategy for every user's list, and scoring lists user by user."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from more_itertools import chunked

from venuerec.app import progress
from venuerec.app.evaluation.configurations import Configuration
from venuerec.app.evaluation.holdout import Holdout
from venuerec.app.evaluation.metrics import ListTraits, accuracy
from venuerec.app.fields import MAX_LIST
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.domain.weights import weigh

Lists = dict[str, list[str]]  # by user


@dataclass(frozen=True)
class ListScores:
    name: str
    settings: dict[str, Any]
    by_user: pd.DataFrame
    coverage: float
    filled: float


def measure(holdout: Holdout, configuration: Configuration, *, errors: bool = True) -> ListScores:
    """With `errors`, a strategy that predicts a preference is also asked for that of each venue to find."""
    options = holdout.prepare(configuration)
    lists: Lists = {}
    filling, fillers = 0, {"popular"} if options.strategy == "item" else {"item", "popular"}
    with progress.task(f"Asking {configuration.strategy}", len(holdout.truth)) as advance:
        answers = holdout.recommender.recommend_each(holdout.truth, options, reasons=False)
        for user, answer in zip(holdout.truth, answers, strict=True):
            lists[user] = [item["venue_id"] for item in answer["items"]]
            filling += sum(item["source"] in fillers for item in answer["items"])
            advance(1)
    measured = score_lists(holdout, configuration.strategy, lists, configuration.settings, filling)
    if errors and (options.strategy == "als" or options.aggregate == "mean"):
        with progress.task(f"Predicting with {configuration.strategy}"):
            found = [_errors(holdout, options, user) for user in holdout.truth]
        measured.by_user["predicted"] = [len(misses) for misses in found]
        measured.by_user["squared_error"] = [sum(miss**2 for miss in misses) for misses in found]
    return measured


def score_lists(
    holdout: Holdout, name: str, lists: Lists, settings: dict[str, Any], filling: int = 0
) -> ListScores:
    traits = ListTraits(holdout.past)
    rows = [
        {"history": len(holdout.profile(user).venues), "to_find": len(truth)}
        | accuracy(lists[user], truth, holdout.design.k)
        | traits.of(user, lists[user])
        for user, truth in holdout.truth.items()
    ]
    listed = [venue for venues in lists.values() for venue in venues]
    listable = holdout.past.catalogue.venue_columns.keys() - holdout.refused
    by_user = pd.DataFrame(rows, pd.Index(list(holdout.truth), name="user_id"))
    if holdout.split.disliked:
        by_user["listed"] = [len(lists[user]) for user in holdout.truth]
        by_user["disliked"] = [
            sum((user, venue) in holdout.split.disliked for venue in lists[user]) for user in holdout.truth
        ]
    coverage = len(listable & set(listed)) / max(len(listable), 1)
    return ListScores(name, settings, by_user, coverage, filling / max(len(listed), 1))


def _errors(holdout: Holdout, options: RecommendationOptions, user: str) -> list[float]:
    """`als` predicts 1 for a visit, and 0 where it has no score. A mean of neighbours' weights predicts
    the visit's weight, and nothing where no neighbour has been."""
    truth = holdout.truth[user]
    scores: dict[str, float] = {}
    for venues in chunked(truth, MAX_LIST):
        asked = options.model_copy(update={"candidate": venues, "n": len(venues)})
        items = holdout.recommender.recommend(user, asked, reasons=False)["items"]
        scores |= {item["venue_id"]: item["score"] for item in items if item["source"] == options.strategy}
    if options.strategy == "als":
        return [scores.get(venue, 0) - 1 for venue in truth]
    weighting = options.weighting or holdout.recommender.settings.weighting
    return [score - float(weigh(truth[venue], weighting)) for venue, score in scores.items()]
