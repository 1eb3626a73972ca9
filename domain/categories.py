"""What a venue's categories mean: their parents, and whether they are travel, everyday or a residence."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, Self

import orjson

from venuerec.domain import category_names
from venuerec.domain.groups import (
    DESTINATIONS,
    EVERYDAY_GROUPS,
    GROUPS,
    groups_called,
    groups_holding,
    groups_of,
    members,
)
from venuerec.domain.records import Category

ListName = Literal["travel", "everyday"]

_EVERYDAY = (*EVERYDAY_GROUPS, *members(*EVERYDAY_GROUPS), *category_names.EVERYDAY)


def fold(text: str) -> str:
    """Text as it is compared: without case, accents or extra spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


@lru_cache(maxsize=10_000)
def category_key(name: str) -> str:
    """The same for `Travel & Transport`, `travel and transport` and `travel_and_transport`."""
    return fold(name.replace("&", " and ").replace("_", " ").replace("/", " / "))


def _parts(name: str) -> list[str]:
    """A label may be a path (`Travel > Hotel`, `Travel:Hotel`) or an OpenStreetMap tag (`tourism=hotel`)."""
    return [part.rpartition("=")[2].strip() for part in re.split("[>:]", name)]


def _keys(names: Iterable[str]) -> set[str]:
    return set(map(category_key, names))


def _lacking(names: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    keys = _keys(known)
    return tuple(name for name in names if category_key(name) not in keys)


def kinds_called(names: Iterable[str]) -> set[str]:
    """What a request means by these names. `Shopping` is a category, and another name of the group Shops."""
    keys = _keys(names)
    return keys | _keys(group for key in keys for group in groups_called(key))


@lru_cache(10_000)
def main_group(names: tuple[str, ...], kinds: tuple[str, ...]) -> str | None:
    """The broad group of the first of a venue's categories that has one."""
    stated = (category_key(part) for name in names for part in reversed(_parts(name)))
    return next(iter(groups_of([*stated, *kinds])), None)


class Meaning(NamedTuple):
    category: str | None  # the name to show
    kinds: list[str]  # keys of the categories, their ids, all their parents and their broad groups
    travel: bool
    residence: bool
    everyday_kinds: list[str]  # those that put it on the everyday list, with all that is under them

    @property
    def everyday(self) -> bool:
        return bool(self.everyday_kinds)


@dataclass(frozen=True)
class CategorySet:
    """Categories that are set apart, each with all that is under it."""

    listed: tuple[str, ...]
    removed: tuple[str, ...] = ()  # taken off the list: these overrule a parent that is on it

    def changed(self, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> "CategorySet":
        named = add + remove
        return CategorySet(_lacking(self.listed, named) + add, _lacking(self.removed, named) + remove)

    def gaining(self, other: "CategorySet") -> "CategorySet":
        """Its names too, unless they were taken off."""
        return replace(self, listed=self.listed + _lacking(other.listed, self.listed + self.removed))

    def matches(self, kinds: set[str]) -> set[str]:
        """Those of a venue's kinds that put it on the list."""
        listed, removed = self._keys
        return set() if kinds & removed else kinds & listed

    @cached_property
    def _keys(self) -> tuple[set[str], set[str]]:
        return _keys(self.listed), _keys(self.removed)


BUILT_IN: dict[ListName, CategorySet] = {
    "travel": CategorySet(category_names.TRAVEL),
    "everyday": CategorySet(tuple(dict.fromkeys(_EVERYDAY))),
}


@dataclass(frozen=True)
class CategoryRules:
    """Stored in the graph, so that every replica derives the same values."""

    lists: Mapping[ListName, CategorySet] = field(default_factory=BUILT_IN.copy, hash=False)
    residences: tuple[str, ...] = category_names.RESIDENCES
    taxonomy: tuple[Category, ...] = ()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = orjson.loads(text)
        lists = {
            name: CategorySet(tuple(stored[name]), tuple(stored[f"not_{name}"]))
            for name in BUILT_IN
            if name in stored
        }
        taxonomy = [Category(row["id"], row["name"], tuple(row["ancestors"])) for row in stored["taxonomy"]]
        return cls(BUILT_IN | lists, tuple(stored["residences"]), tuple(taxonomy))

    def to_json(self) -> str:
        stored: dict[str, object] = {}
        for name, categories in self.lists.items():
            stored |= {name: categories.listed, f"not_{name}": categories.removed}
        return orjson.dumps(stored | {"residences": self.residences, "taxonomy": self.taxonomy}).decode()

    def with_taxonomy(self, categories: Iterable[Category]) -> Self:
        return replace(self, taxonomy=tuple(dict.fromkeys((*self.taxonomy, *categories))))

    def with_list(self, name: ListName, categories: CategorySet) -> Self:
        return replace(self, lists={**self.lists, name: categories})

    def with_change(self, name: ListName, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> Self:
        return self.with_list(name, self.lists[name].changed(add, remove))

    def with_built_in(self) -> Self:
        """Gains the names that were built in after these rules were stored, unless they were taken off."""
        return replace(
            self,
            lists={name: categories.gaining(BUILT_IN[name]) for name, categories in self.lists.items()},
            residences=self.residences + _lacking(category_names.RESIDENCES, self.residences),
        )

    def paths(self, names: tuple[str, ...], kinds: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Each of a venue's categories and of their parents, as names from the root down to it."""
        known = ((*entry.ancestors, entry.name) for key in kinds for entry in self._by_name.get(key, ()))
        whole = [
            *(tuple(filter(category_key, _parts(name))) for name in names),
            *(path for path in known if all(category_key(name) in kinds for name in path)),
        ]
        whole = [path for path in whole if path]
        groups = [(group,) for group in GROUPS if category_key(group) in kinds]
        whole += [
            (*group, *path)
            for path in whole
            if (group := groups_holding(category_key(path[0]))[:1]) in groups
        ]
        return [path[: end + 1] for path in whole + groups for end in range(len(path))]

    def meaning(self, names: tuple[str, ...], ids: tuple[str, ...]) -> Meaning:
        entries = [entry for id_ in ids for entry in self._by_id.get(id_, ())]
        parts = [part for name in names for part in _parts(name)]
        kinds = set(map(category_key, (*names, *parts, *ids)))
        # A name can stand in several branches of a taxonomy, so it is looked up only where no id settles it.
        if len(ids) < len(names) or not all(id_ in self._by_id for id_ in ids):
            entries += [entry for key in sorted(kinds) for entry in self._by_name.get(key, ())]
        kinds.update(category_key(name) for entry in entries for name in (entry.name, *entry.ancestors))
        kinds |= _keys(groups_of(kinds))
        return Meaning(
            category=next(iter(names), entries[0].name if entries else None),
            kinds=sorted(kinds),
            travel=bool(self.lists["travel"].matches(kinds)),
            residence=bool(kinds & self._residences),
            everyday_kinds=self._everyday_kinds(kinds),
        )

    def listed_category(self, name: ListName, names: tuple[str, ...], ids: tuple[str, ...]) -> str | None:
        """The first of a venue's categories that is on the list, or else its main one."""
        alone = [*(self.meaning((one,), ()) for one in names), *(self.meaning((), (id_,)) for id_ in ids)]
        listed = (meaning.category for meaning in alone if getattr(meaning, name))
        return next(listed, None) or self.meaning(names, ids).category

    def _everyday_kinds(self, kinds: set[str]) -> list[str]:
        """The built-in names spare a place that is also worth going to: a town hall that is a landmark."""
        matches = self.lists["everyday"].matches(kinds)
        if any(DESTINATIONS.intersection(groups_holding(kind)) for kind in kinds):
            matches -= BUILT_IN["everyday"].matches(kinds)
        return sorted(kind for kind in kinds if matches & self._with_parents(kind))

    def _with_parents(self, kind: str) -> set[str]:
        entries = self._by_name.get(kind, ())
        return _keys([kind, *groups_holding(kind), *(name for entry in entries for name in entry.ancestors)])

    @cached_property
    def _residences(self) -> set[str]:
        return _keys(self.residences)

    @cached_property
    def _by_id(self) -> dict[str | None, list[Category]]:
        entries = defaultdict(list)
        for entry in self.taxonomy:
            entries[entry.id].append(entry)
        return dict(entries)

    @cached_property
    def _by_name(self) -> dict[str, list[Category]]:
        entries = defaultdict(list)
        for entry in self.taxonomy:
            entries[category_key(entry.name)].append(entry)
        return dict(entries)
