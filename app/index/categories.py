"""The categories of the venues that may be listed."""

from collections import Counter

from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters, all_eligible
from venuerec.app.index.index import Index
from venuerec.domain.categories import CategoryRules, category_key


class CategorySummary(TypedDict):
    name: str
    venues: int  # those of its children included
    parents: list[str]  # from the root down
    travel: bool


def summarise_categories(index: Index, rules: CategoryRules, filters: Filters) -> list[CategorySummary]:
    """The commonest first. Names, too, come from eligible venues alone."""
    rows = (index.venues.rows[venue] for venue in all_eligible(index, filters).tolist())
    counts: Counter[str] = Counter()
    paths: dict[str, tuple[str, ...]] = {}
    for (names, kinds), venues in Counter((row.categories, row.kinds) for row in rows).most_common():
        counts.update(dict.fromkeys(kinds, venues))
        for path in rules.paths(names, kinds):
            key = category_key(path[-1])
            paths[key] = max(paths.get(key, ()), path, key=len)
    return [
        CategorySummary(
            name=path[-1], venues=counts[key], parents=list(path[:-1]), travel=rules.meaning(path, ()).travel
        )
        for key, path in sorted(paths.items(), key=lambda item: (-counts[item[0]], item[0]))
    ]
