"""`venuerec export`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from venuerec.app.cli import terminal
from venuerec.app.cli.options import current_settings, dataset_option
from venuerec.app.database import open_graph
from venuerec.app.exports import similarity_table, visits_table
from venuerec.app.index.eligibility import Filters
from venuerec.app.similarity.measures import DEFAULT_MEASURE, MEASURES, Measure
from venuerec.app.similarity.options import MIN_CHECKINS, MIN_USERS
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import count_nodes
from venuerec.loaders.exporting.contents import (
    Advance,
    ExportTable,
    checkins_table,
    feedback_table,
    venues_table,
)
from venuerec.loaders.exporting.tables import Format, choose_format, write_table

Command = Callable[..., None]

_OF_PAIRS: list[Format] = ["csv", "semicolon", "mahout", "parquet"]
_OF_VENUES: list[Format] = ["csv", "semicolon", "parquet", "geojson"]
_OF_OTHERS: list[Format] = ["csv", "semicolon", "parquet"]
TOP = 20


@click.group()
@dataset_option
def export() -> None:
    """Write a table to FILE, or as CSV to standard output."""


def destination(formats: list[Format]) -> Callable[[Command], Command]:
    path = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
    file = click.argument("file", type=path, required=False)
    output = click.option("-o", "--output", type=path, help="The same as FILE.")
    format_ = click.option("--format", "chosen", type=click.Choice(formats), help="[default: by the suffix]")
    return lambda command: file(output(format_(dataset_option(command))))


@export.command()
@destination(_OF_PAIRS)
def checkins(**where: Any) -> None:
    """Every check-in and stated total. Loads back."""
    _export(checkins_table, _OF_PAIRS, **where)


@export.command()
@destination(_OF_OTHERS)
def feedback(**where: Any) -> None:
    """Every rating, like and other feedback. Loads back."""
    _export(feedback_table, _OF_OTHERS, **where)


@export.command()
@destination(_OF_VENUES)
def venues(**where: Any) -> None:
    """Every venue, private and hidden ones too. Loads back."""
    _export(venues_table, _OF_VENUES, **where)


@export.command()
@destination(_OF_PAIRS)
@click.option("--min-checkins", type=click.FloatRange(0), metavar="N", help="Only venues with so many.")
@click.option("--min-users", type=click.IntRange(0, 2**53), metavar="N", help="Only venues with so many.")
def visits(min_checkins: float | None, min_users: int | None, **where: Any) -> None:
    """Each pair's count beside its venue's fields, for BI tools."""
    filters = Filters(
        include_travel=True,
        include_everyday=True,
        include_dormant=True,
        include_closed=True,
        min_checkins=min_checkins,
        min_users=min_users,
    )
    _export(partial(visits_table, filters=filters), _OF_PAIRS, **where)


@export.command()
@destination(_OF_OTHERS)
@click.option("--measure", type=click.Choice(list(MEASURES)), default=DEFAULT_MEASURE, show_default=True)
@click.option("--top", type=click.IntRange(1, 10**6), metavar="K", help=f"For each venue.  [default: {TOP}]")
@click.option("--all-pairs", is_flag=True, help="Every pair with a similarity above 0, in both directions.")
@click.option("--min-checkins", type=click.FloatRange(0), default=MIN_CHECKINS, show_default=True)
@click.option("--min-users", type=click.IntRange(0, 2**53), default=MIN_USERS, show_default=True)
@click.option("--include-everyday", is_flag=True, help="Allow offices, banks, schools and the like.")
@click.option("--include-dormant", is_flag=True, help="Allow venues whose check-ins have stopped.")
def similarity(
    measure: Measure,
    top: int | None,
    all_pairs: bool,
    min_checkins: float,
    min_users: int,
    include_everyday: bool,
    include_dormant: bool,
    **where: Any,
) -> None:
    """Similar venues, with both venues' fields and their distance, for BI tools."""

    if top and all_pairs:
        raise click.UsageError("Give --top or --all-pairs, not both.")
    filters = Filters(
        include_travel=True,
        include_everyday=include_everyday,
        include_dormant=include_dormant,
        min_checkins=min_checkins,
        min_users=min_users,
    )
    top = None if all_pairs else top or TOP
    table = partial(similarity_table, filters=filters, measure=measure, top=top)
    _export(table, _OF_OTHERS, **where)


def _export(
    table: Callable[[Graph, Format, Advance], ExportTable],
    formats: list[Format],
    file: Path | None,
    output: Path | None,
    chosen: Format | None,
) -> None:
    if file and output:
        raise click.UsageError("Give FILE or --output, not both.")
    output = None if str(file or output) == "-" else file or output
    format_ = choose_format(output, chosen, formats)
    with open_graph(current_settings()) as graph:
        users, venues = count_nodes(graph)
        size = users if table in (checkins_table, feedback_table) else venues
        with terminal.progress("Exporting", size, beside_output=output is None) as advance:
            written = write_table(*table(graph, format_, advance), output, format_)
    terminal.note(f"Wrote {written:,} rows to {output or 'standard output'}.")
