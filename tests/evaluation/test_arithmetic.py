"""Metrics, intervals and splits, against values worked out by hand."""

import math
import random

import numpy as np
import pytest
from scipy import stats

from tests.evaluation.histories import row, source, two_crowds
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.metrics import ListTraits, accuracy
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.intervals import Rate
from venuerec.app.models.snapshot import Snapshot, SnapshotVenue, SnapshotVisit
from venuerec.domain.errors import InputError
from venuerec.domain.values import DAY


def train_pairs(split):
    (activity,) = split.train.dataset.activities
    return set(zip(activity.rows["user_id"], activity.rows["venue_id"], strict=True))


def test_accuracy_of_a_list():
    best = 1 + 1 / math.log2(3) + 1 / 2
    assert accuracy(list("xaybc"), set("abc"), 4) == pytest.approx(
        {
            "precision": 2 / 4,
            "recall": 2 / 3,
            "ndcg": (1 / math.log2(3) + 1 / math.log2(5)) / best,
            "map": (1 / 2 + 2 / 4) / 3,
            "hit_rate": 1,
        }
    )
    assert set(accuracy([], {"a"}, 4).values()) == {0}
    assert accuracy(["a"], {"a"}, 4)["precision"] == 1 / 4
    assert accuracy(list("ab"), set("abcd"), 2) == {
        "precision": 1,
        "recall": 0.5,
        "ndcg": 1,
        "map": 1,
        "hit_rate": 1,
    }


def test_novelty_and_distance():
    visits = [SnapshotVisit(user, venue) for user, venue in ("1h", "2a", "3a", "4b")]
    past = Snapshot.of(visits, [SnapshotVenue("h", 0, 0), SnapshotVenue("a", 0, 1), SnapshotVenue("b")])
    assert ListTraits(past).of("1", ["a", "b"]) == pytest.approx(
        {"novelty": 1.5, "distance_km": 111.32}, 1e-4
    )


def test_the_interval_of_a_mean():
    values = np.random.default_rng(0).random(200)
    estimate = Rate.of(values).estimate()
    assert (estimate.low, estimate.high) == pytest.approx(
        stats.norm.interval(0.95, values.mean(), stats.sem(values))
    )
    assert Rate.of([0.5]).estimate().model_dump() == {"value": 0.5, "low": None, "high": None}


def test_splits_by_time():
    rows = [row("early", f"a{day}", day) for day in range(1, 6)]
    rows += [row("late", f"b{day}", day) for day in range(6, 11)]
    repeats = [rows[-1]] * 5
    overall = split_data(source(rows + repeats), EvaluationDesign())
    assert overall.test.to_dict() == {("late", "b9"): 1, ("late", "b10"): 1}
    assert overall.description == "time: after 2024-01-08 12:00:00 UTC"
    each = split_data(source(rows), EvaluationDesign(split="user"))
    assert set(each.test.index) == {("early", "a5"), ("late", "b10")}
    assert len(train_pairs(overall)) == len(train_pairs(each)) == 8


def test_without_times_the_split_is_random_by_the_seed_and_not_by_the_order_of_rows():
    def split(rows, **design):
        return split_data(source(rows, "user_id,venue_id"), EvaluationDesign(**design))

    rows = [",".join(line.split(",")[:2]) for line in two_crowds(range(1, 29))] + ["loner,jazz0"]
    first = split(rows)
    hidden = set(first.test.index)
    assert not hidden & train_pairs(first)
    assert len(hidden) / len(set(rows)) == pytest.approx(0.2, abs=0.03)
    assert ("loner", "jazz0") in train_pairs(split(rows, test_share=0.99))
    random.Random(0).shuffle(rows)
    assert set(split(rows).test.index) == hidden != set(split(rows, seed=1).test.index)
    with pytest.raises(InputError, match="--split random"):
        split(rows, split="time")


def test_one_import_stamp_on_every_row_is_no_time_to_split_by():
    rows = [row("user", f"venue{number}", 1) for number in range(10)]
    assert split_data(source(rows), EvaluationDesign()).description.startswith("random")


@pytest.mark.parametrize("method", ["auto", "user"])
@pytest.mark.parametrize("years", [1, 75])
def test_a_wrong_clock_does_not_move_the_split(method, years):
    rows, design = two_crowds(range(1, 11)), EvaluationDesign(split=method)
    clean = split_data(source(rows), design)
    spoiled = source(rows + [row("wrong", f"v{number}", 1 + number % 28) for number in range(100)])
    (activity,) = spoiled.dataset.activities
    activity.rows.loc[activity.rows["user_id"] == "wrong", "time"] += years * 365 * DAY  # as 0.2.0 stored it
    split = split_data(spoiled, design)
    assert split.description == clean.description
    assert {pair for pair in split.test.index if pair[0] != "wrong"} == set(clean.test.index)
    assert ("wrong" in split.test.index) == (years == 1)
