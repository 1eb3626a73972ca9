"""The columns of a table of features, each in the form in which its type is compared."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from venuerec.app.features.column_types import Feature
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.errors import InputError
from venuerec.domain.values import Attribute
from venuerec.loaders.reading.attributes import split_tags

Values = Sequence[Attribute | None]


@dataclass(frozen=True)
class _Weighted:
    weight: float
    present: NDArray[np.bool_]


@dataclass(frozen=True)
class Numbers(_Weighted):
    values: Floats  # from 0 to 1


@dataclass(frozen=True)
class Ranks(_Weighted):
    values: Floats  # from 0 to 1, in equal steps


@dataclass(frozen=True)
class Tags(_Weighted):
    members: csr_array  # rows × tags


@dataclass(frozen=True)
class Labels(_Weighted):
    codes: Positions

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.codes[self.present]).astype(np.float64)


Column = Numbers | Ranks | Tags | Labels


def is_missing(value: Attribute | None) -> bool:
    return value is None or value in ("", []) or value != value


def label_of(value: Attribute | None) -> str:
    """Labels that differ only in case, spacing, Unicode form or a full stop at the end are the same."""
    return " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split()).removesuffix(".")


def tags_of(value: Attribute) -> Sequence[Attribute]:
    return value if isinstance(value, list) else split_tags(str(value), "tags") or [value]


def encode(feature: Feature, values: Values) -> Column | None:
    """None for a column that has no say in the result."""
    present = np.array([not is_missing(value) for value in values])
    if feature.type in ("name", "ignore") or not feature.weight or not present.any():
        return None
    filled = pd.Series(np.fromiter(values, object), dtype=object).where(present)
    match feature.type:
        case "number":
            return Numbers(feature.weight, present, _from_0_to_1(_numbers(feature, filled)))
        case "ordered":
            return Ranks(feature.weight, present, _ranks(feature, filled))
        case "tags":
            return Tags(feature.weight, present, _members(filled))
        case _:
            return Labels(feature.weight, present, filled.map(label_of, na_action="ignore").factorize()[0])


def _numbers(feature: Feature, filled: pd.Series) -> Floats:
    for value in filled.dropna():
        if not isinstance(value, int | float) or np.isinf(float(value)):
            raise InputError(
                f"Column {feature.name} holds {value!r}, which is not a number.",
                "Correct it, or give the column another type, or an order for its labels.",
            )
    return np.asarray(filled, np.float64)


def _from_0_to_1(values: Floats) -> Floats:
    halves = values / 2  # whose range cannot overflow
    above_lowest = halves - np.nanmin(halves)
    return np.asarray(above_lowest / (np.nanmax(above_lowest) or 1))


def _ranks(feature: Feature, filled: pd.Series) -> Floats:
    if not feature.order:
        return _from_0_to_1(np.asarray(pd.Series(_numbers(feature, filled)).rank(method="dense")))
    steps = dict(zip(map(label_of, feature.order), np.linspace(0, 1, len(feature.order)), strict=True))
    for value in filled.dropna():
        if label_of(value) not in steps:
            raise InputError(
                f"Column {feature.name} holds {value!r}, which its order leaves out.",
                "List all of its labels, lowest first.",
            )
    return np.asarray(filled.map(lambda value: steps[label_of(value)], na_action="ignore"), np.float64)


def _members(filled: pd.Series) -> csr_array:
    lists = filled.dropna().map(tags_of)
    tags = lists.explode().map(label_of)
    codes, distinct = tags.factorize()
    shape = len(filled), len(distinct)
    return csr_array((np.ones(len(codes)), (tags.index.to_numpy(), codes)), shape=shape).sign()
