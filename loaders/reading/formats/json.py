"""JSON Lines, and JSON documents that hold a list of objects, GeoJSON among them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.formats.maps import from_feature, from_overpass
from venuerec.loaders.reading.limits import MAX_JSON_BYTES, MAX_LINE_LENGTH
from venuerec.loaders.reading.roles import ATTRIBUTE_HEADING
from venuerec.loaders.reading.stream import (
    Block,
    BrokenRow,
    DeclaredType,
    TableStream,
    blocks_of_rows,
    check_width,
)
from venuerec.loaders.reading.text import TextFile, lines_of
from venuerec.loaders.spreadsheet import join_list

Record = tuple[int, dict[str, Any]]  # line number, values by heading


class Digits(str):
    """A number as it was written, so that an id of any size keeps every digit."""


def _decimal(text: str) -> Digits:
    """A column of integer ids turns into floats as soon as it has a gap, so 7.0 is 7."""
    return Digits(text.removesuffix(".0"))


_parse = json.JSONDecoder(parse_int=Digits, parse_float=_decimal, parse_constant=lambda _: None).decode
_WRAPPERS = "features|items|data|results|records|rows|venues|places|businesses|checkins|feedback|categories"


def open_json(text: TextFile) -> TableStream | None:
    """None if the text is not JSON."""
    if not re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text.read(2**12)):
        return None
    if re.search(r"\}[ \t]*[\r\n]\s*\{", text.read(4 * MAX_LINE_LENGTH)):  # with no comma between
        return _table(text, "JSON Lines", partial(_records_by_line, text))
    return _table(text, "JSON", _records_of_document(text).__iter__)


def _records_of_document(text: TextFile) -> list[Record | BrokenRow]:
    """An object's line number is its position, from 1."""
    with text.file.rewound() as stream:
        if stream.seek(0, io.SEEK_END) > MAX_JSON_BYTES:
            raise InputError(
                f"{text.file.name} is a JSON document of more than {MAX_JSON_BYTES // 2**20} MiB.",
                "Save it as JSON Lines, one object a line.",
            )
    try:
        document = _parse(text.read().strip())
        items = (each for item in _list_in(document, text.file.name) for each in _branch(item, None))
        return [_record(position, item) for position, item in enumerate(items, 1)]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{text.file.name} is not valid JSON ({error}).", "Correct it.") from None


def _list_in(document: Any, name: str) -> list[Any]:
    if isinstance(document, list):
        return document
    if "osm3s" in document or (_is_objects(document.get("elements")) and "version" in document):
        return from_overpass(document, name)
    for key in ("response", "checkins"):  # as Foursquare's API answers
        if isinstance(document.get(key), dict) and "id" not in document:
            return _list_in(document[key], name)
    keys = [key for key in document if re.fullmatch(_WRAPPERS, key.lower()) and _is_objects(document[key])]
    if len(keys) > 1:
        raise InputError(f"{name} holds several lists: {', '.join(keys)}.", "Save each as a file of its own.")
    # With a name, it is a venue with its categories, or the root of a tree.
    if not keys or (keys == ["categories"] and "name" in document):
        return [document]
    return list(document[keys[0]])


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
                        yield _record(line, _parse(content.strip()))
                except (ValueError, RecursionError):
                    yield BrokenRow(line, "is not valid JSON", content.strip())


def _record(line: int, item: Any) -> Record | BrokenRow:
    if not isinstance(item, dict):
        return BrokenRow(line, "is not a JSON object", _as_text(item))
    return line, dict(_flattened(from_feature(item) if item.get("type") == "Feature" else item))


def _flattened(item: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict) and key == "attributes":
            yield from ((ATTRIBUTE_HEADING * (name in item) + name, each) for name, each in _flattened(value))
        elif isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif key == "addresses" and _is_objects(value):
            yield from _flattened(value[0], f"{prefix}{key}.")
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
    return TableStream(
        text.file.name, f"{kind} in {text.encoding}", header, blocks, has_numbers=True, declared=declared
    )


def _as_text(value: Any) -> str:
    match value:
        case str():  # JSON can spell half of a surrogate pair, which is no character
            return value if value.isascii() else value.encode(errors="replace").decode()
        case bool():
            return "true" if value else "false"
        case list():
            return join_list(_as_text(item) for item in value if not isinstance(item, list))
        case {"name": str(name)} | {"title": str(name)}:
            return _as_text(name)
    return ""
