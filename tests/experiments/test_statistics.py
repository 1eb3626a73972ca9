"""Assignment and verdicts, on planted outcomes."""

from collections import Counter

import numpy as np
import pytest

from venuerec.app.experiments.assignment import assign
from venuerec.app.experiments.report import summarise
from venuerec.cypher.experiments import Experiment, UserOutcome

USERS = [f"user{number}" for number in range(10_000)]


def experiment(name="spring", weights=(1, 1)):
    names = list("abcd"[: len(weights)])
    return Experiment(name, names, ["cosine"] * len(names), list(weights), 1)


def outcomes(random, rates, users):
    """Users differ widely in how readily they go, so their venues are not independent trials."""
    return [
        UserOutcome(variant, 1, int(shown), int(random.binomial(shown, random.beta(0.5, 0.5 / rate - 0.5))))
        for variant, rate in zip("abcd", rates, strict=False)
        for shown in random.integers(5, 60, users)
    ]


def test_users_are_split_by_weight_and_anew_in_each_experiment():
    shares = Counter(assign(experiment(weights=(9, 1)), user).variant.name for user in USERS)
    assert shares["b"] == pytest.approx(1000, abs=100)
    same = sum(
        assign(experiment(), u).variant.name == assign(experiment("autumn"), u).variant.name for u in USERS
    )
    assert same == pytest.approx(5000, abs=200)


def test_the_hash_never_changes():
    """If it did, an upgrade would move users between the variants of running experiments."""
    assert "".join(assign(experiment(), user).variant.name for user in USERS[:16]) == "abbabaabaabbabab"


@pytest.mark.parametrize("variants", [2, 4])
def test_with_no_effect_about_one_experiment_in_twenty_finds_one(variants):
    random, trial = np.random.default_rng(0), experiment(weights=[1] * variants)
    reports = [summarise(trial, outcomes(random, [0.1] * variants, 150)) for _ in range(300)]
    alarms = sum(any(one.verdict in ("better", "worse") for one in report.variants) for report in reports)
    assert 5 <= alarms <= 25


def test_a_planted_effect_is_found_and_measured():
    report = summarise(
        experiment(weights=(1, 1, 1)), outcomes(np.random.default_rng(0), [0.1, 0.15, 0.05], 1000)
    )
    _, better, worse = report.variants
    assert (better.verdict, worse.verdict, report.enough_data) == ("better", "worse", True)
    assert better.difference.low < 0.05 < better.difference.high
    assert better.rate.low < 0.15 < better.rate.high


@pytest.mark.parametrize(("rates", "users"), [([0.1, 0.9], 20), ([0.0001, 0.001], 200), ([0.1, 0.1], 0)])
def test_few_users_or_few_visits_are_too_little_data(rates, users):
    report = summarise(experiment(), outcomes(np.random.default_rng(0), rates, users))
    assert (report.enough_data, report.variants[1].verdict) == (False, "too little data")
    assert "too little data" in report.summary
