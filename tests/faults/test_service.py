"""The API and training are killed while check-ins arrive."""

import signal
import time
from random import Random

import psutil
import pytest

from tests.faults.loads import finish, launch, write_visits
from tests.faults.traffic import Traffic
from tests.support import environment, load_files, recommended, served, serving_process, wait_until
from venuerec.app.localdb.process import is_alive

pytestmark = pytest.mark.long


def test_a_killed_api_loses_nothing_that_it_acknowledged(graph, api, driver, tmp_path):
    random, traffic = Random(0), Traffic()
    for _ in range(3):
        with (
            serving_process(tmp_path / "log", "serve", env=environment(graph.address)) as (process, client),
            traffic.flowing(client, clients=8, pause=0.01),
        ):
            time.sleep(random.random())
            process.kill()
            wait_until(lambda: traffic.in_doubt)
        traffic.confirm(graph, driver)
        traffic.send_again(api)
    traffic.confirm(graph, driver)


def is_worker(process):
    try:
        return "--multiprocessing-fork" in process.cmdline()
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP], ids=lambda ending: ending.name)
def test_a_worker_is_replaced_but_none_outlives_the_command(graph, driver, tmp_path, ending):
    traffic = Traffic()
    serving = serving_process(tmp_path / "log", "serve", "--workers", "2", env=environment(graph.address))
    with serving as (process, client), traffic.flowing(client):

        def workers():
            return set(filter(is_worker, psutil.Process(process.pid).children()))

        first = workers()
        for worker in first:
            worker.kill()
        wait_until(lambda: len(workers() - first) == 2)
        traffic.wait_for_more()
        second = workers()
        process.send_signal(ending)
        wait_until(lambda: process.poll() is not None and not any(map(is_alive, second)))
    traffic.confirm(graph, driver)


def test_killed_training_leaves_the_model_before_in_service(graph, driver, tmp_path):
    write_visits(tmp_path / "visits.csv", "timed", 300)
    load_files(graph, tmp_path / "visits.csv")
    random, traffic = Random(0), Traffic()
    models = tmp_path / "models"

    def training(iterations):
        arguments = "train", "--strategy", "als", "--set", f"iterations={iterations}"
        return launch(graph.address, *arguments, env={"VENUEREC_MODELS": str(models)})

    def sources():
        return {item["source"] for item in recommended(client, "u0", strategy="als", n=random.randint(1, 50))}

    with served(graph.address, models=models) as client, traffic.flowing(client):
        began = time.monotonic()
        finish(training(2))
        seconds = time.monotonic() - began
        for _ in range(3):
            trainer = training(10**6)
            time.sleep(random.uniform(0.5, 1.2) * seconds)
            trainer.kill()
            finish(trainer, -signal.SIGKILL)
            assert sources() == {"als"}
        finish(training(2))
    assert sorted(path.name for path in models.glob("*/als.v*")) == ["als.v1", "als.v2"]
    assert set(traffic.statuses) == {200}
    traffic.confirm(graph, driver)
