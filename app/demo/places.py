"""The city's venues, with their names and attributes."""

import math
from itertools import compress, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from venuerec.app.demo.definitions import (
    BUSINESS_DISTRICTS,
    CATEGORIES,
    CHAINS,
    KINDS,
    NEIGHBOURHOODS,
    PRICES,
    WORDS,
    VenueType,
)
from venuerec.app.demo.rhythms import opening_hours
from venuerec.app.demo.streets import addresses

HOME, OFFICE, FESTIVAL = map(CATEGORIES.index, ("Home (private)", "Office", "Festival"))
JUST_OPENED = 0.02  # of the venues that sell something, and at least one
IN_A_CHAIN = 0.25  # of the venues whose kind has one
VENUES_PER_FESTIVAL = 1200


def build_venues(public: int, homes: int, rng: np.random.Generator) -> pd.DataFrame:
    """Public venues, then homes. `appeal` is how strongly a venue draws people; it is 0 if just opened."""
    shares = np.array([kind.share for kind in KINDS])
    kinds = np.append(rng.choice(len(KINDS), public, p=shares / shares.sum()), np.full(homes, HOME))
    kinds[: max(1, public // VENUES_PER_FESTIVAL)] = FESTIVAL
    count = len(kinds)
    neighbourhoods = np.zeros(count, np.int64)
    names, tags = np.empty((2, count), object)
    for code, kind in enumerate(KINDS):
        (rows,) = np.nonzero(kinds == code)
        neighbourhoods[rows] = rng.choice(len(NEIGHBOURHOODS), len(rows), p=_where_found(kind))
        names[rows] = np.resize(rng.permutation(_names(kind)), len(rows))
        if kind.category in CHAINS:
            names[rows[rng.random(len(rows)) < IN_A_CHAIN]] = CHAINS[kind.category]
        tags[rows] = _tag_sets(kind)[rng.integers(len(_tag_sets(kind)), size=len(rows))]

    quality = rng.normal(size=count)
    rating = (7.6 + 0.6 * quality + rng.normal(0, 0.4, count)).clip(4, 9.9).round(1)
    usual_price = np.array([kind.price for kind in KINDS], float)[kinds]
    wealth = np.array([area.wealth for area in NEIGHBOURHOODS])[neighbourhoods]
    price = (usual_price + 0.7 * wealth + rng.normal(0, 0.4, count)).round().clip(0, len(PRICES) - 1)
    selling = np.flatnonzero(~np.isnan(price))
    appeal = np.exp(1.1 * quality)
    appeal[rng.choice(selling, math.ceil(JUST_OPENED * len(selling)), replace=False)] = 0
    latitude, longitude = addresses(neighbourhoods, rng)
    return pd.DataFrame(
        {
            "venue_id": "v" + pd.RangeIndex(1, count + 1).astype(str).str.zfill(len(str(count))),
            "name": names,
            "category": pd.Categorical.from_codes(kinds, pd.Index(CATEGORIES)),
            "latitude": latitude,
            "longitude": longitude,
            "neighbourhood": pd.Categorical.from_codes(
                neighbourhoods, pd.Index([area.name for area in NEIGHBOURHOODS])
            ),
            "price": pd.Categorical.from_codes(
                np.nan_to_num(price, nan=-1).astype(int), pd.Index(PRICES), ordered=True
            ),
            "rating": np.where(np.isin(kinds, [HOME, OFFICE]) | (appeal == 0), np.nan, rating),
            "tags": tags,
            "hours": opening_hours(kinds, rng),
            "appeal": appeal,
        }
    )


def _where_found(kind: VenueType) -> NDArray[np.float64]:
    """The chance of each neighbourhood: places of a kind gather where their customers go."""
    is_office = kind is KINDS[OFFICE]
    gathers = [n.name in BUSINESS_DISTRICTS if is_office else n.taste == kind.taste for n in NEIGHBOURHOODS]
    weights = np.where(gathers, 6.0, 1.0)
    return weights / float(weights.sum())


def _names(kind: VenueType) -> list[str]:
    return [
        pattern.format_map({slot: word})
        for pattern in kind.names.split("|")
        for slot, words in WORDS.items()
        if slot in pattern
        for word in words
    ] or [kind.names]


def _tag_sets(kind: VenueType) -> NDArray[np.object_]:
    """Every choice of a kind's tags that keeps its first, most typical one."""
    first, *others = kind.tags.split("|")
    choices = product([False, True], repeat=len(others))
    return np.fromiter(((first, *compress(others, kept)) if first else () for kept in choices), object)
