"""`venuerec feed`."""

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.experiments.serving import RecommenderWithExperiments
from venuerec.app.fields import checked_id
from venuerec.app.listing import in_format
from venuerec.app.screens.feed import answer
from venuerec.app.screens.feed.options import FeedOptions


@click.command()
@click.argument("user", required=False)
@options_from(FeedOptions)
@dataset_option
@json_option
def feed(user: str | None, options: FeedOptions, as_json: bool) -> None:
    """Show the feed of USER, or with no user that of a newcomer. The options are those of the route."""
    settings = current_settings(answer_cache_mb=0)
    with open_graph(settings) as graph:
        recommender = RecommenderWithExperiments(graph, settings)
        found = recommender.feed({} if user is None else checked_id(user), options)
    if as_json or options.format == "geojson":
        terminal.print_json(in_format(found, options))
    else:
        _print_feed(found, options)


def _print_feed(found: answer.Feed, options: FeedOptions) -> None:
    if "message" in found:
        terminal.note(found["message"])
    if not found["items"]:
        terminal.note("No venue can be shown. Load check-ins, try another time, or loosen the filters.")
        return
    if found["user_id"] and not found["known_user"]:
        terminal.note(f"There is no user {found['user_id']!r}, so this is a newcomer's feed.")
    terminal.note(f"For {found['at']} in {found['time_zone']}, by {found['strategy']}.")
    columns = ["venue_id", "title", "category", *(["distance_km"] if options.near else []), "reason"]
    rows = [[rank, *map(item.get, columns)] for rank, item in enumerate(found["items"], options.offset + 1)]
    terminal.print_table(["#", "id", "name", "category", *(["km"] if options.near else []), "why"], rows)
