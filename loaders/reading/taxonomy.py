"""A taxonomy, in which each category gives its parent or its whole path."""

import re
from dataclasses import dataclass

from venuerec.domain.errors import InputError
from venuerec.domain.records import Category
from venuerec.loaders.reading.attributes import split_tags
from venuerec.loaders.reading.checking import FileCheck
from venuerec.loaders.reading.limits import MAX_TAXONOMY_DEPTH
from venuerec.loaders.reading.roles import Role
from venuerec.loaders.reading.stream import filled, quoted


@dataclass(frozen=True)
class _Entry:
    line: int
    id: str
    name: str
    path: str
    parent: str


def read_taxonomy(check: FileCheck) -> list[Category]:
    entries: list[_Entry] = []
    for rows in check.rows():
        naming = Role.NAME if Role.NAME in rows.cells else Role.PATH
        rows.reject(~filled(rows.cells[naming]), naming, "is empty")
        lines = rows.block.lines[rows.good].tolist()
        fields = (
            rows.cells[role].filter(rows.good).to_pylist() if role in rows.cells else [""] * len(lines)
            for role in (Role.CATEGORY_ID, Role.NAME, Role.PATH, Role.PARENT)
        )
        entries += map(_Entry, lines, *fields)
    by_key = {entry.name: entry for entry in entries} | {entry.id: entry for entry in entries if entry.id}
    return [_category(check.table.name, entry, by_key) for entry in entries]


def _category(file: str, entry: _Entry, by_key: dict[str, _Entry]) -> Category:
    path = [name for name in re.split(r"\s*[>|]\s*", entry.path) if name]
    if path and not entry.parent:
        name = entry.name or path[-1]
        return Category(entry.id or None, name, tuple(path[:-1] if path[-1] == name else path))
    ancestors: list[str] = []
    parent: _Entry | None = entry
    while parent and (key := _parent_key(parent, by_key)):
        parent = by_key.get(key)
        ancestors.append(parent.name if parent else key)  # a root may have no row of its own
        if len(ancestors) > MAX_TAXONOMY_DEPTH:
            raise InputError(
                f"{file}, line {entry.line}: the parents of {quoted(entry.name)} never reach a root.",
                "Check that no category is its own ancestor.",
            )
    return Category(entry.id or None, entry.name or entry.path, tuple(reversed(ancestors)))


def _parent_key(entry: _Entry, by_key: dict[str, _Entry]) -> str | None:
    """Of several parents, the first."""
    key = next(iter(split_tags(entry.parent)), None)
    is_root = by_key.get(key or "") is entry or (
        key not in by_key and key in ("0", "-1", "NULL", r"\N", "NA")
    )
    return None if is_root else key
