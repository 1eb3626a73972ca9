"""Every strategy's accuracy on the public data sets, by `venuerec evaluate` under the research protocol.

Run `python -m benchmarks.accuracy [SET]...`. It prints a Markdown table.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

# name: the arguments that read it, and the published record's Recall@20 and NDCG@20
SETS = {
    "foursquare-7642": (
        "--train train.csv.gz --train tune.csv.gz --test test.csv.gz --venues venues.csv.gz",
        "0.1268 / 0.1043 (EEDN)",
    ),
    "gowalla-lightgcn": ("--train train.csv.gz --test test.csv.gz", "0.1941 / 0.1616 (ChebyCF)"),
    "nyc": ("checkins.txt.gz --split time", ""),
    "gowalla-nyc": ("checkins.tsv.gz --split time", ""),
}
Folder = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("sets", nargs=-1, type=click.Choice(list(SETS)))
@click.option(
    "--data", type=Folder, default="../shared/data", show_default=True, help="The public data sets."
)
@click.option("--strategy", "strategies", multiple=True, help="[default: all]")
@click.option("--sample", type=int, help="Only so many users of each set.")
@click.option("--reports", type=Folder, help="Keep each set's full report here, as JSON.")
def main(
    sets: tuple[str, ...], data: Path, strategies: tuple[str, ...], sample: int | None, reports: Path | None
) -> None:
    """Print Recall@20 and NDCG@20, with one set of default settings for all data sets."""
    options = [f"--strategy={name}" for name in strategies] + ([f"--sample={sample}"] if sample else [])
    found = {}
    for name in sets or SETS:
        found[name] = evaluate(data / name, [*SETS[name][0].split(), *options])
        if reports:
            reports.mkdir(parents=True, exist_ok=True)
            (reports / f"{name}.json").write_text(json.dumps(found[name], indent=2), encoding="utf-8")
    print_row("Recall@20 / NDCG@20", *found)
    print_row(*["---"] * (len(found) + 1))
    for results in zip(*(report["results"] for report in found.values()), strict=True):
        print_row(f"`{results[0]['strategy']}`", *map(scores, results))
    print_row("published record", *(SETS[name][1] for name in found))
    print_row("users", *(f"{report['sizes']['evaluated_users']:,}" for report in found.values()))


def evaluate(folder: Path, arguments: list[str]) -> Any:
    venuerec = Path(sys.executable).with_name("venuerec")
    command = [str(venuerec), "evaluate", *arguments, "--protocol", "research", "-k", "20", "--json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


def scores(result: Any) -> str:
    return " / ".join(f"{result['metrics'][metric]['value']:.4f}" for metric in ("recall", "ndcg"))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
