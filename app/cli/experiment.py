"""`venuerec experiment`."""

from typing import Any, get_origin

import click
from pydantic import ValidationError

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option, name_argument
from venuerec.app.database import open_graph
from venuerec.app.experiments.definition import OPTIONS_OF, Definition, Variant, start_experiment
from venuerec.app.experiments.report import ExperimentReport, VariantReport, report_on
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.validation import complaint
from venuerec.cypher.experiments import delete_experiment, list_experiments, read_experiment, stop_experiment
from venuerec.domain.errors import InputError


@click.group()
@dataset_option
def experiment() -> None:
    """Compare strategies, options and screens on live traffic."""


@experiment.command()
@name_argument
@click.argument("variants", metavar="[VARIANT=]STRATEGY[:WEIGHT]...", nargs=-1, required=True)
@click.option(
    "--set", "assignments", metavar="VARIANT.OPTION=VALUE", multiple=True,
    help="An option of one variant's requests, as in wide.neighbours=300.",
)  # fmt: skip
@dataset_option
@json_option
def start(name: str, variants: tuple[str, ...], assignments: tuple[str, ...], as_json: bool) -> None:
    """Split users among variants, as in `start spring cosine:9 blend:1`. The first is the control.

    In place of a strategy, write `feed` or `recommendations`, or both as in `feed/blend`.
    """
    settings, definition = current_settings(), _definition(variants, assignments)
    with open_graph(settings) as graph:
        started = start_experiment(graph, name, definition, Recommender(graph, settings).require_ready)
        _print(report_on(graph, started), as_json)
    terminal.note(f"Requests for recommendations or the feed join it with experiment={name}.")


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
    """Answer requests as they are asked again, and keep the results."""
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


def _definition(texts: tuple[str, ...], assignments: tuple[str, ...]) -> Definition:
    variants = []
    for text in texts:
        name, _, rest = text.rpartition("=")
        kind, _, weight = rest.partition(":")
        screen, _, strategy = kind.partition("/") if kind.split("/")[0] in OPTIONS_OF else ("", "", kind)
        stated = {"name": name, "screen": screen, "strategy": strategy, "weight": weight}
        variants.append({key: value for key, value in stated.items() if value})
    try:
        plain = [Variant.model_validate(variant) for variant in variants]
        options = _options_by_variant(assignments, [variant.title for variant in plain])
        return Definition.model_validate(
            {"variants": [dict(variant) | {"options": options[variant.title]} for variant in plain]}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        subject = "".join(f"{part}: " for part in fault["loc"][-1:])
        raise InputError(
            f"{subject}{complaint(fault)}.",
            "Give two to ten variants, as in `cosine blend` or `a=cosine:9 b=cosine:1`.",
        ) from None


def _options_by_variant(assignments: tuple[str, ...], names: list[str]) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {name: {} for name in names}
    for assignment in assignments:
        target, equals, value = assignment.partition("=")
        variant, _, name = target.rpartition(".")
        if not equals or variant not in options:
            raise InputError(
                f"--set {assignment} fits no variant.",
                f"Write VARIANT.OPTION=VALUE, for {' or '.join(names)}.",
            )
        field = FeedOptions.model_fields.get(name := name.replace("-", "_"))
        repeats = field and get_origin(field.annotation) is list
        options[variant][name] = [*options[variant].get(name, ()), value] if repeats else value
    return options


def _described(variant: VariantReport) -> str:
    options = (f"{name}={value}" for name, value in variant.options.items())
    return " ".join(filter(None, (variant.screen, variant.strategy, *options)))


def _print(report: ExperimentReport, as_json: bool) -> None:
    if as_json:
        terminal.print_json(report.model_dump(mode="json"))
        return
    rows = [
        (
            *(one.name, _described(one), one.users, one.shown, one.credited),
            one.rate.text(".2%"),
            one.difference and one.difference.text("+.2%"),
        )
        for one in report.variants
    ]
    terminal.print_table(["variant", "is", "users", "shown", "credited", "rate", "difference"], rows)
    terminal.print_text(report.summary)
