"""The options that say how to read files, for every command that reads check-ins."""

import codecs
import csv
import math
from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

from venuerec.app.settings import Settings
from venuerec.loaders.reading.options import LayoutName, ReadOptions
from venuerec.loaders.reading.roles import Role, role_named


def _checked(convert: Callable[[Any], Any]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def callback(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
        try:
            return None if value is None else convert(value)
        except (ValueError, csv.Error) as error:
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
        role = _role(name)
        if role in columns or (equals and not heading):
            raise ValueError(f"give {role} one column, as in {role}=HEADING.")
        columns[role] = heading or str(position)
    return columns


def _role(name: str) -> str:
    if role := role_named(name):
        return role.value
    raise ValueError(f"{name!r} is not a role. Write ROLE=HEADING, with one of {', '.join(Role)}.")


def _event_weights(values: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for item in _items(values):
        event, _, number = map(str.strip, item.rpartition("="))
        if not event or not number.replace(".", "", 1).isdecimal() or float(number) > 1e6:
            raise ValueError(f"{item!r} is not EVENT=WEIGHT with a weight from 0 to 1000000, as in like=3.")
        weights[event] = float(number)
    return weights


def _timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone. Give one such as Europe/Berlin.") from None


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding. Give one such as utf-8 or cp1250.") from None
    return codecs.lookup(name).name


def _separator(text: str) -> str:
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(text.lower(), text)
    if separator != "::" and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
        raise ValueError("give one ASCII character, or `::`, `tab` or `space`.")
    return separator


def _id(text: str) -> str:
    if not text.strip():
        raise ValueError("give an id.")
    return text.encode().decode().strip()  # the shell can pass bytes that are no text


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError("give an ordinary number.")
    return number


_OPTIONS = [
    click.option("--columns", metavar="ROLE=COLUMN,...", multiple=True, callback=_checked(_columns),
                 help="Name columns by heading or position, as in user=Kunde,venue=3,count=none."),
    click.option("--user", metavar="ID", callback=_checked(_id),
                 help="Whose check-ins these are, for a file that names nobody, such as a Swarm export."),
    click.option("--layout", type=click.Choice(get_args(LayoutName), case_sensitive=False),
                 help="The layout of a file with no header; lightgcn is `user venue venue ...` lines."),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--sheet", metavar="NAME", help="The sheet to read in a workbook that has several."),
    click.option("--encoding", metavar="NAME", callback=_checked(_encoding), help="Such as utf-8 or cp1250."),
    click.option("--separator", metavar="CHAR", callback=_checked(_separator), help="Such as ; or tab."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if 1.234 is unclear."),
    click.option("--timezone", metavar="ZONE", default="UTC", show_default=True, callback=_checked(_timezone),
                 help="The zone of times that name none, such as Europe/Berlin."),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2012."),
    click.option("--event-weights", metavar="EVENT=N,...", multiple=True, callback=_checked(_event_weights),
                 help="What each kind of event counts for, as in view=1,like=3. Others are skipped."),
    click.option("--min-rating", type=float, callback=_checked(_finite), help="Skip rows rated lower."),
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
