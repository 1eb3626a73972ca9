"""`venuerec similarity-map`: a map of any table's rows, with no database."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from venuerec.app.analysis.cells import feature_values, shared_labels
from venuerec.app.analysis.scaling import MAX_ROWS, Map, check_map_size, classical_mds
from venuerec.app.cli.options import FILE_PATH, json_option
from venuerec.app.cli.read_options import read_options
from venuerec.app.cli.terminal import note, print_json, print_table
from venuerec.app.features.column_types import ColumnType, Feature
from venuerec.app.features.columns import Values, is_missing
from venuerec.app.features.dissimilarity import dissimilarity
from venuerec.app.features.inference import Overrides, by_column, infer_features, row_names, split_order
from venuerec.app.features.labels import LabelMeasure
from venuerec.domain.errors import InputError
from venuerec.loaders.exporting.tables import write_table
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.table import read_table

SUFFIXES = (".csv", ".png", ".svg", ".pdf")
Command = TypeVar("Command", bound=Callable[..., Any])


def format_options() -> list[click.Parameter]:
    """Those of the options for reading files that apply to any table, not just to check-ins."""
    options = click.command()(read_options(lambda: None)).params
    return [each for each in options if each.name in ("header", "sheet", "encoding", "separator", "decimal")]


def per_column(
    flag: str, value: str, convert: Callable[[str], object], summary: str
) -> Callable[[Command], Command]:
    """A repeatable COLUMN=VALUE option, which reaches the command as a dictionary."""

    def parse(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, object]:
        if any("=" not in entry for entry in given):
            raise click.BadParameter(f"write it as COLUMN={value}.")
        return {column: convert(text) for column, text in by_column(given).items()}

    return click.option(
        f"--{flag}", f"{flag}s", multiple=True, metavar=f"COLUMN={value}", callback=parse, help=summary
    )


@click.command(params=format_options())
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--measure", type=click.Choice(get_args(LabelMeasure), case_sensitive=False), default="overlap",
    show_default=True, help="How labels are compared.",
)  # fmt: skip
@per_column("type", "TYPE", click.Choice(get_args(ColumnType)), f"One of {', '.join(get_args(ColumnType))}.")
@per_column("weight", "NUMBER", click.FLOAT, "How much a column counts; 1 by default.")
@per_column("order", "A,B,C", split_order, "A column's labels, lowest first.")
@click.option("-o", "--output", type=FILE_PATH, help=f"A {', '.join(SUFFIXES)} file to write.")
@click.option("--colour", "--color", metavar="COLUMN", help="Colour the picture's points by this column.")
@json_option
def similarity_map(
    file: Path,
    measure: LabelMeasure,
    types: dict[str, ColumnType],
    weights: dict[str, float],
    orders: dict[str, list[str]],
    output: Path | None,
    colour: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Place the rows of any table on a plane, so that similar rows lie close together.

    FILE is a table of up to 5,000 rows, or - for standard input. Each column's type is inferred and shown.
    """
    if output:
        _check_output(output, file)
    source = read_table(file, ReadOptions(**reading), max_rows=MAX_ROWS)
    check_map_size(len(source))
    if colour and colour not in source.header:
        raise InputError(f"There is no column {colour!r}.", f"The columns are: {', '.join(source.header)}.")
    overrides = Overrides(types, weights, orders)
    table = feature_values(source, overrides, reading["decimal"])
    features = infer_features(table, overrides)
    for feature in features:
        note(_describe(feature, table[feature.name]))

    with threadpool_limits(1):  # on a busy machine, BLAS threads spend most of their time waiting
        matrix = dissimilarity(table, features, measure)
        plane = classical_mds(matrix)
    names = row_names(table, features)
    note(f"{len(names):,} rows. Goodness of fit: {plane.fit:.3f}.")
    if unknown := np.count_nonzero(np.isnan(matrix)) // 2:
        note(f"Pairs of rows with nothing to compare, placed as the average pair: {unknown:,}.")

    if output and output.suffix.lower() == ".csv":
        _write_csv(output, plane, names)
    elif output:
        from venuerec.app.analysis.drawing import draw_map  # matplotlib is slow to import

        coloured = (feature for feature in features if feature.name == colour)
        groups = [label or "(missing)" for f in coloured for label in shared_labels(f, table[f.name])]
        draw_map(output, plane, names, f"{file.name}, by {measure}", groups)
    if output:
        note(f"Wrote {output}.")
    if as_json:
        described = {"measure": measure, "columns": features, "names": names}
        print_json({**described, **asdict(plane), "dissimilarity": matrix})
    elif not output:
        rows = zip(names, plane.points, strict=True)
        print_table(["row", "x", "y"], [(name, f"{x: z.4f}", f"{y: z.4f}") for name, (x, y) in rows])


def _check_output(output: Path, file: Path) -> None:
    if output.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"The name {output.name} does not say what to write.",
            f"End it in {', '.join(SUFFIXES)}, or use --json.",
        )
    if output.exists() and file.exists() and output.samefile(file):
        raise InputError(f"Writing {output} would overwrite the table itself.", "Choose another name.")


def _describe(feature: Feature, values: Values) -> str:
    gaps = sum(map(is_missing, values))
    details = [
        {"name": "name, not compared", "ignore": "not compared"}.get(feature.type, feature.type),
        " < ".join(feature.order),
        f"weight {feature.weight:g}" if feature.weight != 1 else "",
        f"{gaps:,} missing" if gaps else "",
    ]
    return f"{feature.name}: {', '.join(filter(None, details))}"


def _write_csv(path: Path, plane: Map, names: list[str]) -> None:
    schema = pa.schema({"row": pa.int64(), "name": pa.string(), "x": pa.float64(), "y": pa.float64()})
    write_table(schema, zip(count(1), names, *plane.points.T), path)
