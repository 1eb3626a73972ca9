"""The options that say how to read files, for every command that reads check-ins."""

import csv
import re
from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from venuerec.app.settings import Settings
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.options import LayoutName, ReadOptions


def _checked(parse: Callable[[Any], Any] = lambda value: value) -> Callable[..., Any]:
    """Has `ReadOptions` check one option by itself, so that the message can name it."""

    def callback(_context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        name = str(parameter.name)
        try:
            return None if value is None else getattr(ReadOptions(**{name: parse(value)}), name)
        except (InputError, ValueError, csv.Error) as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _items(values: tuple[str, ...]) -> list[str]:
    return [item.strip() for row in csv.reader(values, skipinitialspace=True) for item in row]


def _columns(values: tuple[str, ...]) -> dict[str, str]:
    """`user=Kunde,time=4`, or the roles in the file's order: `user,venue,-,time`."""
    columns: dict[str, str] = {}
    for position, item in enumerate(_items(values), 1):
        name, equals, heading = map(str.strip, item.partition("="))
        if name in ("", "-", "_") and not equals:
            continue
        if name in columns:
            raise ValueError(f"give {name} one column.")
        columns[name] = heading if equals else str(position)
    return columns


def _events(values: tuple[str, ...]) -> dict[str, str]:
    parts = (item.rpartition("=") for item in _items(values))
    return {event.strip(): meaning.strip() for event, _, meaning in parts}


def _event_weights(values: tuple[str, ...]) -> dict[str, float]:
    try:
        return {event: float(weight) for event, weight in _events(values).items()}
    except ValueError:
        raise ValueError("write EVENT=WEIGHT, as in like=3.") from None


def _scale(text: str) -> tuple[float, float]:
    if not (ends := re.fullmatch(r"(-?\d*\.?\d+) *(?:-|\.\.|to|[:,]) *(-?\d*\.?\d+)", text.strip())):
        raise ValueError("give the worst rating and the best, as in 1-10.")
    return float(ends[1]), float(ends[2])


_OPTIONS = [
    click.option("--columns", metavar="ROLE=COLUMN,...", multiple=True, callback=_checked(_columns),
                 help="Name columns by heading or position, as in user=Kunde,venue=3,count=none."),
    click.option("--user", metavar="ID", callback=_checked(),
                 help="Whose check-ins these are, for a file that names nobody, such as a Swarm export."),
    click.option("--layout", type=click.Choice(get_args(LayoutName), case_sensitive=False),
                 help="The layout of a file with no header; lightgcn is `user venue venue ...` lines."),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--sheet", metavar="NAME", help="The sheet to read in a workbook that has several."),
    click.option("--encoding", metavar="NAME", callback=_checked(), help="Such as utf-8 or cp1250."),
    click.option("--separator", metavar="CHAR", callback=_checked(), help="Such as ; or tab."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if 1.234 is unclear."),
    click.option("--timezone", metavar="ZONE", default="UTC", show_default=True, callback=_checked(),
                 help="The zone of times that name none, such as Europe/Berlin."),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2012."),
    click.option("--events", metavar="EVENT=KIND,...", multiple=True, callback=_checked(_events),
                 help="What events mean, as in tap=view,dine=checkin,share=skip."),
    click.option("--event-weights", metavar="EVENT=N,...", multiple=True, callback=_checked(_event_weights),
                 help="Take events as counts of these weights, as in view=1,like=3. Others are skipped."),
    click.option("--rating-scale", metavar="WORST-BEST", callback=_checked(_scale),
                 help="The scale of the files' ratings, such as 1-10. A 0 below it means not rated."),
    click.option("--min-rating", type=float, callback=_checked(), help="Take lower ratings as dislikes."),
    click.option("--skip-bad-rows", is_flag=True, help="Take the good rows of a file that has bad ones."),
    click.option("--geoip", type=click.Path(exists=True, dir_okay=False, path_type=Path),
                 help="An .mmdb database, to locate users by IP address."),
]  # fmt: skip


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and hands them to the command as one argument, `options: ReadOptions`."""

    @wraps(command)
    def with_options(*args: Any, **given: Any) -> Any:
        options = ReadOptions(**{field.name: given.pop(field.name) for field in fields(ReadOptions)})
        return command(*args, options=options, **given)

    decorated: Callable[..., Any] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def with_settings(options: ReadOptions, settings: Settings) -> ReadOptions:
    """What the command line left open and a setting states."""
    return replace(options, geoip=options.geoip or (settings.geoip and settings.geoip.expanduser()))
