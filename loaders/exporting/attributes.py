"""Venues' attributes as the columns of a table."""

import re
from collections.abc import Iterable, Mapping

import orjson
import pyarrow as pa

from venuerec.cypher.graph import Graph
from venuerec.cypher.scan import attribute_types, scan_venues
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.values import Attribute
from venuerec.loaders.exporting.tables import TEXTS, Format
from venuerec.loaders.reading.attributes import typed_values
from venuerec.loaders.reading.numbers import NumberColumn
from venuerec.loaders.reading.roles import ATTRIBUTE_HEADING, LABEL_HEADING, USER_ID, plain
from venuerec.loaders.spreadsheet import join_list

_FITTING: dict[pa.DataType, set[type]] = {pa.bool_(): {bool}, pa.int64(): {int}, pa.float64(): {int, float}}


class AttributeColumns:
    """One for each attribute that any venue has, of a type that holds all its values."""

    def __init__(
        self, graph: Graph, beside: Iterable[str], format_: Format, *, loads_back: bool = False
    ) -> None:
        self._types = {key: _column_type(types) for key, types in attribute_types(graph).items()}
        self._as_text = format_ in ("csv", "semicolon")
        self._marked = self._misread_labels(graph) if loads_back and format_ != "geojson" else set()
        taken = set(map(plain, beside))
        self.columns = {
            ATTRIBUTE_HEADING * (plain(key) in taken or _is_misread(key))
            + key
            + LABEL_HEADING * (key in self._marked): type_
            for key, type_ in self._types.items()
        }

    def cells(self, attributes: Mapping[str, Attribute]) -> list[Attribute | None]:
        return [
            (_text(attributes[key]) if key in self._marked else self._cell(attributes[key], type_))
            if key in attributes
            else None
            for key, type_ in self._types.items()
        ]

    def _misread_labels(self, graph: Graph) -> set[str]:
        """The columns of labels that a load would take for numbers, booleans or tags."""
        labels: dict[str, set[str]] = {
            key: set() for key, type_ in self._types.items() if type_ == pa.string()
        }
        for stored in scan_venues(graph) if labels else ():
            for key, seen in labels.items():
                if (value := stored.get(ATTRIBUTE_PREFIX + key)) is not None:
                    seen.add(_text(value))
        return {key for key, seen in labels.items() if not self._reads_back(key, list(seen))}

    def _reads_back(self, key: str, labels: list[str]) -> bool:
        cells = pa.array([str(self._cell(label, pa.string())).strip() for label in labels], pa.string())
        numbers = NumberColumn(key, lambda: [cells], ".", None)
        try:
            return typed_values(key, cells, None if self._as_text else "text", numbers) == labels
        except InputError:  # 1,234 could be either of two numbers
            return False

    def _cell(self, value: Attribute, type_: pa.DataType) -> Attribute:
        # In a CSV cell, only its bars tell a set of tags from a label.
        if type_ == TEXTS:
            tags = value if isinstance(value, list) else [_text(value)]
            return [*tags, ""] if self._as_text and len(tags) == 1 else tags
        if type_ == pa.string():
            return join_list([_text(value)]) if self._as_text else _text(value)
        if type(value) not in _FITTING[type_]:
            raise ConflictError("An attribute changed its type during the export.", "Run the command again.")
        return value


def _is_misread(key: str) -> bool:
    """As a heading, a load would leave it out or shorten it."""
    return bool(USER_ID.fullmatch(plain(key)) or re.fullmatch(r"column \d+", key)) or key.startswith(
        ATTRIBUTE_HEADING
    )


def _column_type(types: set[str]) -> pa.DataType:
    if "LIST" in types:
        return TEXTS
    if types == {"BOOLEAN"}:
        return pa.bool_()
    if types <= {"INTEGER", "FLOAT"}:
        return pa.float64() if "FLOAT" in types else pa.int64()
    return pa.string()


def _text(value: Attribute) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
