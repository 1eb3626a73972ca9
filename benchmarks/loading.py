"""Loading, with parsing on both sides, against `load.cypher` on the same warm server."""

import shutil
import statistics
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import FOLDER, Bench, Database
from benchmarks.client import timed
from benchmarks.datasets import TENFOLD
from venuerec.app.demo.city import generate_city
from venuerec.cypher.feedback_rules import kinds_in_use
from venuerec.cypher.graph import Graph
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import open_store, read_stats
from venuerec.domain.feedback import RATING
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.writing.load import load_dataset

BASELINE = (FOLDER / "load.cypher").read_text()
BASELINE_BATCH = 10_000
TARGETS = {"foursquare-7642": ">= 2", "nyc": ">= 1.5", "city": ""}
WARM_ROUNDS, ROUNDS = 3, 5


def loading(bench: Bench) -> None:
    with bench.database("loading", loaded=False) as database, open_store(database.server.address) as graph:
        for name, target in TARGETS.items():
            path = bench.files(name).checkins
            times = _race(database, graph, path, path)
            speed, baseline = (read_stats(graph).visits / seconds for seconds in times)
            bench.report(f"load, {name}", _rate(speed), _rate(baseline), speed / baseline, target)


def loading_ratings(bench: Bench) -> None:
    """The pairs of a set of check-ins, each with a rating drawn at random."""
    ratings = pd.read_csv(bench.files("foursquare-7642").checkins, dtype=str)[["user_id", "venue_id"]]
    ratings = ratings.drop_duplicates()
    rng, path, counts = np.random.default_rng(0), bench.scratch / "ratings.csv", bench.scratch / "counts.csv"
    ratings["rating"] = rng.integers(1, 6, len(ratings))
    ratings.rename(columns={"rating": "count"}).to_csv(counts, index=False)
    dated = ratings.assign(timestamp=rng.integers(1_300_000_000, 1_600_000_000, len(ratings)))
    with bench.database("loading", loaded=False) as database, open_store(database.server.address) as graph:
        for name, table in {"undated": ratings, "dated": dated}.items():
            table.to_csv(path, index=False)
            speed, baseline = (len(table) / seconds for seconds in _race(database, graph, path, counts))
            assert kinds_in_use(graph)[RATING].stored == len(table)
            bench.report(f"load, {name} ratings", _rate(speed), _rate(baseline), speed / baseline, ">= 1.5")


def _race(database: Database, graph: Graph, path: Path, baseline_path: Path) -> list[float]:
    """Our seconds and the baseline's. Our load is left in the graph."""
    ours, theirs = [], []
    for _ in range(WARM_ROUNDS + ROUNDS):
        reset_store(graph)
        theirs.append(timed(_baseline, database, baseline_path))
        reset_store(graph)
        ours.append(timed(lambda file: load_dataset(graph, read_dataset([file]).dataset), path))
    return [statistics.median(seconds[-ROUNDS:]) for seconds in (ours, theirs)]


def load_command(bench: Bench) -> None:
    """The whole command, Python's start included, on a server that both sides have warmed."""
    small, path = (bench.files(name).checkins for name in ("foursquare-7642", "gowalla-lightgcn"))
    with bench.database("loading", loaded=False) as database, open_store(database.server.address) as graph:
        for file in (small, path):
            reset_store(graph)
            theirs = timed(_baseline, database, file)
            reset_store(graph)
            ours = database.command("load", str(file))
        pairs = read_stats(graph).visits
    bench.report(
        "`load`, gowalla-lightgcn", _rate(pairs / ours), _rate(pairs / theirs), theirs / ours, ">= 2"
    )


def large_loading(bench: Bench) -> None:
    """The whole command on an empty local database, restart included."""
    path = bench.files(TENFOLD).checkins
    with bench.database("large-baseline", loaded=False) as database:
        database.command("stats")
        _baseline(database, bench.files("foursquare-7642").checkins)
        database.command("reset", "--yes")
        theirs = timed(_baseline, database, path)
    ours, pairs, _ = _first_load(bench, path)
    bench.report(f"load, {pairs:,} pairs", _rate(pairs / ours), _rate(pairs / theirs), theirs / ours, ">= 6")


def load_memory(bench: Bench) -> None:
    for users in (51_000, 204_000):
        path = bench.scratch / "many.csv"
        city = generate_city(users)
        city.write(path)
        rows = len(city.checkins)
        del city
        seconds, _, peak = _first_load(bench, path)
        bench.report(f"load, {rows:,} check-ins", f"{seconds:.0f} s; Python's peak {peak / 2**20:,.0f} MB")


def _first_load(bench: Bench, path: Path) -> tuple[float, int, int]:
    """Seconds, pairs, and the most bytes that the command itself held."""
    with bench.database("first", loaded=False) as database:
        seconds, peak = database.watched_command("load", str(path))
        pairs = database.ask("MATCH ()-[visit]->() RETURN count(visit)")[0][0]
    store = database.server.store.size()
    bench.report(f"store of {pairs:,} pairs", f"{store / 2**20:,.0f} MB")
    shutil.rmtree(database.server.home)
    return seconds, pairs, peak


def _baseline(database: Database, path: Path) -> None:
    if "nyc" in path.parts:
        table = pd.read_csv(
            path, sep="\t", header=None, usecols=[0, 1], names=["user_id", "venue_id"], dtype=str
        )
    else:
        table = pd.read_csv(path, dtype={"user_id": str, "venue_id": str})
    if "count" not in table:
        table = table.groupby(["user_id", "venue_id"], sort=False).size().reset_index(name="count")
    table = table.rename(columns={"user_id": "user", "venue_id": "venue"})
    for start in range(0, len(table), BASELINE_BATCH):
        database.ask(BASELINE, rows=table[start : start + BASELINE_BATCH].to_dict("records"))


def _rate(pairs: float) -> str:
    return f"{pairs:,.0f} pairs/s"
