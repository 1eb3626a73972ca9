"""Automatic training, with real processes."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import psutil
import pytest

from tests.support import environment, recommended, served, serving_process, wait_until
from tests.training.conftest import SMALL
from venuerec.app import models
from venuerec.app.settings import Settings
from venuerec.app.training import AUTOMATIC, attempt, automatic, capacity
from venuerec.app.training.automatic import AutomaticTrainer
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.erasure import erase_user
from venuerec.cypher.jobs import running_job


@pytest.fixture
def folder(town, tmp_path):
    return ModelFolder(town, Settings(models=tmp_path))


@pytest.fixture
def replica(town, tmp_path):
    return lambda **more: AutomaticTrainer(town, Settings(**{"models": tmp_path, "training": SMALL} | more))


@pytest.fixture
def worker(town, tmp_path):
    with served(town.address, models=tmp_path, auto_train=True) as client:
        yield client


@pytest.fixture
def only_trained_models(monkeypatch):
    monkeypatch.setattr(automatic, "AUTOMATIC", ())


def training(client):
    return client.get("/v1/strategies").json()["training"]


def trainers(parent=None):
    def is_trainer(process):
        try:
            return process.cmdline()[-1:] == ["venuerec.app.training.background"]
        except psutil.Error:
            return False

    return list(filter(is_trainer, psutil.Process(parent).children()))


@contextmanager
def looking(trainer):
    """Yields the process that it starts, and ends when the look does."""
    with ThreadPoolExecutor(1) as thread:
        look = thread.submit(trainer.look)
        yield wait_until(trainers)[0]
        look.result()


def holders(folder, user):
    return {path.parent.name for path in folder.path.glob("*/*") if f'"{user}"'.encode() in path.read_bytes()}


def test_serve_trains_by_itself_at_low_priority(town, tmp_path):
    variables = {"MODELS": str(tmp_path), "AUTO_TRAIN": "", "TRAINING": json.dumps(SMALL)}
    env = environment(town.address) | {f"VENUEREC_{name}": value for name, value in variables.items()}
    with serving_process(tmp_path / "log", "serve", env=env) as (service, client):
        (process,) = wait_until(lambda: trainers(service.pid))
        wait_until(lambda: process.nice() == 19)
        assert training(client)["models"] == dict.fromkeys(AUTOMATIC, "missing")
        assert "venuerec_training 1.0" in client.get("/metrics").text
        wait_until(lambda: time.sleep(0.3) or training(client)["state"] != "training", 600)
        status = client.get("/v1/strategies").json()
        assert status["training"]["state"] == "idle", status["training"]
        versions = {name: model["version"] for name, model in status["models"].items() if model}
        assert versions == dict.fromkeys(AUTOMATIC, 1)
        assert recommended(client, "sipper0", strategy="blend")[0]["source"] == "blend"
        assert 'venuerec_model_age_seconds{model="blend"}' in client.get("/metrics").text


@pytest.mark.long
@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize(("ending", "state"), [("terminate", "idle"), ("kill", "failed")])
def test_training_ends_with_the_service(town, tmp_path, replica, folder, workers, ending, state):
    env = environment(town.address) | {"VENUEREC_MODELS": str(tmp_path), "VENUEREC_AUTO_TRAIN": "true"}
    with serving_process(tmp_path / "log", "serve", "--workers", workers, env=env) as (service, _):
        (process,) = wait_until(lambda: trainers(service.pid))
        getattr(service, ending)()
        service.wait()
        wait_until(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    if ending == "kill":
        replica().look()
    assert attempt.Attempt.read(folder).state == state


@pytest.mark.usefixtures("only_trained_models")
def test_an_erasure_survives_a_killed_training_and_the_next_one_clears_the_files(
    town, trainer, replica, folder, worker
):
    trainer("als", "factors=5"), trainer("als", "factors=5")
    erase_user(town, "sailor")
    before, first, second = recommended(worker, "sipper0", strategy="als"), replica(), replica()
    with looking(first) as process:
        second.look()
        assert trainers() == [process]
        assert (training(worker)["state"], training(worker)["models"]) == ("training", {"als": "erasure"})
        process.kill()
    second.look()
    failed = training(worker)
    assert (failed["state"], failed["failures"], "signal 9" in failed["message"]) == ("failed", 1, True)
    assert "venuerec_training_failures 1.0" in worker.get("/metrics").text
    assert recommended(worker, "sipper0", strategy="als") == before

    replica(training={"als": {"iterations": 2}}).look()
    assert (training(worker)["state"], training(worker)["failures"]) == ("idle", 0)
    assert (holders(folder, "sailor"), holders(folder, "sipper0")) == (set(), {"als.v3"})
    settings = folder.newest()["als"].settings
    assert (settings["factors"], settings["iterations"]) == (5, 2)

    erase_user(town, "sipper1")
    first.look()
    assert (training(worker)["state"], folder.newest()["als"].version) == ("waiting", 3)


@pytest.mark.usefixtures("only_trained_models")
def test_files_with_an_erased_user_are_deleted_in_time_even_if_training_cannot_run(
    town, trainer, replica, folder, worker, monkeypatch
):
    trainer("als")
    erase_user(town, "sailor")
    before = recommended(worker, "sipper0", strategy="als")
    trainer("als-geo")
    monkeypatch.setattr(capacity, "free_bytes", lambda: 200 * 2**20)
    monkeypatch.setattr(automatic, "FIRST_CHANCE", timedelta(0))
    replica().look()
    assert (training(worker)["state"], "MB of free memory" in training(worker)["message"]) == (
        "waiting",
        True,
    )
    assert holders(folder, "sailor") == {"als.v1"}
    monkeypatch.setattr(automatic, "ERASURE_DEADLINE", timedelta(0))
    replica().look()
    assert (holders(folder, "sailor"), holders(folder, "sipper0")) == (set(), {"als-geo.v1"})
    assert recommended(worker, "sipper0", strategy="als") == before
    assert training(worker)["models"] == {"als": "erasure"}


def test_it_waits_for_a_load_and_stops_when_memory_runs_out(town, replica, worker, monkeypatch):
    with running_job(town):
        replica().look()
    assert training(worker)["message"] == "A load is under way."
    with looking(replica()) as process:
        monkeypatch.setattr(capacity, "free_bytes", lambda: 0)
    assert not process.is_running()
    assert training(worker)["message"] == "Training was stopped, as memory was running out."


def test_a_wrong_setting_is_a_failure_that_says_what_is_wrong(replica, worker):
    replica(training={"blend": {"candidates": 1}}).look()
    assert training(worker)["state"] == "failed"
    assert "blend.candidates" in training(worker)["message"]


@pytest.mark.usefixtures("only_trained_models")
def test_a_model_in_an_earlier_format_is_not_ready_and_is_trained_again(
    trainer, replica, worker, monkeypatch
):
    with monkeypatch.context() as earlier_version:
        earlier_version.setitem(models.FORMATS, "als", 0)
        trainer("als")
    assert worker.get("/v1/strategies").json()["models"]["als"] is None
    assert worker.get("/v1/users/sipper0/recommendations?strategy=als").status_code == 409
    replica().look()
    assert recommended(worker, "sipper0", strategy="als")[0]["source"] == "als"


@pytest.mark.usefixtures("only_trained_models")
def test_a_model_that_is_damaged_while_serving_is_noticed(trainer, replica, folder, worker, monkeypatch):
    monkeypatch.setattr(capacity, "free_bytes", lambda: 0)  # so that it only says what it would train
    release, running = trainer("als"), replica()
    running.look()
    assert training(worker)["models"] == {}
    (folder.files_of(release) / "model.json").write_text("{")
    running.look()
    assert training(worker)["models"] == {"als": "unreadable"}


def test_an_empty_database_trains_nothing_and_a_service_may_leave_training_to_others(graph, client, tmp_path):
    AutomaticTrainer(graph, Settings(models=tmp_path)).look()
    assert attempt.Attempt.read(ModelFolder(graph, Settings(models=tmp_path))) == attempt.Attempt()
    assert training(client)["state"] == "off"
