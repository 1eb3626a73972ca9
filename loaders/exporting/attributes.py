"""Venues' attributes as the columns of a table."""

from collections.abc import Iterable, Mapping

import orjson
import pyarrow as pa

from venuerec.cypher.graph import Graph
from venuerec.cypher.scan import attribute_types
from venuerec.domain.errors import ConflictError
from venuerec.domain.values import Attribute
from venuerec.loaders.exporting.tables import TEXTS, Format
from venuerec.loaders.reading.roles import ATTRIBUTE_HEADING, USER_ID, plain
from venuerec.loaders.spreadsheet import join_list

_FITTING: dict[pa.DataType, set[type]] = {pa.bool_(): {bool}, pa.int64(): {int}, pa.float64(): {int, float}}


class AttributeColumns:
    """One for each attribute that any venue has, of a type that holds all its values."""

    def __init__(self, graph: Graph, beside: Iterable[str], format_: Format) -> None:
        self._types = {key: _column_type(types) for key, types in attribute_types(graph).items()}
        self._as_text = format_ in ("csv", "semicolon")
        taken = set(map(plain, beside))
        taken.update(filter(USER_ID.fullmatch, map(plain, self._types)))  # which a load would leave out
        self.columns = {
            ATTRIBUTE_HEADING * (plain(key) in taken) + key: type_ for key, type_ in self._types.items()
        }

    def cells(self, attributes: Mapping[str, Attribute]) -> list[Attribute | None]:
        return [
            self._cell(attributes[key], type_) if key in attributes else None
            for key, type_ in self._types.items()
        ]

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
