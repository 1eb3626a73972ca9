"""Dissimilarity between rows whose columns hold numbers, tags, ordered labels and plain labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from venuerec.app.features.column_types import Feature
from venuerec.app.features.columns import Column, Labels, Numbers, Ranks, Tags, Values, encode
from venuerec.app.features.labels import RECIPROCAL, LabelMeasure, label_scores
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.errors import InputError

BLOCK_CELLS = 100_000  # small enough for a block's arrays to stay in the processor's cache


def dissimilarity(
    table: Mapping[str, Values],
    features: Sequence[Feature],
    measure: LabelMeasure = "overlap",
    rows: Sequence[int] | None = None,
) -> Floats:
    """Each of `rows` (by default all) against every row. NaN where two rows have nothing to compare.

    Each type of column gives a dissimilarity from 0 to 1, over the columns that both rows have, and these
    are averaged by the weight of those columns. A table of labels alone keeps its measure's own scale.
    """
    columns = [column for feature in features if (column := encode(feature, table[feature.name]))]
    if not columns:
        raise InputError(
            "There is nothing to compare: every column is a name, ignored, empty or weighs 0.",
            "Give a column a type, such as label.",
        )
    size = len(columns[0].present)
    chosen = np.arange(size) if rows is None else np.asarray(rows, np.intp)
    blocks = np.array_split(chosen, len(chosen) * size // BLOCK_CELLS + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        matrix = np.vstack([_compare(columns, measure, block) for block in blocks])
        matrix[np.arange(len(chosen)), chosen] = 0
        if measure in RECIPROCAL and all(isinstance(column, Labels) for column in columns):
            matrix = 1 / (1 - matrix) - 1
            # Under Lin, rows can have a similarity of 0. They go just beyond the farthest of the others.
            matrix[np.isinf(matrix)] = matrix.max(where=np.isfinite(matrix), initial=0) + 1
    return matrix


def _compare(columns: Sequence[Column], measure: LabelMeasure, rows: Positions) -> Floats:
    total, weights = np.zeros((2, len(rows), len(columns[0].present)))
    for kind in (Numbers, Ranks, Tags, Labels):
        if group := [column for column in columns if type(column) is kind]:
            present = np.array([column.present for column in group], np.float64)
            weight = (present[:, rows].T * [column.weight for column in group]) @ present
            mean = sum(column.weight * _terms(column, measure, rows) for column in group) / weight
            if kind is Numbers:
                mean = np.sqrt(mean)
            elif kind is Labels:
                mean = 1 - (mean * weight / _information(group, rows) if measure == "lin" else mean)
            known = ~np.isnan(mean)
            total += np.where(known, weight * mean.clip(0, 1), 0)
            weights += weight * known
    return np.asarray(total / weights)


def _terms(column: Column, measure: LabelMeasure, rows: Positions) -> Floats:
    """What one column adds for each pair, or 0 where a value is missing."""
    match column:
        case Numbers(values=values):
            terms = (values[rows, None] - values) ** 2
        case Ranks(values=values):
            terms = np.abs(values[rows, None] - values)
        case Tags(members=members):
            shared = (members[rows] @ members.T).toarray()
            sizes = np.diff(members.indptr)
            terms = 1 - shared / (sizes[rows, None] + sizes - shared)
        case Labels(codes=codes):
            terms = label_scores(measure, column.counts, codes[rows]).take(codes, axis=1)
    return _where_present(column, rows, terms)


def _information(columns: Sequence[Column], rows: Positions) -> Floats:
    """What Lin divides by: the weighted sum of ln p(x) + ln p(y)."""
    total = np.zeros((len(rows), len(columns[0].present)))
    for column in columns:
        if isinstance(column, Labels):
            own = column.weight * np.log(column.counts / column.counts.sum())[column.codes]
            total += _where_present(column, rows, own[rows, None] + own)
    return total


def _where_present(column: Column, rows: Positions, terms: Floats) -> Floats:
    terms[~column.present[rows]] = 0
    terms[:, ~column.present] = 0
    return terms
