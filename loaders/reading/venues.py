"""What a catalogue or a file of check-ins says about venues."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.domain.hours import EXAMPLE, checked_hours
from venuerec.domain.records import VenueFacts
from venuerec.domain.values import NULL_TEXT, Attribute
from venuerec.loaders.reading.attributes import SEVERAL, split_column, split_tags, type_name, typed_values
from venuerec.loaders.reading.checking import FileCheck, Rows
from venuerec.loaders.reading.consensus import consensus
from venuerec.loaders.reading.coordinates import as_pair, has_locations, parse_locations
from venuerec.loaders.reading.numbers import FLAGS, missing, not_flags
from venuerec.loaders.reading.roles import ATTRIBUTE_HEADING, LABEL_HEADING, FileKind, Role
from venuerec.loaders.reading.storage import NumberStore, TextStore
from venuerec.loaders.reading.stream import filled, matching, quoted
from venuerec.loaders.spreadsheet import FOOTER

_FLAG_ROLES = Role.TRAVEL, Role.HIDDEN, Role.CLOSED, Role.EVERYDAY
_TEXT_ROLES = Role.NAME, Role.CATEGORY, Role.CATEGORY_ID, Role.HOURS, *_FLAG_ROLES


def read_catalogue(check: FileCheck) -> list[VenueFacts]:
    ids, collector = TextStore(), VenueCollector(check)
    for rows in check.rows():
        _skip_footers(rows)
        collector.take(rows)
        ids.add(rows.cells[Role.VENUE].filter(rows.good))
    codes, texts = ids.finish()
    if repeats := len(codes) - len(texts):
        check.notes.append(f"rows merged with another of the same venue: {repeats:,}")
    return collector.finish(codes, texts)


def _skip_footers(rows: Rows) -> None:
    """A row of totals or a code fence stands where an id would, but has no name, category or place."""
    footers = matching(rows.cells[Role.VENUE], FOOTER)
    if not footers.any():
        return
    for role in rows.cells.keys() & _TEXT_ROLES:
        footers &= ~filled(rows.cells[role])
    if has_locations(rows.cells):
        footers &= parse_locations(rows.cells)[0] == 0
    rows.skip(footers, "is a footer, not a venue")


class VenueCollector:
    def __init__(self, check: FileCheck) -> None:
        self._check = check
        self._roles = check.columns.roles
        indexes = [self._roles[role] for role in _TEXT_ROLES if role in self._roles]
        self._texts = {index: TextStore() for index in indexes + check.columns.attributes}
        self._locations = NumberStore(np.complex128)
        self._spoiled = NumberStore(bool)
        self._others: dict[int, list[tuple[int, str]]] = {}  # by column: a venue, and a text that it also has

    def take(self, rows: Rows) -> None:
        """Makes the last checks of the rows, and keeps the facts of those that are good."""
        for role in (role for role in _FLAG_ROLES if role in rows.cells):
            rows.reject(not_flags(rows.cells[role]), role, "is neither true nor false")
        block = rows.block.where(rows.good)
        for index, store in self._texts.items():
            store.add(block.columns[index])
        if has_locations(self._roles):
            locations, spoiled = parse_locations(rows.cells)
            self._locations.add(locations[rows.good])
            self._spoiled.add(spoiled[rows.good])

    def finish(self, venues: NDArray[np.int32], ids: pa.Array) -> list[VenueFacts]:
        """`venues` holds each good row's position in `ids`."""
        in_catalogue = self._check.columns.kind is FileKind.VENUES
        if not (in_catalogue or self._texts or has_locations(self._roles)):
            return []
        locations = self._settle_locations(venues, len(ids))
        texts = self._settle_texts(venues, len(ids))

        def field(
            role: Role, convert: Callable[[Role, list[str]], Iterable[Any]], absent: Any
        ) -> Iterator[Any]:
            """Converts each distinct text once, so that venues share their categories in memory."""
            if role not in self._roles:
                return repeat(absent)
            encoded = texts[self._roles[role]].dictionary_encode()
            values = list(convert(role, encoded.dictionary.to_pylist()))
            return map(values.__getitem__, np.asarray(encoded.indices))

        def categories(role: Role) -> Iterable[tuple[str, ...]]:
            main = field(role, self._categories, ())
            if not self._others.get(self._roles.get(role, -1)):
                return main
            return self._with_others(self._roles[role], list(main), partial(self._categories, role))

        attributes = self._attributes(texts, len(ids))
        hours = self._hours(texts, ids, attributes)
        facts = map(
            VenueFacts,
            ids.to_pylist(),
            field(Role.NAME, lambda _, names: (name or None for name in names), None),
            categories(Role.CATEGORY),
            categories(Role.CATEGORY_ID),
            map(as_pair, locations),
            *(field(role, _flags, None) for role in _FLAG_ROLES),
            attributes,
            hours,
        )
        return [venue for venue in facts if in_catalogue or _says_something(venue)]

    def _hours(
        self, texts: dict[int, pa.Array], ids: pa.Array, attributes: list[dict[str, Attribute]]
    ) -> Iterable[str | None]:
        """A value that is not in the syntax becomes an attribute, unless its parts are attributes already."""
        if (index := self._roles.get(Role.HOURS)) is None:
            return repeat(None)
        table = self._check.table
        cells = pc.if_else(missing(texts[index]), "", texts[index]).to_pylist()
        hours = {cell: _hours_or_none(cell) for cell in set(cells)}
        if bad := [n for n, cell in enumerate(cells) if cell and not hours[cell]]:
            for n in bad if index < len(table.header) - table.derived else ():
                attributes[n].setdefault(table.header[index], cells[n])
            self._check.notes.append(
                f"venues whose hours are kept only as an attribute: {len(bad):,}, such as "
                f"{quoted(ids[bad[0]].as_py())} with {quoted(cells[bad[0]])}; write them like {EXAMPLE}"
            )
        return map(hours.__getitem__, cells)

    def _settle_locations(self, venues: NDArray[np.int32], size: int) -> NDArray[Any]:
        if not has_locations(self._roles):
            return np.zeros(size)
        locations = consensus(venues, self._locations.finish(), size)
        if lost := int((locations[np.unique(venues[self._spoiled.finish()])] == 0).sum()):
            self._check.notes.append(f"venues left without a location, as it is impossible or 0,0: {lost:,}")
        return locations

    def _settle_texts(self, venues: NDArray[np.int32], size: int) -> dict[int, pa.Array]:
        # A category's name and id are settled as one, so that they cannot come from different rows.
        category = [self._roles[role] for role in (Role.CATEGORY, Role.CATEGORY_ID) if role in self._roles]
        settled, by_row = {}, {}
        for together in filter(
            None, [category, *([index] for index in self._texts if index not in category)]
        ):
            keys, alphabets = np.zeros(len(venues), np.int64), {}
            for index in dict.fromkeys(together):
                codes, texts = self._texts[index].finish()
                texts = pc.if_else(pc.equal(texts, NULL_TEXT), "", texts)
                alphabets[index] = pa.concat_arrays([pa.array([""], texts.type), texts]).unique().sort()
                keys *= len(alphabets[index])
                positions = np.asarray(pc.index_in(texts, alphabets[index]))[codes]
                keys += positions
                if self._check.columns.kind is FileKind.VENUES and len(venues) > size:
                    by_row[index] = positions
            chosen = consensus(venues, keys, size)
            for index, alphabet in reversed(alphabets.items()):
                chosen, positions = np.divmod(chosen, len(alphabet))
                settled[index] = alphabet.take(positions)
                if index in by_row:
                    differs = (by_row[index] != positions[venues]) & (by_row[index] > 0)
                    others = alphabet.take(by_row[index][differs]).to_pylist()
                    self._others[index] = sorted(set(zip(venues[differs].tolist(), others, strict=True)))
        return settled

    def _with_others(
        self, index: int, lists: list[Any], split: Callable[[list[str]], Iterable[Any]]
    ) -> list[Any]:
        """A catalogue may give a venue a row for each of its categories or tags."""
        others = self._others.get(index, [])
        for (venue, _), items in zip(others, split([text for _, text in others]), strict=True):
            lists[venue] = type(items)(dict.fromkeys([*lists[venue], *items]))
        return lists

    def _categories(self, role: Role, cells: list[str]) -> Iterator[tuple[str, ...]]:
        table, index = self._check.table, self._roles[role]
        # Foursquare's labels are paths, such as "Dining and Drinking > Cafe, Coffee, and Tea House".
        if "label" in table.header[index].lower():
            paths = (split_tags(cell, "labels" * cell.startswith("[")) for cell in cells)
            return (
                tuple(dict.fromkeys(n for path in each for n in path.split(" > ")[::-1])) for each in paths
            )
        return map(tuple, split_column(table.header[index], cells, table.declared.get(index)))

    def _attributes(self, texts: dict[int, pa.Array], size: int) -> list[dict[str, Attribute]]:
        table = self._check.table
        attributes: list[dict[str, Attribute]] = [{} for _ in range(size)]
        described = []
        for index in self._check.columns.attributes:
            heading, numbers = table.header[index], self._check.number_column(index)
            declared = "text" if heading.endswith(LABEL_HEADING) else table.declared.get(index)
            values = typed_values(heading, texts[index], declared, numbers)
            heading = heading.removesuffix(LABEL_HEADING)
            listing = type_name(values) == "tags" or (
                type_name(values) == "label" and (SEVERAL.search(heading) or len(table.header) == 2)
            )
            if listing and self._others.get(index):
                split = partial(split_column, heading, declared=declared)
                lists = [[value] if isinstance(value, str) else value or [] for value in values]
                values = [tags or None for tags in self._with_others(index, lists, split)]
            if self._check.columns.kind is FileKind.ACTIVITY:  # VENUE_CITY is the venue's `city`
                heading = re.sub(r"^venue[\W_]*", "", heading.lower())
            for venue, value in zip(attributes, values, strict=True):
                if value is not None:
                    venue[heading.removeprefix(ATTRIBUTE_HEADING)] = value
            described.append(f"{heading} ({type_name(values)})")
        if described:
            self._check.notes.append(f"venue attributes: {', '.join(described)}")
        return attributes


def _hours_or_none(cell: str) -> str | None:
    try:
        return checked_hours(cell)
    except ValueError:
        return None


def _flags(_: Role, cells: list[str]) -> Iterator[bool | None]:
    return (FLAGS.get(cell.lower()) for cell in cells)


def _says_something(venue: VenueFacts) -> bool:
    stated = venue.location, venue.name, venue.categories, venue.category_ids, venue.attributes, venue.hours
    return any(stated) or {venue.travel, venue.hidden, venue.closed, venue.everyday} != {None}
