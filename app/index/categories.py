"""The categories of the venues that may be listed."""

from collections import Counter
from itertools import compress

import numpy as np
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters, eligible, in_categories
from venuerec.app.index.index import Index
from venuerec.domain.categories import CategoryRules, category_key


class CategorySummary(TypedDict):
    name: str
    venues: int  # those of its children included
    parents: list[str]  # from the root down
    travel: bool
    everyday: bool


def summarise_categories(index: Index, rules: CategoryRules, filters: Filters) -> list[CategorySummary]:
    """The commonest first. Names, too, come from eligible venues alone."""
    listable = eligible(index, filters, np.arange(len(index.venues.rows)))
    rows = compress(index.venues.rows, listable)
    paths: dict[str, tuple[str, ...]] = {}
    described = Counter((row.categories, row.kinds) for row in rows)
    for names, kinds in sorted(described, key=lambda stated: (-described[stated], stated)):
        for path in rules.paths(names, kinds):
            key = category_key(path[-1])
            paths[key] = max(paths.get(key, ()), path, key=len)

    def summary(path: tuple[str, ...]) -> CategorySummary:
        venues = np.unique(np.concatenate(in_categories(index, path[-1:])))
        meaning = rules.meaning(path, ())
        return CategorySummary(
            name=path[-1],
            venues=int(listable[venues].sum()),
            parents=list(path[:-1]),
            travel=meaning.travel,
            everyday=meaning.everyday,
        )

    return sorted(map(summary, paths.values()), key=lambda one: (-one["venues"], category_key(one["name"])))
