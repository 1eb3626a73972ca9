"""Asking a strategy for every user's list, and scoring lists user by user."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from more_itertools import chunked

from app import terminal
from app.evaluation.contenders import Contender
from app.evaluation.ground import Ground
from app.evaluation.metrics import Character, accuracy
from app.fields import MAX_LIST
from app.recommend.item import WEIGHTS
from app.recommend.options import RecommendationOptions

Lists = dict[str, list[str]]  # by user


@dataclass(frozen=True)
class Measured:
    name: str
    settings: dict[str, Any]
    by_user: pd.DataFrame
    coverage: float
    filled: float


def measure(ground: Ground, contender: Contender, *, errors: bool = True) -> Measured:
    """With `errors`, a strategy that predicts a preference is also asked for that of each venue to find."""
    options = ground.prepare(contender)
    lists: Lists = {}
    filling = 0
    with terminal.progress(f"Asking {contender.strategy}", len(ground.truth)) as advance:
        answers = ground.recommender.recommend_each(ground.truth, options, reasons=False)
        for user, answer in zip(ground.truth, answers, strict=True):
            lists[user] = [item["venue_id"] for item in answer["items"]]
            filling += sum(item["source"] == "popular" for item in answer["items"])
            advance(1)
    measured = score_lists(ground, contender.strategy, lists, contender.settings, filling)
    if errors and (options.strategy == "als" or options.aggregate == "mean"):
        with terminal.progress(f"Predicting with {contender.strategy}"):
            found = [_errors(ground, options, user) for user in ground.truth]
        measured.by_user["predicted"] = [len(misses) for misses in found]
        measured.by_user["squared_error"] = [sum(miss**2 for miss in misses) for misses in found]
    return measured


def score_lists(
    ground: Ground, name: str, lists: Lists, settings: dict[str, Any], filling: int = 0
) -> Measured:
    character = Character(ground.past)
    rows = [
        {"history": len(ground.visited(user)), "to_find": len(truth)}
        | accuracy(lists[user], truth, ground.design.k)
        | character.of(user, lists[user])
        for user, truth in ground.truth.items()
    ]
    listed = [venue for venues in lists.values() for venue in venues]
    listable = ground.past.catalogue.venue_columns.keys() - ground.refused
    by_user = pd.DataFrame(rows, pd.Index(list(ground.truth), name="user_id"))
    coverage = len(listable & set(listed)) / max(len(listable), 1)
    return Measured(name, settings, by_user, coverage, filling / max(len(listed), 1))


def _errors(ground: Ground, options: RecommendationOptions, user: str) -> list[float]:
    """`als` predicts 1 for a visit, and 0 where it has no score. A mean of neighbours' weights predicts
    the visit's weight, and nothing where no neighbour has been."""
    truth = ground.truth[user]
    scores: dict[str, float] = {}
    for venues in chunked(truth, MAX_LIST):
        asked = options.model_copy(update={"candidate": venues, "n": len(venues)})
        items = ground.recommender.recommend(user, asked, reasons=False)["items"]
        scores |= {item["venue_id"]: item["score"] for item in items if item["source"] == options.strategy}
    if options.strategy == "als":
        return [scores.get(venue, 0) - 1 for venue in truth]
    weigh = WEIGHTS[options.cosine_rule(ground.recommender.settings).weighting]
    return [score - weigh(truth[venue]) for venue, score in scores.items()]
