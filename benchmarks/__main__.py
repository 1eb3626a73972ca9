"""`python -m benchmarks [PART]...` prints a Markdown table. Run it with the machine otherwise idle."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.bench import Bench
from benchmarks.everything import commands, everyone, routes
from benchmarks.feed import feed_replay, feed_speed, feed_validation
from benchmarks.group import group, group_accuracy
from benchmarks.loading import large_loading, load_command, load_memory, loading, loading_ratings
from benchmarks.next import next_checkin
from benchmarks.serving import first_requests, large_index, overload, positions, tenfold
from benchmarks.strategies import crowds, filters, strategies
from benchmarks.training import large_training, training
from benchmarks.writing import checkins, feedback

SERVING = (
    first_requests,
    positions,
    overload,
    large_index,
    strategies,
    feed_speed,
    feed_replay,
    feed_validation,
    group,
    group_accuracy,
    filters,
    checkins,
    feedback,
    tenfold,
    crowds,
    everyone,
    next_checkin,
)
LOADING = loading, load_command, loading_ratings, large_loading, load_memory
PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (*SERVING, *LOADING, training, large_training, routes, commands)
}
Folder = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--data", type=Folder, default="../shared/data", show_default=True, help="The public data sets."
)
@click.option("--keep", type=Folder, help="Keep the loaded databases here, for the next run.")
def main(parts: tuple[str, ...], data: Path, keep: Path | None) -> None:
    """Time venuerec and the baselines side by side, on servers of their own."""
    print("| What | venuerec | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
    with nullcontext(keep) if keep else TemporaryDirectory(prefix="venuerec-benchmarks-") as scratch:
        Path(scratch).mkdir(parents=True, exist_ok=True)
        for part in parts or PARTS:
            PARTS[part](Bench(data, Path(scratch)))


main()
