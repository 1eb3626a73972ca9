"""`cosine` through HTTP, against the baselines."""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import psutil

from benchmarks.bench import Bench, Database, ms
from benchmarks.client import flood, medians, request, throughput, timings
from benchmarks.datasets import LARGEST, TENFOLD

TARGETS = {"nyc": ">= 5", "foursquare-7642": ">= 5", "gowalla-lightgcn": ">= 10", "city": "", "city-x10": ""}
UNSEEN = "aggregate=sum"  # the default, spelt out so that no list from the warm-up of the worker is reused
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


def first_requests(bench: Bench) -> None:
    for name, target in TARGETS.items():
        with bench.database(name) as database, database.product() as ours, database.baselines() as theirs:
            warm, users = samples(database.users_by_history())
            for neighbours in range(101, 111):  # each is a search of its own
                timings(ours.port, lists(warm, f"neighbours={neighbours}"))
            timings(theirs.port, tutorials(warm) * 2)
            product, baseline = medians((ours.port, lists(users, UNSEEN)), (theirs.port, tutorials(users)))
            bench.report(
                f"a user's first request, {name}", ms(product), ms(baseline), baseline / product, target
            )


def positions(bench: Bench) -> None:
    """Each request is from a new spot near one of its user's venues. On a copy, since it writes."""
    with (
        bench.database("foursquare-7642", copy="written") as database,
        database.product() as ours,
        database.baselines() as theirs,
    ):
        traffic = Traffic(database)
        bare_requests = [request(f"/bare/{user}") for user in traffic.users]

        def measure(what: str, requests: Iterator[bytes], seconds: float, target: str) -> None:
            before = throughput(theirs.port, cycle(bare_requests), SECONDS / 2)
            product = throughput(ours.port, requests, seconds)
            bare = (before + throughput(theirs.port, cycle(bare_requests), SECONDS / 2)) / 2
            bench.report(what, f"{product:,.0f}/s", f"{bare:,.0f}/s", product / bare, target)

        # No writes yet: neighbours found before a write would expire during the measurements without any.
        timings(ours.port, lists(traffic.users))
        throughput(ours.port, traffic.mix(writes=0), SECONDS / 2)
        measure("no position", cycle(lists(traffic.users)), SECONDS, "")
        measure("a new position and a radius", traffic.mix(writes=0), SECONDS, ">= 0.25")
        throughput(ours.port, traffic.mix(writes=0.5), SECONDS)
        measure("the same with 5% check-ins, over a minute", traffic.mix(writes=0.05), 60, ">= 0.17")
        bench.report("one worker's memory", megabytes(ours.pid))


def overload(bench: Bench) -> None:
    """Clients that ask again as soon as they are answered or refused, one request in twenty a check-in."""
    with bench.database("foursquare-7642", copy="written") as database:
        database.command("train", "--strategy", "blend")
        traffic = Traffic(database)
        with database.product(answer_cache_mb=0) as ours:
            for strategy in ("cosine", "blend"):
                requests = traffic.mix(writes=0.05, query=f"&strategy={strategy}")
                flood(ours.port, requests, SECONDS, 9)
                peak = flood(ours.port, requests, SECONDS, 9).successes
                for connections in (90, 200, 900):
                    seen = flood(ours.port, requests, 2 * SECONDS, connections)
                    facts = (
                        f"{seen.successes:,.0f}/s; {seen.refusals:,.0f}/s refused, "
                        f"with {seen.refused_writes} check-ins; slowest {seen.slowest:.1f} s, "
                        f"slowest check-in {seen.slowest_write:.1f} s"
                    )
                    what = f"{strategy}, {connections} connections against 9"
                    bench.report(what, facts, f"{peak:,.0f}/s", seen.successes / peak, ">= 0.8")


def tenfold(bench: Bench) -> None:
    slowest = {}
    for name in ("gowalla-lightgcn", TENFOLD):
        with bench.database(name) as database, database.product(answer_cache_mb=0) as ours:
            warm, users = samples(database.users_by_history(), 1000)
            timings(ours.port, lists(warm) * 2)
            slowest[name] = float(np.percentile(timings(ours.port, lists(users)), 99))
    usual, large = slowest.values()
    bench.report("99th percentile, ten times the users", ms(large), ms(usual), large / usual, "<= 3")


def large_index(bench: Bench) -> None:
    with bench.database(LARGEST) as database:
        users = database.users_by_history()
        started = time.perf_counter()
        with database.product() as ours:
            timings(ours.port, [request("/readyz")])
            bench.report("a worker is ready, 10 million check-ins", f"{time.perf_counter() - started:.0f} s")
            times = timings(ours.port, lists(samples(users, 2000)[1]))
            bench.report("its median first request", ms(float(np.median(times))))
            bench.report("its memory", megabytes(ours.pid))
        seconds = [database.command("recommend", user) for user in samples(users, 9)[1]]
        bench.report("`recommend USER`", f"{np.median(seconds):.1f} s; slowest of nine {max(seconds):.1f} s")


class Traffic:
    def __init__(self, database: Database) -> None:
        query = """MATCH (user:User)-->(venue) WHERE venue.location IS NOT NULL
                   RETURN user.id, collect([venue.location.latitude, venue.location.longitude])"""
        self._places = dict(database.ask(query))
        self._venues = database.venues_by_crowd()
        self._random = random.Random(1)
        self.users = list(self._places)

    def mix(self, writes: float, query: str = "") -> Iterator[bytes]:
        rng = self._random
        while True:
            user = rng.choice(self.users)
            if rng.random() < writes:
                yield request("/v1/checkins", {"user_id": user, "venue_id": rng.choice(self._venues)})
            else:
                north, east = (
                    degrees + rng.uniform(-0.01, 0.01) for degrees in rng.choice(self._places[user])
                )
                yield request(
                    f"/v1/users/{user}/recommendations?near={north:.5f},{east:.5f}&radius_km=25{query}"
                )


def megabytes(pid: int) -> str:
    return f"{psutil.Process(pid).memory_info().rss / 2**20:,.0f} MB"
