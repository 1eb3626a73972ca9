"""Evaluating on ratings, and with the filters of a request."""

from dataclasses import replace

import pandas as pd
import pytest

from tests.evaluation.histories import holdout_of, row, source
from tests.support import load_text, say, totals
from venuerec.app.evaluation.configurations import Configuration
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.exchange import save_split
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.source import SourceData, copy_graph
from venuerec.app.evaluation.splitting import given_split, split_data
from venuerec.app.evaluation.summary import summarise
from venuerec.cypher.feedback_rules import change_feedback_rules
from venuerec.domain.feedback import Scale
from venuerec.loaders.reading.dataset import read_dataset

PAST, FUTURE = "2024-01-01T00:00:00Z", "2024-06-01T00:00:00Z"
LATER = {"loved": 9, "liked": "like", "so-so": 5, "hated": 2, "saved": "save", "seen": "shown"}


@pytest.fixture
def rated(graph, api):
    """On a scale of 1 to 10. `me` viewed `loved` before going there, and went to `plain` and `hated`."""
    change_feedback_rules(graph, lambda rules: replace(rules, scale=Scale(1, 10)))
    load_text(
        graph, totals({"other0": ["usual"]}), f"user_id,venue_id,time\nme,plain,{FUTURE}\nme,hated,{FUTURE}"
    )
    say(api, *((f"other{n}", venue, 8, PAST) for n in range(5) for venue in ["usual", "plain", *LATER]))
    say(api, ("me", "usual", 7, PAST), ("me", "loved", "view", PAST))
    say(api, *(("me", venue, said, FUTURE) for venue, said in LATER.items()))
    return copy_graph(graph, lambda _: None)


def test_only_liked_venues_are_hits_and_dislikes_are_reported(graph, rated):
    with holdout_of(graph, split_data(rated, EvaluationDesign(split="time"))) as holdout:
        assert {user: set(venues) for user, venues in holdout.truth.items()} == {
            "me": {"loved", "liked", "plain"}
        }
        assert (holdout.visited("me"), holdout.profile("me").disliked.any()) == ({"usual"}, False)
        (result,) = summarise(holdout, [measure(holdout, Configuration("cosine", {}))]).results
    found = [result.metrics[name].value for name in ("recall", "precision", "disliked")]
    assert found == pytest.approx([1, 3 / 20, 1 / 7])


def test_a_saved_split_keeps_its_feedback(graph, rated, tmp_path):
    with holdout_of(graph, split_data(rated, EvaluationDesign(split="time"))) as holdout:
        save_split(holdout, tmp_path)
        scores = measure(holdout, Configuration("cosine", {})).by_user
    train, test = (
        SourceData(read_dataset(sorted(tmp_path.glob(part))).dataset) for part in ("train*", "test*")
    )
    with holdout_of(graph, given_split(train, test)) as again:
        assert measure(again, Configuration("cosine", {})).by_user.equals(scores)


def test_a_random_split_keeps_a_pairs_checkins_and_feedback_together(rated):
    for seed in range(5):
        split = split_data(rated, EvaluationDesign(split="random", test_share=0.5, seed=seed))
        dataset = split.train.dataset
        kept = pd.concat(one.rows for one in [*dataset.activities, *dataset.feedback])
        hidden = {*split.test.index, *split.disliked}
        assert len(hidden) > 15
        assert not hidden & set(zip(kept["user_id"], kept["venue_id"], strict=True))


@pytest.mark.parametrize("protocol", ["served", "research"])
def test_filters_confine_the_lists_and_what_is_to_be_found(graph, protocol):
    train = [row("me", "usual", 1), row("other", "bar", 1), row("other", "diner", 1, "Restaurant")]
    split = given_split(source(train), source([row("me", venue, 9) for venue in ("bar", "diner", "opening")]))
    with holdout_of(graph, split, category=["Restaurant"], k=1, protocol=protocol) as holdout:
        report = summarise(holdout, [measure(holdout, Configuration("popular", {}))])
        assert (list(holdout.truth["me"]), report.filters) == (["diner"], {"category": ["Restaurant"]})
    metrics = report.results[0].metrics
    assert (metrics["recall"].value, metrics["coverage"].value, metrics["disliked"]) == (1, 1, None)
