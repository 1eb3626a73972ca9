"""`venuerec experiment`."""

import click
from pydantic import ValidationError

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option, name_argument
from venuerec.app.database import open_graph
from venuerec.app.experiments.definition import Definition, start_experiment
from venuerec.app.experiments.report import ExperimentReport, report_on
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.validation import complaint
from venuerec.cypher.experiments import delete_experiment, list_experiments, read_experiment, stop_experiment
from venuerec.domain.errors import InputError


@click.group()
@dataset_option
def experiment() -> None:
    """Compare strategies on live traffic."""


@experiment.command()
@name_argument
@click.argument("variants", metavar="[VARIANT=]STRATEGY[:WEIGHT]...", nargs=-1, required=True)
@dataset_option
@json_option
def start(name: str, variants: tuple[str, ...], as_json: bool) -> None:
    """Split users among strategies, as in `start spring cosine:9 blend:1`. The first is the control."""
    settings, definition = current_settings(), _definition(variants)
    with open_graph(settings) as graph:
        started = start_experiment(graph, name, definition, Recommender(graph, settings).require_ready)
        _print(report_on(graph, started), as_json)
    terminal.note(f"Requests for recommendations join it with experiment={name}.")


@experiment.command("list")
@dataset_option
@json_option
def list_all(as_json: bool) -> None:
    """Report on every experiment."""
    with open_graph(current_settings()) as graph:
        reports = [report_on(graph, one) for one in list_experiments(graph)]
    if as_json:
        terminal.print_json({"items": [one.model_dump(mode="json") for one in reports]})
    elif reports:
        rows = [(one.name, "stopped" if one.stopped_at else "running", one.summary) for one in reports]
        terminal.print_table(["experiment", "state", "so far"], rows)
    else:
        terminal.note("There are no experiments. `venuerec experiment start` starts one.")


@experiment.command()
@name_argument
@dataset_option
@json_option
def report(name: str, as_json: bool) -> None:
    """Show each variant's rate of visits."""
    with open_graph(current_settings()) as graph:
        _print(report_on(graph, read_experiment(graph, name)), as_json)


@experiment.command()
@name_argument
@dataset_option
@json_option
def stop(name: str, as_json: bool) -> None:
    """Give everyone the default strategy again, and keep the results."""
    with open_graph(current_settings()) as graph:
        _print(report_on(graph, stop_experiment(graph, name)), as_json)


@experiment.command()
@name_argument
@dataset_option
def delete(name: str) -> None:
    """Delete an experiment and its results."""
    with open_graph(current_settings()) as graph:
        delete_experiment(graph, name)
    terminal.note(f"Deleted {name}.")


def _definition(texts: tuple[str, ...]) -> Definition:
    variants = []
    for text in texts:
        name, _, rest = text.rpartition("=")
        strategy, _, weight = rest.partition(":")
        variants.append({"name": name or None, "strategy": strategy, "weight": weight or 1})
    try:
        return Definition.model_validate({"variants": variants})
    except ValidationError as error:
        fault = error.errors()[0]
        subject = "".join(f"{part}: " for part in fault["loc"][-1:])
        raise InputError(
            f"{subject}{complaint(fault)}.",
            "Give two to ten variants, as in `cosine blend` or `a=cosine:9 b=cosine:1`.",
        ) from None


def _print(report: ExperimentReport, as_json: bool) -> None:
    if as_json:
        terminal.print_json(report.model_dump(mode="json"))
        return
    rows = [
        (
            *(one.name, one.strategy, one.users, one.shown, one.credited),
            one.rate.text(".2%"),
            one.difference and one.difference.text("+.2%"),
        )
        for one in report.variants
    ]
    terminal.print_table(["variant", "strategy", "users", "shown", "credited", "rate", "difference"], rows)
    terminal.print_text(report.summary)
