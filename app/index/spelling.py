"""What to say of a filter that names a category or an attribute that no venue has, most likely by a slip."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from heapq import nlargest

from venuerec.app.index.eligibility import Filters, in_categories, with_value
from venuerec.app.index.index import Index
from venuerec.domain.arrays import Positions
from venuerec.domain.categories import category_key, fold
from venuerec.domain.groups import GROUPS

MOST_SENTENCES = 5
MOST_SUGGESTED = 3
MOST_COMPARED = 2000  # of the commonest names; comparing spellings is slow
LONGEST_COMPARED = 100


def unmatched(index: Index, filters: Filters) -> str | None:
    """None if all names are some venue's."""
    sentences = zip(range(MOST_SENTENCES), _sentences(index, filters), strict=False)
    if message := " ".join(sentence for _, sentence in sentences):
        index.require_whole()
    return message or None


def _sentences(index: Index, filters: Filters) -> Iterator[str]:
    lookups = index.venues.lookups
    for name in (*filters.categories, *filters.exclude_categories):
        if not any(map(len, in_categories(index, [name]))):
            yield f"No venue has the category {name!r}.{_nearest(name, _category_names(index))}"
    for key in dict.fromkeys([*filters.attributes, *(comparison.key for comparison in filters.comparisons)]):
        stored = lookups.by_attribute(key)
        if not stored:
            yield f"No venue has the attribute {key!r}.{_nearest(key, sorted(lookups.attribute_keys))}"
        elif key not in filters.attributes and not any(isinstance(value, float) for value in stored):
            yield f"The attribute {key!r} holds no numbers to compare. Name a value, as in {key}:VALUE."
        for value in filters.attributes.get(key, ()) if stored else ():
            if not any(_any_shown(index, venues) for venues in with_value(index, key, value)):
                common = nlargest(MOST_COMPARED, stored, key=lambda token: len(stored[token]))
                shown = (token for token in common if _any_shown(index, stored[token]))
                names = (token if isinstance(token, str) else f"{token:g}" for token in shown)
                yield f"No venue has {value!r} as its {key}.{_nearest(value, names)}"


def _any_shown(index: Index, venues: Positions) -> bool:
    """A private venue's address must be neither suggested nor confirmed."""
    return not (index.private[venues] | index.venues.columns.hidden[venues]).all()


def _category_names(index: Index) -> Iterator[str]:
    """As venues spell them. A parent that none of them names is known only by its key."""
    by_kind, rows = index.venues.lookups.by_kind, index.venues.rows
    for kind in nlargest(MOST_COMPARED, by_kind, key=lambda kind: len(by_kind[kind])):
        if _any_shown(index, by_kind[kind]):
            spellings = *rows[by_kind[kind][0]].categories, *GROUPS
            yield next((name for name in spellings if category_key(name) == kind), kind)


def _nearest(wanted: str, names: Iterable[str]) -> str:
    """The names that it may stand for, whole or as one of their words: `Coffee Shop` for `cofee`."""
    by_term: dict[str, list[str]] = defaultdict(list)
    for name in names:
        key = fold(name[:LONGEST_COMPARED])
        for word in {*re.findall(r"[^\W_]+", key)} - {key}:
            by_term[word].append(name)
        by_term[key].insert(0, name)
    terms = _likeliest(fold(wanted[:LONGEST_COMPARED]), by_term)
    found = list(dict.fromkeys(repr(name) for term in terms for name in by_term[term]))[:MOST_SUGGESTED]
    return f" Did you mean {' or '.join(found)}?" if found else ""


def _likeliest(wanted: str, terms: Collection[str]) -> list[str]:
    """By the first of these that any term meets: the same, two letters swapped, its start, or spelt alike."""
    swapped = (wanted[:n] + wanted[n : n + 2][::-1] + wanted[n + 2 :] for n in range(len(wanted) - 1))
    return (
        [wanted] * (wanted in terms)
        or [term for term in swapped if term in terms]
        or [term for term in terms if f" {wanted}" in f" {term}"]
        or get_close_matches(wanted, terms, 1, cutoff=0.75)
    )
