"""Times venue similarity: all pairs against implicit, a 200 × 200 matrix, and a 2,000-row map.

Run `python -m benchmarks.similarity [SHARED]`.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import click
import numpy as np
import pandas as pd
import psutil
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_array, csr_matrix

from venuerec.app.cli.terminal import note, print_table
from venuerec.app.demo.city import generate_city
from venuerec.app.similarity.matrix import cluster_order, similarity_matrix
from venuerec.app.similarity.pairs import top_pairs

K = 20


def cpu_seconds() -> float:
    """Of this process, with its threads and its finished children."""
    return time.process_time() + float(sum(psutil.Process().cpu_times()[2:4]))


def race(jobs: dict[str, Callable[[], object]], rounds: int) -> None:
    """The jobs take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            wall, cpu = time.perf_counter(), cpu_seconds()
            job()
            times[name].append((time.perf_counter() - wall, cpu_seconds() - cpu))
    rows = [
        (name, *(f"{1000 * median(x):,.1f}" for x in zip(*runs, strict=True))) for name, runs in times.items()
    ]
    print_table([f"median of {rounds}", "wall ms", "CPU ms"], rows)


def fit_implicit(visits: csr_matrix) -> csr_matrix:
    model = CosineRecommender(K=K + 1)  # it counts a venue among its own neighbours
    with warnings.catch_warnings(action="ignore"):  # about a conversion that it makes itself
        model.fit(visits, show_progress=False)
    return csr_matrix(model.similarity)


def check_top_pairs(visits: csr_array) -> None:
    tracemalloc.start()
    ours = top_pairs(visits, "cosine", K)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    theirs = fit_implicit(csr_matrix(visits)).sum(axis=1).A1 - 1
    gap = np.abs(np.bincount(ours["a"], ours["similarity"], len(theirs)) - theirs).max()
    note(f"Peak memory {peak / 1e6:.0f} MB. A venue's summed scores are within {gap:.0e} of implicit's.")


def map_file(path: Path) -> None:
    command: list[str | Path] = [Path(sys.executable).with_name("venuerec"), "similarity-map", path, "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path), default="../shared")
@click.option("--rounds", default=5)
def main(shared: Path, rounds: int) -> None:
    pairs = pd.read_csv(shared / "data/gowalla-lightgcn/train.csv.gz", dtype="int32")
    visits = csr_array((np.ones(len(pairs)), (pairs["user_id"], pairs["venue_id"])))
    busiest = visits[:, np.argsort(-visits.sum(axis=0))[:200]]
    check_top_pairs(visits)
    with tempfile.TemporaryDirectory() as folder:
        catalogue = Path(folder, "venues.csv")
        generate_city(venues=2000).write_venues(catalogue)
        jobs: dict[str, Callable[[], object]] = {
            f"top {K} by cosine": partial(top_pairs, visits, "cosine", K),
            f"top {K} by implicit": partial(fit_implicit, csr_matrix(visits)),
            "200 × 200 matrix, ordered": lambda: cluster_order(similarity_matrix(busiest, "cosine")),
            "similarity-map --json, 2,000 rows": partial(map_file, catalogue),
        }
        race(jobs, rounds)


if __name__ == "__main__":
    main()
