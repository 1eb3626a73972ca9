"""`venuerec stats`."""

from dataclasses import asdict

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.cypher.store import read_stats


@click.command()
@dataset_option
@json_option
def stats(as_json: bool) -> None:
    """Count users, venues, visits (pairs of the two), check-ins, travel venues, and pairs with feedback."""
    with open_graph(current_settings()) as graph:
        totals = asdict(read_stats(graph))
    if as_json:
        terminal.print_json(totals)
    else:
        terminal.print_table(["", ""], [(name.replace("_", " "), f"{n:,}") for name, n in totals.items()])
