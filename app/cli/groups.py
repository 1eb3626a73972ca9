"""`venuerec group` and `venuerec audience`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.fields import checked_id
from venuerec.app.index.reading import read_index
from venuerec.app.listing import Page, in_format
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens import audience as audiences
from venuerec.app.screens.group import GroupOptions, group_list


@click.command()
@click.argument("users", metavar="USER...", nargs=-1, required=True)
@options_from(GroupOptions)
@dataset_option
@json_option
def group(users: tuple[str, ...], options: GroupOptions, as_json: bool) -> None:
    """Recommend venues to several users together. The options are those of the route."""
    settings = current_settings(answer_cache_mb=0)
    with open_graph(settings) as graph:
        answer = group_list(Recommender(graph, settings), list(map(checked_id, users)), options)
    if as_json or options.format == "geojson":
        terminal.print_json(in_format(answer, options))
        return
    if "message" in answer:
        terminal.note(answer["message"])
    if not answer["items"]:
        terminal.note("No venue can be recommended. Try another time, or loosen the filters.")
        return
    columns = ["venue_id", "title", "category", "score", *(["distance_km"] if options.near else [])]
    rows = [[rank, *map(item.get, columns)] for rank, item in enumerate(answer["items"], options.offset + 1)]
    terminal.print_table(["#", "id", "name", "category", "score", *(["km"] if options.near else [])], rows)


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
