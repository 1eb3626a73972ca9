"""`import venuerec` gives the routes' answers as DataFrames, silently, and fails with its own errors."""

import re
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import venuerec
from tests.recommend import town
from tests.support import EXAMPLE, ROOT, environment, recommended
from venuerec.app.database import local_server
from venuerec.app.evaluation import holdout
from venuerec.cypher.reset import reset_store


@pytest.fixture
def settings(graph, monkeypatch, tmp_path):
    for name, value in (environment(graph.address) | {"VENUEREC_MODELS": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def db(settings, capfd):
    with venuerec.open() as db:
        yield db
    assert capfd.readouterr() == ("", "")


def test_the_manual_s_example(settings, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.split()[-3::2] == ["pub", "cosine"]


def test_the_notebook_runs_cell_by_cell(settings, graph, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)

    def borrowed(_):
        """The suite's server stands in for the one that an evaluation would start."""
        reset_store(graph)
        return nullcontext(SimpleNamespace(address=graph.address, home=tmp_path))

    monkeypatch.setattr(holdout, "scratch_server", borrowed)
    names, page = {}, (ROOT / "docs/notebooks.md").read_text("utf-8")
    for cell in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(cell, names)
    assert names["picks"]["title"][0] == names["lists"].loc[("007", 0), "title"] == "Stadtgarten"


def test_lists_equal_the_routes(db, api):
    assert db.load(EXAMPLE).loaded == 52
    picks = db.recommend("007", n=2, near=(50.94, 6.96), where={"city": "Köln"})
    assert picks.to_dict("records") == recommended(api, "007", n=2, near="50.94,6.96", where="city:Köln")
    assert (len(picks), picks.attrs["known_user"]) == (2, True)
    assert db.recommend(np.int64(7)).equals(db.recommend("7"))
    assert db.recommend({"v02": 3, "v04": 1})["venue_id"][0] == "v03"
    similar = api.get("/v1/venues/v02/similar", params={"min_checkins": 0}).json()["items"]
    assert (
        db.similar("v02", min_checkins=0)["venue_id"].tolist() == [item["venue_id"] for item in similar] != []
    )
    nothing = db.recommend("007", category="Fod")
    assert (nothing.empty, "score" in nothing, "'Food'" in nothing.attrs["message"]) == (True, True, True)


def test_dataframes_load_as_their_files_do(db, api):
    times = pd.to_datetime(["2012-06-01 20:00", "2012-06-02 20:00"])
    checkins = pd.DataFrame(
        {"user_id": [7, 7], "venue_id": pd.Categorical(["a", "a"]), "time": times}, [5, 9]
    )
    venues = pd.DataFrame({"name": ["Ada's"], "price": [2]}, pd.Index(["a"], name="venue_id"))
    assert db.load(checkins, venues=venues, timezone="Europe/Berlin").loaded == 2
    assert db.load([checkins], timezone="Europe/Berlin").duplicates == 2
    assert api.get("/v1/users/7/checkins").json()["items"][0]["time"] == "2012-06-02T18:00:00Z"
    venue = api.get("/v1/venues/a").json()
    assert (venue["name"], venue["attributes"]) == ("Ada's", {"price": 2})


def test_feedback_loads_from_dataframes_and_counts_in_a_history(db):
    ratings = pd.DataFrame(
        {"user_id": "bo", "venue_id": ["a", "b", "c", "d", "e"], "rating": [5, 4, 5, 1, 5]}
    )
    likes = pd.DataFrame({"user_id": "ann", "venue_id": ["a", "b", "e"], "kind": ["like", "like", "dislike"]})
    assert db.load(feedback=[ratings, likes]).loaded == 8
    for picks in db.recommend("ann"), db.recommend({"a": 1}, feedback={"b": np.int64(5), "e": "dislike"}):
        assert picks[["venue_id", "source"]].to_numpy().tolist() == [["c", "cosine"]]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda db: db.recommend("007", catgory="Bar"), venuerec.InputError, "nearest is category"),
        (lambda db: db.recommend("007", radius_km=3), venuerec.InputError, "needs near"),
        (lambda db: db.recommend({"v02": -1}), venuerec.InputError, "greater than or equal to 0"),
        (lambda db: db.recommend("007", strategy="blend"), venuerec.ConflictError, "not been trained"),
        (lambda db: db.recommend({}, feedback={"v02": 6}), venuerec.InputError, "off the scale"),
        (lambda db: db.recommend("007", feedback={"v02": 5}), venuerec.InputError, "goes with a history"),
        (lambda db: db.similar("nowhere"), venuerec.NotFoundError, "no venue"),
        (lambda db: db.train("cosine"), venuerec.InputError, "Choose from als"),
        (lambda db: db.load(EXAMPLE, timezone="Mars"), venuerec.InputError, "not a time zone"),
        (lambda db: db.load(EXAMPLE, columns={"colour": "x"}), venuerec.InputError, "not a role"),
        (lambda db: db.load("missing.csv"), venuerec.InputError, "missing.csv"),
        (lambda db: db.load(pd.DataFrame({"user": [1, "a"], "venue": "b"})), venuerec.InputError, "one type"),
        (lambda db: db.load(feedback=EXAMPLE), venuerec.InputError, "no feedback"),
        (
            lambda db: db.load(feedback=pd.DataFrame({"user": ["a"], "venue": "b"})),
            venuerec.InputError,
            "kind",
        ),
        (lambda db: (db.close(), db.recommend("007")), venuerec.ConflictError, "closed"),
    ],
)
def test_errors_are_typed(db, call, error, words):
    with pytest.raises(error, match=words):
        call(db)


def test_training_and_evaluation(db, graph):
    town.load_town(graph)
    assert db.train("als", factors=4).loc["als", "users"] == len(town.VISITS)
    assert set(db.recommend("sipper0", strategy="als")["source"]) == {"als"}
    recall = db.evaluate("cosine", k=10)["recall"]
    assert recall["cosine"] > recall["popular"]


@pytest.mark.long
def test_a_local_dataset_is_started_imported_into_and_stopped(tmp_path):
    with venuerec.open("trial", home=tmp_path, import_from_pairs=1) as db:
        db.load(EXAMPLE)
        assert db.recommend("007")["venue_id"][0] == "v10"
    assert local_server(db.settings).process() is None


def test_rules_audiences_and_conversions(db, api):
    db.load(EXAMPLE)
    assert db.rules().empty
    assert db.set_rule("fair", pin=3, venue_ids="v10", near=(50.94, 6.96), radius_km=9)["venues"] == 1
    assert db.rules().loc["fair", "venue_ids"] == api.get("/v1/rules/fair").json()["venue_ids"] == ["v10"]
    db.delete_rule("fair")
    with pytest.raises(venuerec.NotFoundError):
        db.delete_rule("fair")
    assert db.audience("v10").to_dict("records") == api.get("/v1/venues/v10/audience").json()["items"] != []
    assert db.conversions().empty
    shown = {"user_id": ["007"], "venue_id": "v10", "kind": "shown", "time": "2024-03-01", "source": "blend"}
    db.load(feedback=pd.DataFrame(shown))
    report = db.conversions(days=3)
    assert (report[["source", "shown", "visited"]].to_numpy().tolist(), report.attrs["rate"]) == (
        [["blend", 1, 0]],
        0,
    )


def test_groups_and_experiments(db, api):
    db.load(EXAMPLE)
    served = api.post("/v1/recommendations/group", json={"user_ids": ["007", "12"], "include_visited": True})
    assert db.group(["007", 12], include_visited=True).to_dict("records") == served.json()["items"] != []
    assert db.start_experiment("trial", "cosine", {"screen": "feed"}).index.tolist() == ["cosine", "feed"]
    variant = db.feed("007", experiment="trial").attrs["variant"]
    assert db.experiment("trial").loc[variant, "lists"] == 1
    assert db.stop_experiment("trial").attrs["stopped_at"]
    db.delete_experiment("trial")
    with pytest.raises(venuerec.NotFoundError):
        db.experiment("trial")
