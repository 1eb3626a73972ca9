"""Similarity maps for a page to draw: of stored venues, or of a table that was sent."""

from collections.abc import Mapping
from dataclasses import replace
from threading import Lock
from typing import Any, cast, get_args

from pydantic import TypeAdapter, ValidationError
from threadpoolctl import threadpool_limits

from venuerec.app.analysis.cells import feature_values, shared_labels
from venuerec.app.analysis.scaling import check_map_size, classical_mds
from venuerec.app.features.column_types import ColumnType, Feature
from venuerec.app.features.columns import Values
from venuerec.app.features.dissimilarity import dissimilarity
from venuerec.app.features.inference import Overrides, by_column, infer_features, row_names, split_order
from venuerec.app.features.labels import LabelMeasure
from venuerec.app.index.index import Index
from venuerec.app.settings import Settings
from venuerec.app.similarity.answers import MapColumn, SimilarityMap, compared
from venuerec.app.similarity.matrix import as_dissimilarity, check_matrix_size
from venuerec.app.similarity.measures import DEFAULT_MEASURE, MEASURES
from venuerec.app.similarity.options import (
    MAX_COLUMNS,
    MAX_POINTS,
    ColumnOptions,
    TableMapOptions,
    VenueMapOptions,
)
from venuerec.app.similarity.overlaps import between
from venuerec.app.similarity.venue_features import CATEGORY_WEIGHT, feature_table
from venuerec.domain.arrays import Floats
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.table import Upload, read_table

MAX_UNPACKED_BYTES = 20 << 20
FIGURES = ("visitors", "checkins", "latitude", "longitude")  # to colour by; they weigh 0 unless asked for

# A map takes a core and hundreds of megabytes, and the limit on BLAS threads is the whole process's.
_ONE_AT_A_TIME = Lock()


def map_table(data: bytes, options: TableMapOptions) -> SimilarityMap:
    overrides = _overrides(options)
    reading = ReadOptions(
        header=options.header, sheet=options.sheet, decimal=options.decimal, encoding=options.encoding
    )
    source = read_table(Upload(options.name, data, MAX_UNPACKED_BYTES), reading, max_rows=MAX_POINTS)
    check_map_size(len(source))
    if len(source.header) > MAX_COLUMNS:
        raise InputError(f"{source.name} has more than {MAX_COLUMNS} columns.", "Leave some out.")
    table = feature_values(source, overrides, options.decimal)
    features = infer_features(table, overrides)
    return _map(table, features, row_names(table, features), options.measure)


def map_venues(index: Index, settings: Settings, options: VenueMapOptions) -> SimilarityMap:
    overrides = _overrides(options)
    if options.measure in MEASURES:
        check_matrix_size(options.n)
    venues = options.venues(index, settings)
    described = compared(index, venues, options.centre)
    if len(venues) < 2:
        raise InputError(
            "Fewer than 2 venues pass the filters.",
            options.message(index, settings) or "Load venues, or loosen the filters.",
        )
    table = feature_table(index, venues, MAX_COLUMNS - len(FIGURES))
    figures = [name for name in FIGURES if name not in table]
    table |= {name: [cast(Any, venue)[name] for venue in described] for name in figures}
    weights = {**CATEGORY_WEIGHT, **dict.fromkeys(figures, 0), **overrides.weights}
    overrides = replace(overrides, weights=weights)
    rows = [index.venues.rows[venue] for venue in venues.tolist()]
    measure = options.measure or ("overlap" if any(row.attributes for row in rows) else DEFAULT_MEASURE)
    matrix = None
    if measure in MEASURES:
        check_matrix_size(len(venues))
        matrix = as_dissimilarity(between(index, venues, venues, measure))
    names = [row.title for row in rows]
    answer = _map(table, infer_features(table, overrides), names, measure, matrix)
    answer["venues"] = described
    return answer


def _map(
    table: Mapping[str, Values],
    features: list[Feature],
    names: list[str],
    measure: str,
    by_visitors: Floats | None = None,
) -> SimilarityMap:
    with _ONE_AT_A_TIME, threadpool_limits(1):
        if by_visitors is None:
            plane = classical_mds(dissimilarity(table, features, cast(LabelMeasure, measure)))
        else:
            plane = classical_mds(by_visitors)
    return SimilarityMap(
        source="features" if by_visitors is None else "visitors",
        measure=measure,
        names=names,
        points=plane.points,
        fit=plane.fit,
        fit_positive=plane.fit_positive,
        columns=[
            MapColumn(
                name=f.name,
                type=f.type,
                weight=f.weight,
                order=[*f.order],
                values=[*table[f.name]],
                labels=shared_labels(f, table[f.name]),
            )
            for f in features
        ],
    )


def _overrides(options: ColumnOptions) -> Overrides:
    try:
        return Overrides(
            TypeAdapter(dict[str, ColumnType]).validate_python(by_column(options.type)),
            TypeAdapter(dict[str, float]).validate_python(by_column(options.weight)),
            {column: split_order(labels) for column, labels in by_column(options.order).items()},
        )
    except ValidationError as error:
        raise InputError(
            f"The type or weight of {error.errors()[0]['loc'][0]} cannot be read.",
            f"A weight is a number, and a type is one of {', '.join(get_args(ColumnType))}.",
        ) from None
