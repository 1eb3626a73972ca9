"""What a venue's categories mean: which parents they have, and whether they are travel or a residence."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import orjson

from venuerec.domain import category_names
from venuerec.domain.records import Category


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


def _lacking(names: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, ...]:
    keys = set(map(category_key, known))
    return tuple(name for name in names if category_key(name) not in keys)


class Meaning(NamedTuple):
    category: str | None  # the name to show
    kinds: list[str]  # keys of the categories, their ids and all their parents
    travel: bool
    residence: bool


@dataclass(frozen=True)
class CategoryRules:
    """Stored in the graph, so that every replica derives the same values."""

    travel: tuple[str, ...] = category_names.TRAVEL
    not_travel: tuple[str, ...] = ()  # taken off the list: these overrule a parent that is on it
    residences: tuple[str, ...] = category_names.RESIDENCES
    taxonomy: tuple[Category, ...] = ()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = orjson.loads(text)
        taxonomy = [Category(row["id"], row["name"], tuple(row["ancestors"])) for row in stored["taxonomy"]]
        return cls(**{name: tuple(rows) for name, rows in (stored | {"taxonomy": taxonomy}).items()})

    def to_json(self) -> str:
        return orjson.dumps({name: getattr(self, name) for name in self.__dataclass_fields__}).decode()

    def with_taxonomy(self, categories: Iterable[Category]) -> Self:
        return replace(self, taxonomy=tuple(dict.fromkeys((*self.taxonomy, *categories))))

    def with_travel(self, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> Self:
        named = set(map(category_key, add + remove))
        return replace(
            self,
            travel=tuple(name for name in self.travel if category_key(name) not in named) + add,
            not_travel=tuple(name for name in self.not_travel if category_key(name) not in named) + remove,
        )

    def with_built_in(self) -> Self:
        """Gains the names that were built in after these rules were stored, unless they were taken off."""
        return replace(
            self,
            travel=self.travel + _lacking(category_names.TRAVEL, self.travel + self.not_travel),
            residences=self.residences + _lacking(category_names.RESIDENCES, self.residences),
        )

    def paths(self, names: tuple[str, ...], kinds: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Each of a venue's categories and of their parents, as names from the root down to it."""
        known = ((*entry.ancestors, entry.name) for key in kinds for entry in self._by_name.get(key, ()))
        whole = [
            *(tuple(filter(category_key, _parts(name))) for name in names),
            *(path for path in known if all(category_key(name) in kinds for name in path)),
        ]
        return [path[: end + 1] for path in whole for end in range(len(path))]

    def meaning(self, names: tuple[str, ...], ids: tuple[str, ...]) -> Meaning:
        entries = [entry for id_ in ids for entry in self._by_id.get(id_, ())]
        parts = [part for name in names for part in _parts(name)]
        kinds = set(map(category_key, (*names, *parts, *ids)))
        # A name can stand in several branches of a taxonomy, so it is looked up only where no id settles it.
        if len(ids) < len(names) or not all(id_ in self._by_id for id_ in ids):
            entries += [entry for key in sorted(kinds) for entry in self._by_name.get(key, ())]
        kinds.update(category_key(name) for entry in entries for name in (entry.name, *entry.ancestors))
        travel, not_travel, residences = self._keys
        return Meaning(
            category=next(iter(names), entries[0].name if entries else None),
            kinds=sorted(kinds),
            travel=bool(kinds & travel) and not kinds & not_travel,
            residence=bool(kinds & residences),
        )

    def travel_category(self, names: tuple[str, ...], ids: tuple[str, ...]) -> str | None:
        """The first of a venue's categories that is travel, or else its main one."""
        alone = [*(self.meaning((name,), ()) for name in names), *(self.meaning((), (id_,)) for id_ in ids)]
        travel = (meaning.category for meaning in alone if meaning.travel)
        return next(travel, None) or self.meaning(names, ids).category

    @cached_property
    def _keys(self) -> list[set[str]]:
        return [set(map(category_key, names)) for names in (self.travel, self.not_travel, self.residences)]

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
