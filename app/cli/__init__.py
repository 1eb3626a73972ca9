"""The `venuerec` command. Each subcommand is imported only when it runs, which keeps `--help` quick."""

import sys
from difflib import get_close_matches
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from venuerec.domain.errors import VenuerecError

# name: (module in this package, summary). The module defines a command under the same name.
COMMANDS = {
    "demo": ("demo", "Load an invented city, print recommendations and serve it."),
    "load": ("load", "Load check-ins, feedback, venues, users and categories from files."),
    "feed": ("feed", "Show what to offer a user here and now."),
    "recommend": ("recommend", "Recommend venues to a user, or to everyone."),
    "next": ("where_next", "List where a user will check in next, or where people go after a venue."),
    "favourites": ("where_next", "List a user's own venues to go to again at this hour."),
    "similar": ("similar", "List the venues most like one venue."),
    "group": ("groups", "Recommend venues to several users together."),
    "audience": ("groups", "List the users who would like a venue."),
    "train": ("train", "Train and publish the models."),
    "evaluate": ("evaluate", "Measure the strategies' accuracy on hidden visits."),
    "tune": ("tune", "Search for better settings of the strategies."),
    "rule": ("promotions", "Boost or pin venues in the feed."),
    "experiment": ("experiment", "Run A/B tests of strategies, options and screens."),
    "conversions": ("conversions", "Report visits per venue shown, by source and by day."),
    "serve": ("serve", "Serve the API and the explorer."),
    "stats": ("stats", "Count what is loaded."),
    "travel": ("category_lists", "Show or change the categories that count as travel."),
    "everyday": ("category_lists", "Show or change the categories that nobody is sent to."),
    "feedback": ("feedback", "Show or change the rating scale and the kinds of feedback."),
    "export": ("export", "Write check-ins, feedback, venues or a table for BI tools."),
    "backup": ("backup", "Save everything in one portable file."),
    "restore": ("backup", "Write a backup into an empty database."),
    "check": ("check", "Confirm, or repair, all that is derived from check-ins and feedback."),
    "reset": ("reset", "Delete all that venuerec has stored."),
    "db": ("db", "Start, stop or open the local Neo4j."),
    "similarity-map": ("similarity_map", "Map the rows of any table by how alike they are."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            for meant in get_close_matches(cmd_name, COMMANDS, 1):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {meant!r}?")
            return None
        module = import_module(f"venuerec.app.cli.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from venuerec.app import progress
        from venuerec.app.cli import terminal  # rich is slow to import, and --help has no use for it

        try:
            with progress.reporting_to(terminal):
                return super().invoke(ctx)
        except VenuerecError as error:
            raise click.ClickException(
                terminal.printable(f"{error.cause}\n{error.remedy}".strip())
            ) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{subject}{error.strerror or error}.\nCheck the path, its permissions and the free space."
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="venuerec")
@click.option("--dataset", metavar="NAME", help="Use a separate local database.")
def main(dataset: str | None) -> None:
    """Venue recommendations from check-ins, answered live from Neo4j."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale lacks is no failure
