"""What strategies are given, and what they must find."""

import math

import pytest

from tests.evaluation.histories import HEADER, holdout_of, row, source, two_crowds
from tests.support import dump, load_text
from venuerec.app.demo import showcase
from venuerec.app.evaluation.configurations import Configuration, choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.exchange import measure_predictions, read_predictions, save_split
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.report import latest_report
from venuerec.app.evaluation.source import SourceData, copy_graph
from venuerec.app.evaluation.splitting import given_split, split_data
from venuerec.app.evaluation.summary import summarise
from venuerec.app.evaluation.tuning import tune_strategy
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.cypher.reset import reset_store
from venuerec.cypher.venues import change_rules
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.options import DEFAULTS
from venuerec.loaders.writing.load import load_dataset

PAST = two_crowds(range(1, 9))
COUNTS = "user_id,venue_id,count"


def test_nothing_from_the_test_period_reaches_the_graph_or_a_model(graph, driver):
    """Two futures that differ in returns, new visits, new venues and new users leave the same traces."""

    def traces(future):
        split = split_data(source(PAST + future), EvaluationDesign())
        with holdout_of(graph, split) as holdout:
            for configuration in choose_configurations(
                Settings(), ["als-geo", "blend"], 0, ["rehearsals=20"]
            ):
                holdout.prepare(configuration)
            models = [release.checksum for release in holdout.recommender.models.folder.releases()]
            return dump(driver), models, holdout.truth

    other = two_crowds([9], seed=2) + [row(f"new{number}", "opening", 10) for number in range(24)]
    *learned, truth = traces(two_crowds([9, 10], seed=1))
    *learned_again, other_truth = traces(other)
    assert learned == learned_again
    assert len(learned[1]) == 2
    assert truth != other_truth
    assert sum(properties["count"] for key, properties in learned[0].items() if key[0] == "VISITED") == len(
        PAST
    )


def test_the_protocols(graph):
    places = [("bar", "Bar"), ("stop", "Bus Station"), ("flat", "Home (private)")]
    train = [row("me", "usual", 1), *(row("other", venue, 1, category) for venue, category in places)]
    test = [row("me", venue, 9) for venue in ("usual", "bar", "stop", "flat", "opening")] + [
        row("new", "bar", 9)
    ]
    split = given_split(source(train), source(test))
    for protocol, truth, recall in (
        ("served", {"bar"}, 1),
        ("research", {"bar", "stop", "flat", "opening"}, 0.75),
    ):
        with holdout_of(graph, split, protocol=protocol) as holdout:
            assert {user: set(venues) for user, venues in holdout.truth.items()} == {"me": truth}
            assert (holdout.sizes.dropped_visits, holdout.sizes.new_users) == (4 - len(truth), 1)
            measured = measure(holdout, Configuration("cosine", {}))
            assert (measured.by_user["recall"].tolist(), measured.filled) == ([recall], 1)


def test_rmse_is_given_only_for_predicted_preferences(graph):
    train = source(["me,a,1", "me,b,1", "twin,a,1", "twin,b,1", "twin,x,5", "twin,y,2"], COUNTS)
    split = given_split(train, source(["me,x,2", "me,y,3"], COUNTS))
    with holdout_of(graph, split) as holdout:
        configurations = [
            Configuration("cosine", {"aggregate": "mean", "weighting": "raw"}),
            Configuration("cosine", {}),
        ]
        mean, plain = summarise(holdout, [measure(holdout, one) for one in configurations]).results
    assert mean.metrics["rmse"].value == pytest.approx(math.sqrt((3**2 + 1**2) / 2))
    assert plain.metrics["rmse"] is None


def test_a_copy_of_the_graph_keeps_its_check_ins_homes_and_travel_list(graph, driver):
    checkins = "\n".join([HEADER, *PAST[:30], row("me", "rink", 1, "Rink")])
    load_text(graph, checkins, f"{COUNTS}\nme,jazz1,2.5", users="user_id,latitude,longitude\nme,1,2")
    change_rules(graph, lambda rules: rules.with_change("travel", add=("Rink",)))
    before = dump(driver)
    split = given_split(copy_graph(graph, lambda _: None), source([row("me", PAST[20].split(",")[1], 9)]))
    with holdout_of(graph, split):
        assert dump(driver) == before


def test_a_saved_split_gives_the_same_scores_and_takes_predictions(graph, tmp_path):
    def predicted(text):
        (tmp_path / "mine.csv").write_text(text)
        return measure_predictions(holdout, "mine", read_predictions(tmp_path / "mine.csv", DEFAULTS))

    cosine = Configuration("cosine", {})
    with holdout_of(
        graph, split_data(source(two_crowds(range(1, 11))), EvaluationDesign()), k=2, sample=9
    ) as holdout:
        save_split(holdout, tmp_path)
        first = measure(holdout, cosine).by_user
    train = read_dataset([tmp_path / "train.csv"], venues=[tmp_path / "venues.csv"]).dataset
    split = given_split(SourceData(train), SourceData(read_dataset([tmp_path / "test.csv"]).dataset))
    with holdout_of(graph, split, k=2) as holdout:
        assert len(first) == 9
        assert measure(holdout, cosine).by_user.equals(first)
        rows = ["user,item,score"]
        for user, truth in holdout.truth.items():
            scores = {"x": 1, "y": 2} | dict.fromkeys(truth, 10) | dict.fromkeys(holdout.visited(user), 11)
            rows += [f"{user},{venue},{score}" for venue, score in scores.items()]
        assert set(predicted("\n".join(rows)).by_user["ndcg"]) == {1}
        assert set(predicted("\n".join(rows).replace("score", "rank")).by_user["ndcg"]) == {0}
        with pytest.raises(InputError, match="none of the evaluated users"):
            predicted("user_id,venue_id\nnobody,jazz0")
        with pytest.raises(InputError, match="line 3: the score is not a number"):
            predicted("user_id,venue_id,score\na,x,0.5\na,y,nan")


def test_tuning_escapes_a_bad_setting_and_repeats_itself(graph):
    (blind,) = choose_configurations(Settings(neighbours=1), ["cosine"], 0)
    # Everyone's nearest neighbour is a twin, whose other venues nobody else wants.
    early = [line.split(",")[:2] for line in two_crowds(range(1, 7))]
    rows = [row(f"{user}-twin", venue, 1) for user, venue in early]
    rows += [row(f"{user}-twin", f"{user}-{n}", 1) for user in dict(early) for n in range(4)]
    split = split_data(source(rows + two_crowds(range(1, 11))), EvaluationDesign())
    with holdout_of(graph, split, k=5, sample=12) as holdout:
        tuning = tune_strategy(holdout, blind, "recall", 6)
        assert tune_strategy(holdout, blind, "recall", 6) == tuning
    assert (tuning.current.settings["neighbours"], len(tuning.trials)) == (1, 6)
    assert tuning.best.settings["neighbours"] > 1
    assert tuning.best.gain.value == pytest.approx(tuning.best.score.value - tuning.current.score.value)
    assert tuning.best.gain.value > 0


def test_the_demo_is_evaluated_on_its_way_in(graph, driver, tmp_path):
    settings, city = Settings(models=tmp_path), source(two_crowds(range(1, 11))).dataset
    load_dataset(graph, city)
    loaded_at_once = dump(driver)
    reset_store(graph)
    showcase.evaluate_on_the_way(graph, settings, city)
    load_dataset(graph, city)
    assert dump(driver) == loaded_at_once
    folder = Recommender(graph, settings).models.folder
    assert not folder.releases(), "the evaluation's models saw only part of the city"
    assert [result.strategy for result in latest_report(folder).results] == showcase.COMPARED


@pytest.mark.parametrize(
    "text",
    [
        "user_id,venue_id,rank\nu,b,02\nu,c,10\nu,a,01",
        "user_id,venue_id,score\nu,c,-inf\nu,a,1e-05\nu,b,-2.5",
        "user_id;venue_id;Score\nu;b;0,5\nu;a;1,25\nu;c;0",
    ],
)
def test_ranks_and_scores_are_read_as_programs_write_them(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    assert read_predictions(tmp_path / "mine.csv", DEFAULTS) == {"u": ["a", "b", "c"]}
