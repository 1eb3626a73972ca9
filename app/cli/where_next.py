"""`venuerec next` and `venuerec favourites`."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option, json_option
from venuerec.app.database import open_graph
from venuerec.app.fields import checked_id
from venuerec.app.listing import in_format
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.favourites import favourite_venues
from venuerec.app.screens.next_checkin import NextOptions, next_checkins
from venuerec.app.screens.onward import onward_venues
from venuerec.app.screens.timely import TimelyOptions

_COLUMNS = {"count": "check-ins", "people": "people", "distance_km": "km", "source": "source"}


@click.command()
@click.argument("user", required=False)
@click.option("--venue", metavar="ID", help="In place of USER: list where people go after this venue.")
@options_from(NextOptions)
@dataset_option
@json_option
def next(user: str | None, venue: str | None, options: NextOptions, as_json: bool) -> None:
    """List where USER will check in next, own venues included. The options are those of the route."""
    if user is not None and venue is None:
        _show(next_checkins, user, options, as_json)
    elif venue is not None and user is None and not options.strategy:
        _show(onward_venues, venue, options, as_json)
    else:
        raise click.UsageError("Name a user, or give --venue. --strategy goes with a user.")


@click.command()
@click.argument("user")
@options_from(TimelyOptions)
@dataset_option
@json_option
def favourites(user: str, options: TimelyOptions, as_json: bool) -> None:
    """List USER's own venues to go to again at this hour. The options are those of the route."""
    _show(favourite_venues, user, options, as_json)


def _show(screen: Callable[..., Mapping[str, Any]], id_: str, options: TimelyOptions, as_json: bool) -> None:
    settings, id_ = current_settings(), checked_id(id_)
    with open_graph(settings) as graph:
        recommender = Recommender(graph, settings)
        with terminal.progress("Reading the graph", None):
            index = recommender.index.current()
        answer = screen(recommender, id_, options, index)
    if as_json or options.format == "geojson":
        terminal.print_json(in_format(answer, options))
        return
    if answer["user_id"] is not None and not answer["known_user"]:
        terminal.note(f"There is no user {id_!r}.")
    if not (items := answer["items"]) or "message" in answer:
        terminal.note(answer.get("message", "No venue can be listed."))
    if items:
        extras = [name for name in _COLUMNS if any(name in item for item in items)]
        rows = [
            [
                rank,
                item["venue_id"],
                item["name"],
                item["category"],
                f"{item['score']:.3f}",
                *map(item.get, extras),
            ]
            for rank, item in enumerate(items, options.offset + 1)
        ]
        terminal.print_table(
            ["#", "id", "name", "category", "score", *(_COLUMNS[name] for name in extras)], rows
        )
