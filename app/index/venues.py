"""All venues: their facts, the columns that filters read, and ways to look them up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from venuerec.app.index.ids import Ids
from venuerec.cypher.index import VenueRow
from venuerec.domain.arrays import Floats, Mask, Positions, patched
from venuerec.domain.categories import fold
from venuerec.domain.geography import to_points
from venuerec.domain.values import Attribute

Token = str | float  # an attribute's value, as it is compared


class VenueColumns(NamedTuple):
    travel: Mask
    everyday: Mask
    residence: Mask
    hidden: Mask
    closed: Mask
    loading: Mask
    named: Mask
    categorised: Mask
    withheld: Positions
    coordinates: Floats  # venues × (latitude, longitude), NaN where unknown
    points: Floats

    @classmethod
    def of(cls, rows: Sequence[VenueRow]) -> "VenueColumns":
        def flags(name: str) -> Mask:
            return np.array([bool(getattr(row, name)) for row in rows], np.bool_)

        coordinates = np.array([(row.latitude, row.longitude) for row in rows], np.float64).reshape(-1, 2)
        return cls._make(
            [
                *map(flags, ("travel", "everyday", "residence", "hidden", "closed", "loading")),
                *map(flags, ("name", "kinds")),
                np.array([row.withheld for row in rows], np.int8),
                coordinates,
                to_points(coordinates),
            ]
        )


@dataclass(frozen=True, eq=False)
class Lookups:
    """From a category, an attribute or a name to the venues that have it. Each is built on first use."""

    rows: Sequence[VenueRow] = ()
    _by_attribute: dict[str, dict[Token, Positions]] = field(default_factory=dict)

    @cached_property
    def by_kind(self) -> dict[str, Positions]:
        return _inverted((kind, n) for n, row in enumerate(self.rows) for kind in row.kinds)

    @cached_property
    def by_everyday_kind(self) -> dict[str, Positions]:
        return _inverted((kind, n) for n, row in enumerate(self.rows) for kind in row.everyday_kinds)

    @cached_property
    def attribute_keys(self) -> set[str]:
        return {key.lower() for key in {key for row in self.rows for key, _ in row.attributes}}

    def by_attribute(self, key: str) -> dict[Token, Positions]:
        """`city` also finds a column that was headed City or CITY."""
        key = key.lower()
        if key in self.attribute_keys and key not in self._by_attribute:
            self._by_attribute[key] = _inverted(
                (token, n)
                for n, row in enumerate(self.rows)
                for name, value in row.attributes
                if name.lower() == key
                for token in _tokens(value)
            )
        return self._by_attribute.get(key, {})

    def named_like(self, text: str) -> Positions:
        named, names = self._names
        return named[np.strings.find(names, fold(text)) >= 0]

    @cached_property
    def _names(self) -> tuple[Positions, NDArray[Any]]:
        names = {n: fold(row.name) for n, row in enumerate(self.rows) if row.name}
        return np.array(list(names), np.intp), np.array(list(names.values()), np.dtypes.StringDType())


@dataclass(frozen=True, eq=False)
class VenueTable:
    ids: Ids = field(default_factory=Ids)
    rows: Sequence[VenueRow] = ()
    columns: VenueColumns = field(default_factory=lambda: VenueColumns.of([]))
    lookups: Lookups = field(default_factory=Lookups)

    def replacing(self, ids: Ids, changed: Sequence[str], found: Sequence[VenueRow]) -> "VenueTable":
        """`ids` includes the changed venues. Those of them that were not found are gone."""
        by_id = {row.venue_id: row for row in found}
        at, news = ids.locate(changed), [by_id.get(id_, VenueRow()) for id_ in changed]
        rows = [*self.rows, *[VenueRow()] * (len(ids) - len(self.rows))]
        # A venue that a check-in made has only its id, and is not worth building the lookups again for.
        described = any(rows[n][1:] != row[1:] for n, row in zip(at.tolist(), news, strict=True))
        for n, row in zip(at.tolist(), news, strict=True):
            rows[n] = row
        columns = zip(self.columns, VenueColumns.of(news), strict=True)
        return VenueTable(
            ids.excluding(set(changed).difference(by_id)),
            rows,
            VenueColumns._make(patched(old, len(ids), at, new) for old, new in columns),
            Lookups(rows) if described else self.lookups,
        )


def _tokens(value: Attribute) -> Iterator[Token]:
    for item in value if isinstance(value, list) else [value]:
        yield str(item).lower() if isinstance(item, str | bool) else float(item)


def _inverted(pairs: Iterable[tuple[Any, int]]) -> dict[Any, Positions]:
    lists = defaultdict(list)
    for key, position in pairs:
        lists[key].append(position)
    return {key: np.array(positions, np.intp) for key, positions in lists.items()}
