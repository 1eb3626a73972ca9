"""`cosine` over Bolt and over HTTP, cached and not, against the baselines."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle

import numpy as np
import psutil

from benchmarks.bench import TUTORIAL, Bench, ms
from benchmarks.client import in_turns, medians, request, throughput, timed, timings
from benchmarks.datasets import TENFOLD
from venuerec.app.api.freshness import POLL_SECONDS
from venuerec.cypher.cosine import CosineRule, Wanted, cosine
from venuerec.cypher.store import open_store

TARGETS = {"nyc": ">= 4", "foursquare-7642": ">= 3.5", "gowalla-lightgcn": ">= 6", "city": "", "city-x10": ""}
SAMPLE = 300
SECONDS = 8


def lists(users: Sequence[str], query: str = "") -> list[bytes]:
    return [request(f"/v1/users/{user}/recommendations?{query}") for user in users]


def tutorials(users: Sequence[str]) -> list[bytes]:
    return [request(f"/tutorial/{user}") for user in users]


def samples(users: list[str], size: int = SAMPLE) -> tuple[list[str], list[str]]:
    """Users to warm up with, and others to time."""
    drawn = random.Random(1).sample(users, 2 * size)
    return drawn[:size], drawn[size:]


def _each(work: Callable[[str], object], users: Sequence[str]) -> list[float]:
    return [timed(work, user) for user in users]


def uncached(bench: Bench) -> None:
    for name, target in TARGETS.items():
        with (
            bench.database(name) as database,
            database.product(answer_cache_mb=0) as ours,
            database.baselines() as theirs,
        ):
            warm, users = samples(database.users_by_history())
            timings(ours.port, lists(warm) * 10)
            timings(theirs.port, tutorials(warm) * 2)
            with (
                open_store(database.server.address) as graph,
                database.driver.session(database="neo4j") as session,
            ):
                query = partial(cosine, graph, counts={}, rule=CosineRule(), wanted=Wanted(depth=10))
                _each(query, warm * 2)
                product, baseline = in_turns(
                    (partial(_each, query), users),
                    (partial(_each, lambda id_: list(session.run(TUTORIAL, id=id_))), users),
                )
            bench.report(f"query, {name}", ms(product), ms(baseline), baseline / product, target and ">= 3")
            product, baseline = medians((ours.port, lists(users)), (theirs.port, tutorials(users)))
            bench.report(
                f"HTTP, nothing cached, {name}", ms(product), ms(baseline), baseline / product, target
            )


def cached(bench: Bench) -> None:
    """On a copy of its own, since it writes."""
    with (
        bench.database("foursquare-7642", copy="written") as database,
        database.product() as ours,
        database.baselines() as theirs,
    ):
        users, venues, rng = database.users_by_history(), database.venues_by_crowd(), random.Random(1)
        everyone = lists(users)

        def mix(writes: float) -> Iterator[bytes]:
            while True:
                if rng.random() < writes:
                    yield request(
                        "/v1/checkins", {"user_id": rng.choice(users), "venue_id": rng.choice(venues)}
                    )
                else:
                    yield rng.choice(everyone)

        def bare() -> float:
            return throughput(theirs.port, cycle([request(f"/bare/{user}") for user in users]), SECONDS / 2)

        def measure(what: str, writes: float, seconds: float, target: str) -> None:
            product, baseline = throughput(ours.port, mix(writes), seconds), bare()
            bench.report(
                f"HTTP, cached, {what}", f"{product:,.0f}/s", f"{baseline:,.0f}/s", product / baseline, target
            )

        bare()
        throughput(ours.port, mix(1), SECONDS)
        time.sleep(2 * POLL_SECONDS)
        timings(ours.port, everyone)
        measure("no writes", 0, SECONDS, ">= 0.35")
        measure("5% check-ins, the first seconds", 0.05, SECONDS / 2, ">= 0.17")
        measure("5% check-ins, over a minute", 0.05, 60, ">= 0.17")
        bench.report("one worker's memory", f"{psutil.Process(ours.pid).memory_info().rss / 2**20:.0f} MB")


def tenfold(bench: Bench) -> None:
    slowest = {}
    for name in ("gowalla-lightgcn", TENFOLD):
        with bench.database(name) as database, database.product(answer_cache_mb=0) as ours:
            warm, users = samples(database.users_by_history(), 1000)
            timings(ours.port, lists(warm) * 2)
            slowest[name] = float(np.percentile(timings(ours.port, lists(users)), 99))
    usual, large = slowest.values()
    bench.report("99th percentile, ten times the users", ms(large), ms(usual), large / usual, "<= 4")
