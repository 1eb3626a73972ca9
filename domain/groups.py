"""The broad groups, such as Food, which stand above categories with no taxonomy loaded.

The functions here take categories' keys.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from more_itertools import map_reduce

from venuerec.domain import group_names
from venuerec.domain.category_names import TRAVEL, split_names

_MEMBERS = {
    "Food": split_names(group_names.FOOD),
    "Nightlife": split_names(group_names.NIGHTLIFE),
    "Sports": split_names(group_names.SPORTS),
    "Arts": split_names(group_names.ARTS),
    "Outdoors": split_names(group_names.OUTDOORS),
    "Shops": split_names(group_names.SHOPS),
    "Beauty": split_names(group_names.BEAUTY),
    "Services": split_names(group_names.SERVICES),
    "Health": split_names(group_names.HEALTH),
    "Education": split_names(group_names.EDUCATION),
    "Work": split_names(group_names.WORK),
    "Government": split_names(group_names.GOVERNMENT),
    "Worship": split_names(group_names.WORSHIP),
    "Travel": TRAVEL,
}
GROUPS = tuple(_MEMBERS)
EVERYDAY_GROUPS = "Work", "Education", "Health", "Government"
DESTINATIONS = frozenset({"Food", "Nightlife", "Sports", "Arts", "Outdoors", "Shops", "Beauty", "Worship"})

# What else the groups are called, mostly at the root of a publisher's tree.
_OTHER_NAMES = {
    "Food": "Food & Drink, Dining, Dining and Drinking",
    "Nightlife": "Nightlife Spot, Dining and Drinking",
    "Arts": "Arts & Entertainment, Entertainment, Culture",
    "Outdoors": "Outdoors & Recreation, Landmarks and Outdoors, Great Outdoors, Parks & Outdoors",
    "Sports": "Sports and Recreation, Active Life",
    "Shops": "Shopping, Retail, Shop & Service",
    "Beauty": "Beauty & Spas, Health and Beauty Service",
    "Services": "Local Services, Business and Professional Services, Shop & Service",
    "Health": "Health & Medical, Health and Medicine",
    "Travel": "Travel & Transport, Travel and Transportation, Hotels & Travel",
}


def _words(name: str) -> tuple[str, ...]:
    """Without endings that tell a plural from its singular: `bakery` and `bakeries` are both `baker`."""
    words = re.findall(r"\*|\w+", name.lower().replace("'", ""))
    return tuple(re.sub(r"(?<=..)(ies|y|es|e|(?<!s)s)$", "", word) for word in words if word != "and")


def _by_words(names: Iterable[tuple[str, str]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    return dict(map_reduce(names, lambda pair: _words(pair[0]), lambda pair: pair[1], tuple))


_NAMED = _by_words(
    (name, group) for group in GROUPS for name in (group, *split_names(_OTHER_NAMES.get(group, "")))
)
_HOLDING = _by_words((name, group) for group, names in _MEMBERS.items() for name in names) | dict.fromkeys(
    map(_words, split_names(group_names.UNGROUPED)), ()
)


def members(*groups: str) -> tuple[str, ...]:
    """The categories that stand in these groups by name."""
    return tuple(name.removeprefix("* ") for group in groups for name in _MEMBERS[group])


@lru_cache(10_000)
def groups_called(key: str) -> tuple[str, ...]:
    """The groups that this is a name of: Shops for `shopping`, and none for `bookstore`."""
    return _NAMED.get(_words(key), ())


@lru_cache(10_000)
def groups_holding(key: str) -> tuple[str, ...]:
    """Shops for `bookstore`, and none for `shopping`."""
    words = _words(key)
    patterns = words, *(("*", *words[start:]) for start in range(len(words)))
    return () if words in _NAMED else next((_HOLDING[one] for one in patterns if one in _HOLDING), ())


def groups_of(keys: Iterable[str]) -> tuple[str, ...]:
    """Of a venue with these categories, in their order. Publishers' roots hold much that our groups do not,
    such as gyms under Outdoors & Recreation, so a root counts only where nothing narrower is known."""
    keys = list(keys)
    found = [group for key in keys for group in groups_holding(key)]
    return tuple(dict.fromkeys(found or [group for key in keys for group in groups_called(key)[:1]]))
