"""`venuerec travel` and `venuerec everyday`: the categories that count as each."""

from collections.abc import Callable

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.cypher.rules import read_rules
from venuerec.cypher.venues import change_rules
from venuerec.domain.categories import BUILT_IN, CategoryRules, ListName

categories_argument = click.argument("categories", metavar="CATEGORY...", nargs=-1, required=True)


def _commands(name: ListName) -> click.Group:
    @click.group(name, help=f"Show or change the categories that count as {name}. The graph stores the list.")
    @dataset_option
    def group() -> None:
        pass

    @group.command("list", help="Print the list, and the categories taken off it.")
    @dataset_option
    @json_option
    def show(as_json: bool) -> None:
        with open_graph(current_settings()) as graph:
            categories = graph.write(read_rules).lists[name]
        listed, removed = sorted(categories.listed, key=str.casefold), categories.removed
        if as_json:
            terminal.print_json({name: listed, f"not_{name}": removed})
        else:
            terminal.print_text("\n".join([*listed, *(f"not {name}: {category}" for category in removed)]))

    @group.command(help=f"Count these categories, and all under them, as {name}.")
    @categories_argument
    @dataset_option
    def add(categories: tuple[str, ...]) -> None:
        _change(lambda rules: rules.with_change(name, add=categories))

    @group.command(help=f"Stop counting these categories, and all under them, as {name}.")
    @categories_argument
    @dataset_option
    def remove(categories: tuple[str, ...]) -> None:
        _change(lambda rules: rules.with_change(name, remove=categories))

    @group.command(help="Go back to the built-in list.")
    @dataset_option
    def reset() -> None:
        _change(lambda rules: rules.with_list(name, BUILT_IN[name]))

    return group


def _change(change: Callable[[CategoryRules], CategoryRules]) -> None:
    with (
        open_graph(current_settings(), create=True) as graph,
        terminal.progress("Updating venues and their visitors"),
    ):
        changed = change_rules(graph, change)
    terminal.print_text(f"{changed:,} venues changed.")


travel = _commands("travel")
everyday = _commands("everyday")
