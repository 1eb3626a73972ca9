"""When automatic training is due, and how long it rests."""

from datetime import UTC, datetime, timedelta

import pytest

from venuerec.app import memory
from venuerec.app.training.attempt import Attempt
from venuerec.app.training.folder import Release
from venuerec.app.training.schedule import Published, due_models
from venuerec.cypher.changes import Head
from venuerec.cypher.index import GraphSize
from venuerec.cypher.snapshot import Erasures, GraphState

THEN = datetime(2024, 5, 1, tzinfo=UTC)
STATE = GraphState(Erasures(0, 0), Head("epoch", "catalogue", 7), GraphSize(10, 100, 1000))
WRITTEN = STATE._replace(head=STATE.head._replace(awaited=8))
OF_0_2_0 = {"strategy": "als", "settings": {}, "users": 10, "venues": 100, "visits": 1000, "erasures": [0, 0]}
OF_0_2_0 |= {"version": 1, "trained_at": THEN, "checksum": 0}
RELEASE = Release(**OF_0_2_0, head=STATE.head, size=STATE.size)


@pytest.mark.parametrize(
    ("state", "hours", "reason"),
    [
        (STATE, 1000, None),
        (WRITTEN, 23, None),
        (WRITTEN, 24, "changed"),
        (WRITTEN._replace(size=GraphSize(10, 105, 1050)), 0, None),
        (WRITTEN._replace(size=GraphSize(10, 100, 1051)), 0, "changed"),
        (WRITTEN._replace(size=GraphSize(10, 94, 1000)), 0, "changed"),
        (WRITTEN._replace(erasures=Erasures(5, 0)), 0, "erasure"),
        (WRITTEN._replace(erasures=Erasures(0, 1)), 0, "erasure"),
    ],
)
def test_a_model_that_someone_trained_is_kept_fresh(state, hours, reason):
    due = due_models([], {"als": Published(RELEASE, True)}, state, THEN + timedelta(hours=hours))
    assert due.get("als") == reason


def test_wanted_models_are_due_once_there_are_visits():
    assert due_models(["blend"], {}, STATE, THEN) == {"blend": "missing"}
    assert due_models(["blend"], {}, STATE._replace(size=GraphSize(0, 100, 0)), THEN) == {}


def test_a_model_of_0_2_0_goes_by_its_age():
    published = {"als": Published(Release(**OF_0_2_0), True)}
    assert due_models([], published, STATE, THEN) == {}
    assert due_models([], published, STATE, THEN + timedelta(days=1)) == {"als": "changed"}


def minutes_of_rest(attempt):
    return round((attempt.not_before - attempt.ended_at) / timedelta(minutes=1))


@pytest.mark.parametrize(("took", "rest"), [(0, 1), (2, 10), (60, 15)])
def test_a_longer_training_is_followed_by_a_longer_rest(took, rest):
    attempt = Attempt(started_at=datetime.now(UTC) - timedelta(minutes=took), failures=3).succeeded()
    assert (minutes_of_rest(attempt), attempt.failures) == (rest, 0)


def test_each_failure_doubles_the_rest_up_to_an_hour():
    rests = [minutes_of_rest(Attempt(failures=before).failed("no")) for before in (0, 1, 2, 6, 10_000)]
    assert rests == [1, 2, 4, 60, 60]


def test_a_container_has_only_what_its_limit_leaves_and_cached_files_give_way(tmp_path, monkeypatch):
    files = {"max": "1000\n", "current": "700\n", "stat": "anon 550\ninactive_file 100\nactive_file 50\n"}
    for name, text in files.items():
        (tmp_path / f"memory.{name}").write_text(text)
    monkeypatch.setattr(memory, "CONTAINER_LIMIT", tmp_path / "memory.max")
    assert memory.free_bytes() == 450
    (tmp_path / "memory.max").write_text("max\n")
    assert memory.free_bytes() > 1000
