"""`venuerec feedback`: the rating scale, and further kinds of feedback."""

from collections.abc import Callable
from dataclasses import replace

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.cypher.feedback_rules import change_feedback_rules, kinds_in_use, read_feedback_rules
from venuerec.domain.feedback import BUILT_IN, FeedbackRules, Kind, Scale


@click.group()
@dataset_option
def feedback() -> None:
    """Show or change the rating scale and the kinds of feedback. They are stored in the graph."""


@feedback.command("list")
@dataset_option
@json_option
def show(as_json: bool) -> None:
    """Print the scale, and each kind with how many of it are stored."""
    with open_graph(current_settings()) as graph:
        rules, used = graph.write(read_feedback_rules), kinds_in_use(graph)
    columns = "kind", "stored", "weight", "been"
    rows = [
        (name, used[name].stored if name in used else 0, *rules.kinds.get(name, (None, None)))
        for name in (*BUILT_IN, *rules.kinds)
    ]
    if as_json:
        kinds = [dict(zip(columns, row, strict=True)) for row in rows]
        terminal.print_json({"scale": rules.scale._asdict(), "kinds": kinds})
    else:
        below = rules.scale.dislike_below
        dislikes = "" if below is None else f", and those below {below:g} are dislikes"
        terminal.print_text(f"Ratings run from {rules.scale}{dislikes}.")
        terminal.print_table(columns, rows)


@feedback.command(context_settings={"ignore_unknown_options": True})  # so that LOW can be negative
@click.argument("low", type=float)
@click.argument("high", type=float)
@click.option("--dislike-below", type=float, metavar="N", help="[default: two fifths up the scale]")
@dataset_option
def scale(low: float, high: float, dislike_below: float | None) -> None:
    """Take ratings to run from LOW to HIGH. Stored ratings keep their values."""
    _change(lambda rules: replace(rules, scale=Scale(low, high, dislike_below)))


@feedback.command()
@click.argument("kind")
@click.option("--weight", type=float, required=True, help="What each is worth, in check-ins.")
@click.option("--been", is_flag=True, help="It shows that the user has been there.")
@dataset_option
def add(kind: str, weight: float, been: bool) -> None:
    """Accept a further kind, such as booking, or change one."""
    _change(lambda rules: replace(rules, kinds=rules.kinds | {kind.strip().lower(): Kind(weight, been)}))


@feedback.command()
@click.argument("kind")
@dataset_option
def remove(kind: str) -> None:
    """Stop accepting a further kind, of which nothing is stored."""
    _change(lambda rules: rules.without(kind.strip().lower()))


def _change(change: Callable[[FeedbackRules], FeedbackRules]) -> None:
    with open_graph(current_settings(), create=True) as graph, terminal.progress("Weighing stored feedback"):
        changed = change_feedback_rules(graph, change)
    terminal.print_text(f"{changed:,} pairs changed.")
