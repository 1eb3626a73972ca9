"""A load that dies is finished exactly by running it again, and gives nothing away meanwhile."""

from itertools import count
from random import Random
from signal import SIGKILL

import pytest

from tests.faults.loads import finish, launch, loaded_counts, write_visits
from tests.faults.traffic import Traffic
from tests.proxy import BOLT_COMMIT, Proxy
from tests.support import check_in, ids, load_files, load_text, recommended, totals
from venuerec.cypher.check import find_mismatches
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.writing.load import write_load
from venuerec.loaders.writing.plan import plan_load

KINDS = {"timed": [], "totals": [], "bare": ["--add"]}


def prepare(graph, folder, kind, users):
    """The arguments of a load that meets stored pairs, and the counts that it must leave."""
    earlier, path = folder / "earlier.csv", folder / "visits.csv"
    before = write_visits(earlier, kind, users // 2, seed=1)
    load_files(graph, earlier)
    counts = write_visits(path, kind, users, seed=2)
    return ["load", path, *KINDS[kind]], {**before, **counts} if kind == "totals" else before + counts


def break_load(address, arguments, commit, *, kill):
    """The server gets the load's nth commit, but the load never hears of it."""
    commits = count(1)

    def strike(data):
        if not data.endswith(BOLT_COMMIT) or next(commits) != commit:
            return False
        if kill:
            load.kill()
        return True

    with Proxy(address) as proxy:
        proxy.loses_reply_to = strike
        load = launch(proxy.address, *arguments)
        return finish(load, -SIGKILL if kill else 1)


def test_a_log_killed_halfway_is_added_once(graph, driver, tmp_path):
    arguments, counts = prepare(graph, tmp_path, "bare", users=40)
    before = loaded_counts(driver)
    break_load(graph.address, arguments, commit=4, kill=True)  # the first of four batches
    assert before != loaded_counts(driver) != counts
    load_files(graph, arguments[1], choice="add")
    assert loaded_counts(driver) == counts
    assert not find_mismatches(graph)


@pytest.mark.long
@pytest.mark.parametrize("kind", KINDS)
def test_kills_and_a_cut_commit_beside_other_writers(graph, api, driver, tmp_path, kind):
    arguments, counts = prepare(graph, tmp_path, kind, users=1400)
    random, traffic = Random(kind), Traffic()
    with traffic.flowing(api):
        said = break_load(graph.address, arguments, random.randint(3, 5), kill=False)
        assert "lost during a commit" in said
        for commit in sorted(random.sample(range(1, 11), 2)):  # it makes ten at the least
            break_load(graph.address, arguments, commit, kill=True)
        finish(launch(graph.address, *arguments))
    assert loaded_counts(driver) == counts
    assert set(traffic.statuses) == {200}
    traffic.confirm(graph, driver)


def test_an_unfinished_load_lists_no_private_venue(graph, api, tmp_path):
    load_text(graph, totals({"ada": ["cafe", "studio", "den"], "bo": ["cafe"], "cy": {"den": 10}}))
    path = tmp_path / "visits.csv"
    path.write_text(totals({"ada": {"flat": 10, "attic": 10, "studio": 10, "den": 0}}))
    dataset = read_dataset([path]).dataset

    def die(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        write_load(graph, dataset, plan_load(graph, dataset, None), die)
    check_in(api, "ada", "attic")
    assert ids(recommended(api, "stranger")) == ["cafe"]
    assert ids(api.get("/v1/venues").json()["items"]) == ["cafe"]
