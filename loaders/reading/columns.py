"""What a table is about, and which column plays which part in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.derived import derive, fitting, with_column
from venuerec.loaders.reading.header import distinct_headings
from venuerec.loaders.reading.headings import Chosen, candidates, is_attribute, kind_of, roles_by_heading
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.publishers import LAYOUTS, PUBLISHERS, UNKNOWN, Publisher
from venuerec.loaders.reading.roles import HEADINGS, REQUIRED, FileKind, Role, plain
from venuerec.loaders.reading.stream import TableStream

NO_COLUMN = "none"
GIVEN_USER = "--user"  # the heading of the column that this option adds


class UnusableFileError(InputError):
    """A known kind of file that holds nothing to load."""


@dataclass(frozen=True)
class Columns:
    table: TableStream  # with any derived columns
    headings: list[str]  # as the file writes them
    kind: FileKind
    roles: dict[Role, int]
    attributes: list[int]
    publisher: Publisher
    chosen: set[Role]  # the roles that `--columns` settled

    def describe(self) -> list[str]:
        header = self.table.header
        used = {part for i in (*self.roles.values(), *self.attributes) for part in header[i].split("+")}
        own = header[: len(header) - self.table.derived]
        in_order = sorted(self.roles.items(), key=lambda item: item[1])
        parts = {
            "columns": [f"{role}={header[index]}" for role, index in in_order],
            "ignored columns": [heading for heading in own if not used.issuperset(heading.split("+"))],
        }
        return [f"{label}: {', '.join(items)}" for label, items in parts.items() if items]


def find_columns(table: TableStream, kind: FileKind | None, options: ReadOptions) -> Columns:
    """With no kind given, the file holds check-ins unless it is plainly something else."""
    chosen = _chosen_columns(table, options, by_position=kind is None or not table.has_header)
    by_heading = table.has_header and not (options.layout and kind_of(table, chosen) is FileKind.ACTIVITY)
    if by_heading:
        publisher = _recognise(table, kind, chosen)
    else:
        publisher, chosen = _layout(table, kind, chosen, options)
    if publisher.refusal and not (chosen or options.user):
        raise UnusableFileError(f"{table.name} {publisher.refusal}.", "Check that it is the right file.")
    written = table.header
    table, known = _apply(publisher, table, chosen)
    own = len(table.header) - table.derived
    unused = {*(fitting(publisher.ignored, table.header)), *range(own, len(table.header))}
    kind = kind or publisher.kind or kind_of(table, known)
    known = {role: index for role, index in known.items() if role in HEADINGS[kind]}
    if by_heading:
        roles = roles_by_heading(table, kind, known, unused)
    else:
        places = enumerate(publisher.positions[:own])
        roles = {role: i for i, role in places if role and role not in known and i not in known.values()}
        roles |= {role: index for role, index in known.items() if index is not None}
    if options.user and kind is FileKind.ACTIVITY and Role.USER not in roles:
        roles[Role.USER] = len(table.header)
        table = with_column(table, GIVEN_USER, lambda block: pa.repeat(options.user, len(block)))
    _check_complete(table, kind, roles)
    others = [index for index in range(own) if index not in unused and index not in roles.values()]
    attributes = [index for index in others if is_attribute(table, kind, roles, index)]
    headings = written + table.header[own:]
    return Columns(table, headings, kind, roles, attributes, publisher, chosen.keys() & known.keys())


def _recognise(table: TableStream, kind: FileKind | None, chosen: Chosen) -> Publisher:
    for publisher in PUBLISHERS:
        marks = publisher.marks.split()
        if marks and all(bool(fitting(mark.lstrip("!"), table.header)) != (mark[0] == "!") for mark in marks):
            ignored = set(fitting(publisher.ignored, table.header))
            has_user = Role.USER in chosen or candidates(table, FileKind.ACTIVITY, Role.USER, ignored)
            if publisher.kind in (None, kind or (FileKind.ACTIVITY if has_user else publisher.kind)):
                return publisher
    return UNKNOWN


def _layout(
    table: TableStream, kind: FileKind | None, chosen: Chosen, options: ReadOptions
) -> tuple[Publisher, Chosen]:
    """The layout of a file with no header, and the positions in `--columns` unless they suit another file."""
    if options.layout:
        return LAYOUTS[options.layout], chosen
    if kind is None and Role.VENUE in chosen and (Role.USER in chosen or options.user):
        return UNKNOWN, chosen
    layout = _recognise_layout(table, kind)
    for_another = chosen.get(Role.VENUE) == 0 if kind is None else {Role.USER, Role.VENUE} <= chosen.keys()
    return layout, {} if for_another and layout is not UNKNOWN else chosen


def _recognise_layout(table: TableStream, kind: FileKind | None) -> Publisher:
    """The first layout that half of the rows fit, since some may be bad."""
    width = len(table.header)
    rows = [row for row in table.sample if len(row) == width]

    def fits(shape: Sequence[str]) -> bool:
        if len(shape) > width or any(any(row[len(shape) :]) for row in rows):
            return False
        return len(rows) * 2 >= len(table.sample) and all(
            sum(bool(re.fullmatch(pattern, row[index][:100])) for row in rows) * 2 >= len(rows)
            for index, pattern in enumerate(shape)
        )

    for layout in PUBLISHERS:
        # Only a separator of its own tells a list from check-ins.
        expected = layout.kind is (kind or FileKind.ACTIVITY) or (layout.separator and not kind)
        marked = layout.separator in (None, table.separator) and re.search(layout.file_name, table.name)
        if expected and marked and any(map(fits, layout.shapes)):
            return layout
    return UNKNOWN


def _apply(publisher: Publisher, table: TableStream, chosen: Chosen) -> tuple[TableStream, Chosen]:
    """The table as its publisher means it, and the roles that are settled by that or by `--columns`."""
    if publisher.trim:
        trimmed = [re.sub(publisher.trim, "", heading, flags=re.IGNORECASE) for heading in table.header]
        table = replace(table, header=distinct_headings(trimmed))
    known = dict(chosen)
    for role in (role for role in publisher.roles if role not in chosen):
        table, index = derive(table, publisher.roles[role])
        if index is not None and index not in chosen.values():
            known[role] = index
    return table, known


def _chosen_columns(table: TableStream, options: ReadOptions, *, by_position: bool) -> Chosen:
    """As much of `--columns` as fits this file; the rest may be meant for another."""
    chosen: Chosen = {}
    for role, wanted in options.columns.items():
        alike = [index for index, heading in enumerate(table.header) if plain(heading) == plain(wanted)]
        if table.has_header and wanted in table.header:
            chosen[Role(role)] = table.header.index(wanted)
        elif wanted == NO_COLUMN:
            chosen[Role(role)] = None
        elif wanted.isdecimal() and by_position and 1 <= int(wanted) <= len(table.header):
            chosen[Role(role)] = int(wanted) - 1
        elif table.has_header and len(alike) == 1:
            chosen[Role(role)] = alike[0]
    return chosen


def _check_complete(table: TableStream, kind: FileKind, roles: dict[Role, int]) -> None:
    absent = [role for role in REQUIRED[kind] if role not in roles]
    if (Role.LATITUDE in roles) != (Role.LONGITUDE in roles):
        absent.append(Role.LONGITUDE if Role.LATITUDE in roles else Role.LATITUDE)
    if kind is FileKind.TAXONOMY and Role.PATH not in roles:
        absent += [role for role in (Role.NAME, Role.PARENT) if role not in roles]
    if absent and table.has_header:
        raise InputError(
            f"{table.name} has no {' or '.join(absent)} column among {', '.join(table.header)[:300]}.",
            f"Name it with --columns {','.join(f'{role}=HEADING' for role in absent)}."
            + " One person's own check-ins need --user ID, and a catalogue goes after --venues."
            * (kind is FileKind.ACTIVITY and absent == [Role.USER]),
        )
    if absent:
        example = ",".join(f"{role}={position}" for position, role in enumerate(absent, 1))
        raise InputError(
            f"{table.name} has no header, and fits no known layout: {', '.join(table.sample[0])[:100]}",
            f"Give positions, as in --columns {example}, "
            "or --layout lightgcn for `user venue venue ...` lines.",
        )
    if kind is FileKind.ACTIVITY and roles[Role.USER] == roles[Role.VENUE]:
        raise InputError(
            f"{table.name}: one column cannot be both the user and the venue.", "Check --columns."
        )
