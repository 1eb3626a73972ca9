"""JSON Lines, and JSON documents that hold a list of objects, GeoJSON among them."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from cypher.errors import InputError
from loaders.reading.limits import MAX_JSON_BYTES
from loaders.reading.stream import (
    BLOCK_ROWS,
    Block,
    BrokenRow,
    DeclaredType,
    TableStream,
    block_of_rows,
    check_width,
)
from loaders.reading.text import PIECE_LENGTH, TextFile, lines_of
from loaders.spreadsheet import join_list

Record = tuple[int, dict[str, Any]]  # line number, values by heading


class Digits(str):
    """A number as it was written, so that an id of any size keeps every digit."""


_parse = json.JSONDecoder(parse_int=Digits, parse_float=Digits, parse_constant=lambda _: None).decode
_WRAPPERS = ("features", "items", "data", "results", "records", "rows", "venues", "checkins", "categories")


def open_json(text: TextFile) -> TableStream | None:
    """None if the text is not JSON."""
    start = text.file.start(2**12).decode(text.encoding, "ignore").lstrip("\ufeff \t\r\n")
    if not re.match(r'\{\s*["}]|\[\s*[{\]]', start):
        return None
    if start[0] == "{" and re.search(r"\}[ \t]*[\r\n]+\{|^[^\r\n]+\}[ \t]*[\r\n]+\s*\S", start):
        return _table(text, "JSON Lines", partial(_records_by_line, text))
    document = _document(text)
    if document is None:
        return _table(text, "JSON Lines", partial(_records_by_line, text))
    items = [_record(position, item) for position, item in enumerate(_items(document), 1)]
    return _table(text, "JSON", items.__iter__)


def _document(text: TextFile) -> Any:
    """None if further values follow the first."""
    content = text.file.start(MAX_JSON_BYTES + 1)
    try:
        return _parse(content.decode(text.encoding).lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return None
        if len(content) > MAX_JSON_BYTES:
            raise InputError(
                f"{text.file.name} is a JSON document of more than {MAX_JSON_BYTES // 2**20} MiB.",
                "Save it as JSON Lines, one object a line.",
            ) from None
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
        while (first := reader.next_line) and (piece := reader.piece(PIECE_LENGTH)):
            for line, content in enumerate(lines_of(piece), first):
                try:
                    if content.strip():
                        yield _record(line, _parse(content))
                except (ValueError, RecursionError):
                    yield BrokenRow(line, "is not valid JSON", content.strip())


def _record(line: int, item: Any) -> Record | BrokenRow:
    if not isinstance(item, dict):
        return BrokenRow(line, "is not a JSON object", str(item))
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
        while batch := list(islice(rows, BLOCK_ROWS)):
            yield block_of_rows(batch, len(types))

    header = list(map(_as_text, types))
    return TableStream(text.file.name, f"{kind} in {text.encoding}", header, blocks, declared=declared)


def _as_text(value: Any) -> str:
    match value:
        case str():  # JSON can spell half of a surrogate pair, which is no character
            return value if value.isascii() else value.encode(errors="replace").decode()
        case bool():
            return "true" if value else "false"
        case list():
            return join_list(map(_as_text, value))
        case {"name": name}:
            return _as_text(name)
    return ""
