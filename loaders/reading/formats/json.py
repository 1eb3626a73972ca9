"""JSON Lines, and JSON documents that hold a list of objects, GeoJSON among them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cypher.errors import InputError
from loaders.reading.limits import MAX_JSON_BYTES, MAX_LINE_LENGTH
from loaders.reading.stream import (
    Block,
    BrokenRow,
    DeclaredType,
    TableStream,
    blocks_of_rows,
    check_width,
)
from loaders.reading.text import TextFile, lines_of
from loaders.spreadsheet import join_list

Record = tuple[int, dict[str, Any]]  # line number, values by heading


class Digits(str):
    """A number as it was written, so that an id of any size keeps every digit."""


_parse = json.JSONDecoder(parse_int=Digits, parse_float=Digits, parse_constant=lambda _: None).decode
_WRAPPERS = ("features", "items", "data", "results", "records", "rows", "venues", "checkins", "categories")


def open_json(text: TextFile) -> TableStream | None:
    """None if the text is not JSON."""
    if not re.match(r'\{\s*["}]|\[\s*[{\]]', _start(text, 2**12)):
        return None
    if re.search(r"\}[ \t]*[\r\n]\s*\{", _start(text, 4 * MAX_LINE_LENGTH)):  # with no comma between
        return _table(text, "JSON Lines", partial(_records_by_line, text))
    return _table(text, "JSON", _records_of_document(text).__iter__)


def _start(text: TextFile, size: int) -> str:
    return text.file.start(size).decode(text.encoding, "ignore").lstrip("\ufeff \t\r\n")


def _records_of_document(text: TextFile) -> list[Record | BrokenRow]:
    """An object's line number is its position, from 1."""
    with text.file.rewound() as stream:
        if stream.seek(0, io.SEEK_END) > MAX_JSON_BYTES:
            raise InputError(
                f"{text.file.name} is a JSON document of more than {MAX_JSON_BYTES // 2**20} MiB.",
                "Save it as JSON Lines, one object a line.",
            )
        stream.seek(0)
        content = stream.read()
    try:
        document = _parse(content.decode(text.encoding).lstrip("\ufeff"))
        return [_record(position, item) for position, item in enumerate(_items(document), 1)]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{text.file.name} is not valid JSON ({error}).", "Correct it.") from None


def _items(document: Any) -> Iterator[Any]:
    if isinstance(document, list):
        for item in document:
            yield from _branch(item, None)
    elif isinstance(document.get("response"), dict):  # as Foursquare's API answers
        yield from _items(document["response"])
    else:
        yield from _items(next(filter(_is_objects, map(document.get, _WRAPPERS)), [document]))


def _branch(item: Any, parent: Any) -> Iterator[Any]:
    """A tree of categories is a table in which each names its parent."""
    if not isinstance(item, dict):
        yield item
        return
    is_category = "name" in item and not {"location", "latitude", "lat", "venue_id"} & item.keys()
    key = next((key for key in ("categories", "children") if _is_objects(item.get(key))), None)
    children = item.pop(key) if key and is_category else []
    yield item if parent is None else {**item, "parent_id": parent}
    for child in children:
        yield from _branch(child, item.get("id", item["name"]))


def _is_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _records_by_line(text: TextFile) -> Iterator[Record | BrokenRow]:
    with text.open() as reader:
        for first, piece in reader.pieces():
            for line, content in enumerate(lines_of(piece), first):
                try:
                    if content.strip():
                        yield _record(line, _parse(content))
                except (ValueError, RecursionError):
                    yield BrokenRow(line, "is not valid JSON", content.strip())


def _record(line: int, item: Any) -> Record | BrokenRow:
    if not isinstance(item, dict):
        return BrokenRow(line, "is not a JSON object", _as_text(item))
    if item.get("type") == "Feature":
        match item.get("geometry"):
            case {"type": "Point", "coordinates": [longitude, latitude, *_]}:
                point = {"latitude": latitude, "longitude": longitude}
            case _:
                point = {}
        properties = item["properties"] if isinstance(item.get("properties"), dict) else {}
        named = "id" in item and "venue_id" not in properties
        item = ({"id": item["id"]} if named else {}) | properties | point
    return line, dict(_flattened(item))


def _flattened(item: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _flattened(value, "" if key == "attributes" else f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _table(text: TextFile, kind: str, records: Callable[[], Iterator[Record | BrokenRow]]) -> TableStream:
    types: dict[str, set[type]] = {}
    for record in records():
        if not isinstance(record, BrokenRow):
            for key, value in record[1].items():
                if key not in types:
                    types[key] = set()
                    check_width(text.file.name, len(types))
                types[key].add(type(value))
    check_width(text.file.name, len(types))
    declared: dict[int, DeclaredType] = {
        index: "list" if list in found else "text"
        for index, found in enumerate(types.values())
        if list in found or found <= {str, type(None)}
    }

    def blocks() -> Iterator[Block]:
        rows = (
            record
            if isinstance(record, BrokenRow)
            else (record[0], [_as_text(record[1].get(key)) for key in types])
            for record in records()
        )
        return blocks_of_rows(rows, len(types))

    header = list(map(_as_text, types))
    return TableStream(text.file.name, f"{kind} in {text.encoding}", header, blocks, declared=declared)


def _as_text(value: Any) -> str:
    match value:
        case str():  # JSON can spell half of a surrogate pair, which is no character
            return value if value.isascii() else value.encode(errors="replace").decode()
        case bool():
            return "true" if value else "false"
        case list():
            return join_list(_as_text(item) for item in value if not isinstance(item, list))
        case {"name": str(name)}:
            return _as_text(name)
    return ""
