"""`evaluate` and `tune`. Only the first test pays for a scratch server; the rest borrow the suite's."""

import json
import tomllib
from contextlib import nullcontext
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.evaluation.histories import HEADER, two_crowds
from tests.support import dump, load_text, served
from venuerec.app.cli.tune import _advice
from venuerec.app.evaluation import holdout
from venuerec.app.evaluation.tuning import Trial, Tuning
from venuerec.app.intervals import Estimate
from venuerec.app.settings import Settings

ROWS = two_crowds(range(1, 11))


@pytest.fixture
def borrowing(cli, graph, monkeypatch, tmp_path):
    (tmp_path / "all.csv").write_text("\n".join([HEADER, *ROWS]))
    server = SimpleNamespace(address=graph.address, home=tmp_path)
    monkeypatch.setattr(holdout, "scratch_server", lambda _: nullcontext(server))
    return lambda line, **others: cli(*line.split(), **others)


def test_the_loaded_data_is_evaluated_elsewhere_and_the_report_is_served(graph, cli, driver, tmp_path):
    load_text(graph, "\n".join([HEADER, *ROWS]))
    before = dump(driver)
    arguments = (
        "evaluate -k 8 --set rehearsals=0 --set factors=2 --json --chart chart.png --per-user users.csv"
    )
    with served(graph.address, models=tmp_path) as client:
        assert client.get("/v1/evaluation").status_code == 404
        report = json.loads(cli(*arguments.split(), env={"VENUEREC_MODELS": str(tmp_path)}).stdout)
        assert client.get("/v1/evaluation").json() == report
        statuses = client.get("/v1/strategies").json()["items"]
    assert dump(driver) == before
    assert not any(status["model"] for status in statuses)
    results = {result["strategy"]: result for result in report["results"]}
    assert results.keys() == {status["name"] for status in statuses}
    assert (report["protocol"], report["seed"], results["popular"]["filled"]) == ("served", 0, 1)
    assert results["cosine"]["differences"]["popular"]["recall"]["low"] > 0
    assert 0 < results["als"]["metrics"]["rmse"]["value"] < 1
    recalls = pd.read_csv(tmp_path / "users.csv").groupby("strategy")["recall"].mean().to_dict()
    assert recalls == pytest.approx(
        {name: one["metrics"]["recall"]["value"] for name, one in results.items()}
    )
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_files_are_evaluated_beside_popular_and_given_predictions(borrowing, tmp_path):
    (tmp_path / "mine.csv").write_text(
        "user_id,venue_id\n" + "\n".join(f"jazz-fan{n},jazz1" for n in range(12))
    )
    text = borrowing("evaluate all.csv --strategy cosine --predictions mine.csv --save-split split").stdout
    assert "Protocol served; split by time: after 2024-01-08" in text
    assert "Gain over popular" in text
    assert "Gain over mine.csv" in text
    assert "was left as it is" in borrowing("evaluate all.csv --save-split split", ok=False).stderr


def test_tuning_never_sees_the_test_part(borrowing, driver):
    text = borrowing("tune all.csv --strategy als-geo --strategy cosine --trials 2 --sample 5").stdout
    assert "validation split by time: after 2024-01-07" in text
    assert (
        driver.execute_query("MATCH ()-[visit:VISITED]->() RETURN sum(visit.count)").records[0][0] == 7 * 24
    )
    assert text.endswith("Keep the current settings.\n")


def test_tuning_advises_only_gains_that_are_more_than_chance():
    def tuning(strategy, low, **settings):
        gain = Estimate(value=0.1, low=low, high=0.3)
        best, current = (Trial(settings=values, score=gain, gain=gain) for values in (settings, {}))
        return Tuning(strategy=strategy, current=current, best=best, trials=[best, current])

    advice = _advice(
        [
            tuning("als-geo", 0.01, distance_strength=0.3),
            tuning("als", -0.01, factors=16),
            tuning("cosine", 0.01, neighbours=50, weighting="raw"),
        ]
    )
    settings = Settings(**tomllib.loads(advice.partition("config.toml:")[2]))
    assert (settings.neighbours, settings.weighting) == (50, "raw")
    assert settings.training == {"als-geo": {"distance_strength": 0.3}}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate", "no check-ins or ratings to evaluate"),
        ("evaluate --train all.csv", "--train needs --test"),
        ("evaluate --train all.csv --test all.csv", "No user with a history went to a new venue"),
        ("evaluate all.csv --chart chart.bmp", "End it in .png"),
        ("evaluate all.csv --per-user nowhere/users.csv", "no folder nowhere"),
        ("evaluate all.csv --test-share 1", "--test-share"),
        ("evaluate all.csv --set cosine.weighting=heavy", "cosine.weighting"),
    ],
)
def test_what_cannot_be_evaluated_is_explained(borrowing, line, message):
    assert message in borrowing(line, ok=False).stderr
