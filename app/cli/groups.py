"""`venuerec group` and `venuerec audience`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.fields import checked_id
from venuerec.app.index.reading import read_index
from venuerec.app.listing import Page
from venuerec.app.screens import audience as audiences


@click.command()
@click.argument("venue")
@options_from(Page)
@dataset_option
@json_option
def audience(venue: str, options: Page, as_json: bool) -> None:
    """List the users who have not been to VENUE and would like it."""
    with open_graph(current_settings()) as graph, terminal.progress("Reading the graph"):
        answer = audiences.audience(checked_id(venue), options, read_index(graph))
    if as_json:
        terminal.print_json(answer)
    elif answer["items"]:
        ranked = enumerate(answer["items"], options.offset + 1)
        terminal.print_table(
            ["#", "user", "score"], ((rank, one["user_id"], f"{one['score']:.3f}") for rank, one in ranked)
        )
    else:
        terminal.note(answer.get("message", "Nothing links this venue to a user who has not been there."))
