"""Which type each column of a table has, unless someone says otherwise."""

import csv
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from venuerec.app.features.column_types import ColumnType, Feature
from venuerec.app.features.columns import Values, is_missing, label_of
from venuerec.domain.errors import InputError

MAX_WEIGHT = 1e9
TELLING_ROWS = 10  # with fewer, a column may well have no repeats by chance
SCALES = (
    ("very low", "low", "medium", "high", "very high"),
    ("very low", "low", "moderate", "high", "very high"),
    ("cheap", "moderate", "expensive", "very expensive"),
    ("tiny", "small", "medium", "large", "huge"),
    ("xs", "s", "m", "l", "xl", "xxl"),
    ("poor", "fair", "good", "very good", "excellent"),
    ("never", "rarely", "sometimes", "often", "always"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
    *(tuple(sign * times for times in range(1, 6)) for sign in "$€£¥★*"),
)
_ID_HEADING = re.compile(r"(?i:(^|[\W_])(id|isbn\d*|index)$|^column 1$)|[a-z]I[dD]$")
_NAME_HEADING = re.compile(r"(name|title)$", re.IGNORECASE)
# What a row is, or where: `CATEGORY_NAME` names a group of rows.
_GROUP_HEADING = re.compile(
    r"(cat|category|type|kind|class|group|genre|cuisine|brand|chain|city|country|state|region|district|hood)"
    r"[\W_]?(name|title)$",
    re.IGNORECASE,
)
_CODE_HEADING = re.compile(r"(?i:(^|[\W_])(zip|plz)|(post(al)?|zip|area|pin)[\W_]?code|postleitzahl)$")


@dataclass(frozen=True)
class Overrides:
    """Each is keyed by column. Giving an order makes a column ordered."""

    types: Mapping[str, ColumnType] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)


def by_column(entries: Sequence[str]) -> dict[str, str]:
    """From entries of the form COLUMN=VALUE. A column's name may hold `=`, and a label `<=` or `>=`."""
    values = {}
    for entry in entries:
        cut = max(entry.find("="), re.sub("[<>]=", "  ", entry).rfind("="))
        values[entry[:cut].strip()] = entry[cut + 1 :].strip()
    return values


def split_order(labels: str) -> list[str]:
    """A label that holds a comma stands in double quotes."""
    return next(csv.reader([" ".join(labels.split())], skipinitialspace=True))


def infer_features(table: Mapping[str, Values], overrides: Overrides | None = None) -> list[Feature]:
    overrides = overrides or Overrides()
    _check(overrides, list(table))
    filled = {name: [value for value in values if not is_missing(value)] for name, values in table.items()}
    named = any(map(_names_one_row, table))
    features = []
    for name, values in filled.items():
        feature = _by_content(name, values)
        if name in overrides.orders:
            feature = Feature(name, "ordered", order=tuple(overrides.orders[name]))
        elif name in overrides.types:
            chosen = overrides.types[name]
            feature = feature if chosen == feature.type else Feature(name, chosen)
        elif name not in overrides.weights:
            feature = _as_identifier(feature, values, named=named)
        features.append(replace(feature, weight=overrides.weights.get(name, 1)))
    return features


def holds_codes(heading: str) -> bool:
    """Postcodes that are close as numbers need not be close on the ground."""
    return bool(_CODE_HEADING.search(heading))


def _names_one_row(heading: str) -> bool:
    return bool(_NAME_HEADING.search(heading) and not _GROUP_HEADING.search(heading))


def _by_content(name: str, values: Values) -> Feature:
    if not values:
        return Feature(name, "ignore")
    if any(isinstance(value, list) for value in values):
        return Feature(name, "tags")
    if all(type(value) in (int, float) for value in values) and not holds_codes(name):
        return Feature(name, "number")
    labels = set(map(label_of, values))
    for scale in SCALES:
        # Two labels alone have no order to speak of, and M and L need not be sizes.
        if len(labels) > 2 and labels <= set(scale):
            steps = sorted(map(scale.index, labels))
            return Feature(name, "ordered", order=scale[steps[0] : steps[-1] + 1])
    return Feature(name, "label")


def _as_identifier(feature: Feature, values: Values, *, named: bool) -> Feature:
    """Ids and names tell rows apart without saying what they are like, and would only blur the map."""
    if feature.type not in ("number", "label") or holds_codes(feature.name):
        return feature
    distinct = len(set(values)) / len(values)
    if feature.type == "label" and _GROUP_HEADING.search(
        feature.name
    ):  # in a table of cities, it is the name
        return Feature(feature.name, "name" if distinct > 0.9 and not named else "label")
    if _ID_HEADING.search(feature.name) and not any(isinstance(value, float) for value in values):
        return Feature(feature.name, "name" if distinct == 1 else "label")
    if feature.type == "label" and (
        (_NAME_HEADING.search(feature.name) and distinct > 0.5)
        or (len(values) >= TELLING_ROWS and distinct > 0.9)
    ):
        return Feature(feature.name, "name")
    return feature


def _check(overrides: Overrides, names: list[str]) -> None:
    for name in (*overrides.types, *overrides.weights, *overrides.orders):
        if name not in names:
            raise InputError(f"There is no column {name!r}.", f"The columns are: {', '.join(names)}.")
    for name, weight in overrides.weights.items():
        if math.isnan(weight) or not 0 <= weight <= MAX_WEIGHT:
            raise InputError(f"{name} cannot weigh {weight}.", f"Give a weight from 0 to {MAX_WEIGHT:,.0f}.")
    for name, order in overrides.orders.items():
        if len(set(map(label_of, order))) < len(order):
            raise InputError(f"The order of {name} repeats a label.", "List each once, lowest first.")
        if overrides.types.get(name, "ordered") != "ordered":
            raise InputError(f"{name} has both an order and another type.", "Give one or the other.")


def row_names(table: Mapping[str, Values], features: Sequence[Feature]) -> list[str]:
    """From the column that best names the rows; a row with no name has its number, from 1."""
    naming = [feature.name for feature in features if feature.type == "name"]
    naming.sort(key=lambda name: (not _NAME_HEADING.search(name), bool(_ID_HEADING.search(name))))
    names = table[naming[0]] if naming else [None] * len(table[features[0].name])
    return [str(row if is_missing(name) else name) for row, name in enumerate(names, 1)]
