"""`venuerec travel`: the categories that count as travel."""

from collections.abc import Callable
from dataclasses import replace

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.cypher.rules import read_rules
from venuerec.cypher.venues import change_rules
from venuerec.domain.categories import CategoryRules

categories_argument = click.argument("categories", metavar="CATEGORY...", nargs=-1, required=True)


@click.group()
@dataset_option
def travel() -> None:
    """Show or change the categories that count as travel. The list is stored in the graph."""


@travel.command("list")
@dataset_option
@json_option
def show(as_json: bool) -> None:
    """Print the list, and the categories taken off it."""
    with open_graph(current_settings()) as graph:
        rules = graph.write(read_rules)
    listed = sorted(rules.travel, key=str.casefold)
    if as_json:
        terminal.print_json({"travel": listed, "not_travel": rules.not_travel})
    else:
        terminal.print_text("\n".join([*listed, *(f"not travel: {name}" for name in rules.not_travel)]))


@travel.command()
@categories_argument
@dataset_option
def add(categories: tuple[str, ...]) -> None:
    """Count these categories, and all under them, as travel."""
    _change(lambda rules: rules.with_travel(add=categories))


@travel.command()
@categories_argument
@dataset_option
def remove(categories: tuple[str, ...]) -> None:
    """Stop counting these categories, and all under them, as travel."""
    _change(lambda rules: rules.with_travel(remove=categories))


@travel.command()
@dataset_option
def reset() -> None:
    """Go back to the built-in list."""
    _change(lambda rules: replace(rules, travel=CategoryRules().travel, not_travel=()))


def _change(change: Callable[[CategoryRules], CategoryRules]) -> None:
    with (
        open_graph(current_settings(), create=True) as graph,
        terminal.progress("Updating venues and their visitors"),
    ):
        changed = change_rules(graph, change)
    terminal.print_text(f"{changed:,} venues changed.")
