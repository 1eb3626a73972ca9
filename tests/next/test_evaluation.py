"""`evaluate --task next`, and that nothing later than a check-in bears on its list, or on its example."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.next.commuters import USERS, as_csv, at, catalogue, checkins, load_commuters
from venuerec.app.evaluation import next_checkin
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import open_training_part
from venuerec.app.evaluation.next_checkin import rank_metrics, replay_ranks
from venuerec.app.evaluation.replay import Replay
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import given_split, split_data
from venuerec.app.index.reading import read_index
from venuerec.app.models.next_checkin.rehearsals import rehearse
from venuerec.app.settings import Settings
from venuerec.app.training.checkins import take_checkins
from venuerec.app.training.snapshot import take_snapshot
from venuerec.cypher.reset import reset_store
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.reading.sources import Upload

PAST = [row for row in checkins() if row[2] < at(14, 0)]


def source(rows):
    files = Upload("checkins.csv", as_csv(rows).encode()), Upload("venues.csv", catalogue().encode())
    return SourceData(read_dataset(files[:1], venues=files[1:]).dataset)


def test_cases_are_of_known_users_and_venues_and_follow_all_that_is_earlier():
    later = [
        ("newcomer", "cafe", at(14, 7)),
        ("u1", "pub", at(14, 8)),
        ("u2", "cafe", at(14, 9)),
        ("u1", "cafe", at(14, 9)),
        ("u1", "deli", at(14, 10)),
        ("u1", "pub", at(14, 11)),
    ]
    steps = list(Replay(given_split(source(PAST), source(later)), None, 0))
    assert [(step.user, step.venue, step.groups) for step in steps] == [
        ("u1", "cafe", ["any"]),
        ("u2", "cafe", ["last", "any"]),
        ("u1", "deli", ["last", "any"]),
    ]
    written = [[(one.user, one.venue) for one in step.checkins] for step in steps]
    assert written == [[("newcomer", "cafe"), ("u1", "pub")], [], [("u1", "cafe"), ("u2", "cafe")]]
    assert [[venue.id for venue in step.new_venues] for step in steps] == [["pub"], [], []]


def test_neither_a_case_nor_anything_after_it_changes_its_list(graph, monkeypatch):
    def answers(later):
        given, ask = [], next_checkin.next_checkins
        split = given_split(source(PAST), source(later))
        reset_store(graph)
        with (
            monkeypatch.context() as patch,
            open_training_part(graph, Settings(), split.train) as recommender,
        ):
            patch.setattr(
                next_checkin, "next_checkins", lambda *asked: given.append(ask(*asked)) or given[-1]
            )
            replay_ranks(recommender, Replay(split, None, 0), {})
        return given  # two for each case

    morning = [("u1", "station", at(14, 8))]
    one = answers([*morning, ("u1", "cafe", at(14, 9)), ("u1", "office", at(14, 10))])
    crowd = [(user, venue, at(14, 9)) for user in USERS[2:5] for venue in ("bar", "pub")]
    other = answers([*morning, ("u1", "bar", at(14, 9)), *crowd, ("u1", "bar", at(14, 10))])
    assert [answer["strategy"] for answer in one[:2]] == ["habit", "next"]
    assert one[:4] == other[:4]
    assert one[-1] != other[-1]


def test_neither_a_rehearsed_checkin_nor_anything_after_it_changes_its_features(graph):
    load_commuters(graph)
    index = read_index(graph)
    snapshot = take_snapshot(index)
    timed = take_checkins(graph, index, snapshot.catalogue)
    chosen = timed.times.argsort()[[len(timed.times) // 2]]
    moment, bar = timed.times[chosen[0]], snapshot.catalogue.venue_columns["bar"]
    changed = timed._replace(venues=np.where(timed.times > moment, bar, timed.venues))
    changed.venues[chosen] = bar
    postponed = {
        name: np.where(times >= moment / 1e6, times + 1e6, times)
        for name, times in (("first_times", snapshot.first_times), ("last_times", snapshot.last_times))
    }
    (one,), (other,) = (
        rehearse(snapshot, timed, chosen, 50),
        rehearse(replace(snapshot, **postponed), changed, chosen, 50),
    )
    assert np.array_equal(one.features, other.features)
    assert not np.array_equal(one.targets, other.targets)


def test_parts_that_overlap_in_time_are_refused():
    with pytest.raises(InputError, match="give the answers away"):
        Replay(split_data(source(PAST), EvaluationDesign(split="user")), None, 0)


def test_metrics_are_means_over_cases():
    metrics = rank_metrics(pd.Series(["a", "a", "a", "b"]), pd.Series([1, 2, 10, np.inf]))
    assert {name: one.value for name, one in metrics.items()} == {
        "acc@1": 0.25, "acc@5": 0.5, "acc@10": 0.75, "mrr": 0.4,
    }  # fmt: skip


@pytest.mark.parametrize(
    "option", ["--split user", "--protocol research", "--category Bar", "--strategy als"]
)
def test_options_of_the_other_task_are_refused(cli, option):
    assert option.split()[0] in cli("evaluate", "--task", "next", *option.split(), ok=False).output


@pytest.mark.long
def test_the_command_reports_each_strategy_on_both_groups_of_cases(graph, cli):
    load_commuters(graph)
    report = json.loads(cli("evaluate", "--task", "next", "--sample", 100, "--json").stdout)
    found = {(one["cases"], one["strategy"]): one for one in report["results"]}
    assert [found[cases, "next"]["evaluated"] for cases in ("last", "any")] == [12, 100]
    accuracy = [found["any", name]["metrics"]["acc@1"]["value"] for name in ("most visited", "habit", "next")]
    assert accuracy[0] < accuracy[1] < 0.9 < accuracy[2]
    assert "Each user's last check-in (3 of 12)" in cli("evaluate", "--task", "next", "--sample", 3).stdout
