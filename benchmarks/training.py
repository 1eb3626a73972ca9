"""What training costs: requests while it runs, and its own time and memory."""

import json
import time
from dataclasses import replace
from tempfile import TemporaryDirectory

import psutil

from benchmarks.bench import Bench, ms
from benchmarks.client import Connection, in_turns, request, timings
from benchmarks.datasets import LARGEST
from benchmarks.serving import UNSEEN, lists, samples
from venuerec.app.memory import MEGABYTE
from venuerec.app.training import AUTOMATIC
from venuerec.app.training.capacity import training_bytes
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import read_size

PAUSE_SECONDS = 1  # before each turn, which spreads the turns over the stages of training


def training(bench: Bench) -> None:
    """For the idle turns the training process is suspended, so both kinds meet an equally warm service."""
    with (
        bench.database("foursquare-7642") as database,
        TemporaryDirectory() as models,
        database.product(auto_train=True, models=models, answer_cache_mb=0) as ours,
    ):
        while not (children := psutil.Process(ours.pid).children()):
            time.sleep(0.05)
        trainer = children[0]

        def busy(requests: list[bytes]) -> list[float]:
            trainer.resume()
            time.sleep(PAUSE_SECONDS)
            return timings(ours.port, requests)

        def idle(requests: list[bytes]) -> list[float]:
            trainer.suspend()
            time.sleep(PAUSE_SECONDS)
            return timings(ours.port, requests)

        warm, users = samples(database.users_by_history(), 500)
        idle(lists(warm) * 6)
        before, during = in_turns((idle, lists(users, UNSEEN)), (busy, lists(users, UNSEEN)))
        with Connection(ours.port) as client:
            state = json.loads(client.ask(request("/v1/strategies")))["training"]["state"]
        if state != "training":
            raise RuntimeError(f"training was {state} before the last turn")
        bench.report(
            "a first request while training, and idle", ms(during), ms(before), during / before, "<= 1.5"
        )


def large_training(bench: Bench, name: str = LARGEST) -> None:
    """The models that `serve` trains by itself."""
    with bench.database(name) as database, TemporaryDirectory(dir=bench.scratch) as models:
        variables = {"VENUEREC_MODELS": models, "OMP_NUM_THREADS": "1"}
        elsewhere = replace(database, environment=database.environment | variables)
        seconds, peak = elsewhere.watched_command("train", *(f"--strategy={model}" for model in AUTOMATIC))
        with Graph(database.server.address) as graph:
            expected = training_bytes(read_size(graph))
        bench.report(
            f"train {' and '.join(AUTOMATIC)}, {name}; the memory that it waits for",
            f"{seconds:.0f} s; peak {peak // MEGABYTE:,} MB",
            f"{expected // MEGABYTE:,} MB",
        )
