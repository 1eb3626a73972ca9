"""`venuerec evaluate`."""

from pathlib import Path
from typing import get_args

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.evaluation_options import Data, data_options
from venuerec.app.cli.options import FILE_PATH, current_settings, dataset_option, json_option, set_option
from venuerec.app.cli.report import print_next_report, print_report
from venuerec.app.database import open_graph
from venuerec.app.evaluation.chart import FORMATS, draw_report
from venuerec.app.evaluation.configurations import STRATEGIES, choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign, Task
from venuerec.app.evaluation.exchange import (
    SPLIT_FILES,
    measure_predictions,
    read_predictions,
    save_per_user,
    save_split,
)
from venuerec.app.evaluation.holdout import scratch_holdout
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.next_checkin import by_time, evaluate_next, next_settings
from venuerec.app.evaluation.report import keep_report
from venuerec.app.evaluation.summary import summarise
from venuerec.app.training.folder import ModelFolder
from venuerec.domain.errors import ConflictError, InputError


@click.command()
@click.option(
    "--task",
    type=click.Choice(get_args(Task)),
    default="recommend",
    show_default=True,
    help="Foresee users' new venues, or replay time and foresee each next check-in.",
)
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(STRATEGIES),
    multiple=True,
    help="Repeatable; popular is always added.  [default: all]",
)
@set_option
@click.option(
    "--predictions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Lists of your own to compare: user_id, venue_id, and rank or score.",
)
@click.option(
    "--save-split",
    "split_folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the training and test parts in this folder.",
)
@click.option("--per-user", type=FILE_PATH, help="Save each user's scores, as CSV or Parquet.")
@click.option("--chart", type=FILE_PATH, help="Draw the report, as PNG, SVG or PDF.")
@dataset_option
@json_option
@data_options
def evaluate(
    data: Data,
    design: EvaluationDesign,
    task: Task,
    strategies: tuple[str, ...],
    assignments: tuple[str, ...],
    predictions: tuple[Path, ...],
    split_folder: Path | None,
    per_user: Path | None,
    chart: Path | None,
    as_json: bool,
) -> None:  # fmt: skip
    """Measure how well strategies foresee hidden visits, on a scratch database.

    It splits the loaded data, or the check-ins in FILE..., or takes --train and --test as they are.
    """
    if data.train and not data.test:
        raise click.UsageError("--train needs --test.")
    settings = current_settings()
    if task == "next":
        if strategies or predictions or split_folder or per_user or chart:
            raise click.UsageError(
                "--task next takes none of --strategy, --predictions, --save-split, --per-user and --chart."
            )
        values = next_settings(settings, design, assignments)
        found = evaluate_next(settings, data.split(settings, by_time(design)), design, values)
        if as_json:
            terminal.print_json(found.model_dump(mode="json"))
        else:
            print_next_report(found)
        return
    configurations = choose_configurations(
        settings, ["popular", *(strategies or STRATEGIES)], design.seed, assignments
    )
    _check_destination(per_user, (".csv", ".parquet"))
    _check_destination(chart, FORMATS)
    if split_folder:
        _make_room(split_folder)
    theirs = {_name_of(path, predictions): read_predictions(path, data.options) for path in predictions}
    with scratch_holdout(settings, data.split(settings, design), design) as holdout:
        if split_folder:
            save_split(holdout, split_folder)
        given = [measure_predictions(holdout, name, lists) for name, lists in theirs.items()]
        everyone = [measure(holdout, configuration) for configuration in configurations] + given
        report = summarise(holdout, everyone)
    report.assignments = list(assignments)
    if as_json:
        terminal.print_json(report.model_dump(mode="json"))
    else:
        print_report(report, against=["popular", *theirs])
    if per_user:
        save_per_user(everyone, per_user)
    if chart:
        draw_report(report, chart)
    if data.loaded:
        with open_graph(settings) as graph:
            keep_report(ModelFolder(graph, settings), report)


def _check_destination(path: Path | None, suffixes: tuple[str, ...]) -> None:
    """Now, rather than after minutes of work."""
    if path and path.suffix.lower() not in suffixes:
        raise InputError(f"{path} does not name a format.", f"End it in {' or '.join(suffixes)}.")
    if path and not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.", "Create it first.")


def _make_room(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in SPLIT_FILES:
        if (folder / name).exists():
            raise ConflictError(f"{folder / name} exists, and was left as it is.", "Name another folder.")


def _name_of(path: Path, paths: tuple[Path, ...]) -> str:
    unique = [other.name for other in paths].count(path.name) == 1 and path.name not in STRATEGIES
    return path.name if unique else str(path.absolute())
