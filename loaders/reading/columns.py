"""What a table is about, and which column plays which part in it."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.errors import InputError
from venuerec.loaders.reading.coordinates import holds_points
from venuerec.loaders.reading.headerless import LAYOUTS, recognise_layout
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.roles import (
    HEADINGS,
    REQUIRED,
    USER_ID,
    VENUE_ATTRIBUTE,
    WEAK_COUNT,
    Kind,
    Role,
    plain,
)
from venuerec.loaders.reading.stream import TableStream, filled, matching

NO_COLUMN = "none"


@dataclass(frozen=True)
class Columns:
    kind: Kind
    roles: dict[Role, int]
    attributes: list[int]
    layout: str | None
    chosen: set[Role]  # the roles that `--columns` settled

    def describe(self, header: list[str]) -> list[str]:
        ignored = sorted(set(range(len(header))) - {*self.roles.values(), *self.attributes})
        in_order = sorted(self.roles.items(), key=lambda item: item[1])
        parts = {
            "columns": [f"{role}={header[index]}" for role, index in in_order],
            "ignored columns": [header[index] for index in ignored],
        }
        return [f"{label}: {', '.join(items)}" for label, items in parts.items() if items]


def find_columns(table: TableStream, kind: Kind | None, options: ReadOptions) -> Columns:
    """With no kind given, the file holds check-ins unless it is plainly something else."""
    chosen = _chosen_columns(table, options, by_position=kind is None or not table.has_header)
    kind = kind or _kind_of(table, chosen)
    chosen = {role: index for role, index in chosen.items() if role in HEADINGS[kind]}
    layout = None
    if table.has_header and not (kind is Kind.ACTIVITY and options.layout):
        roles = _by_heading(table, kind, chosen)
    else:
        if kind is Kind.ACTIVITY and (options.layout or not {Role.USER, Role.VENUE} <= chosen.keys()):
            layout = options.layout or recognise_layout(table.sample, len(table.header))
        places = enumerate(LAYOUTS[layout][: len(table.header)] if layout else [])
        roles = {role: i for i, role in places if role and role not in chosen and i not in chosen.values()}
    roles |= {role: index for role, index in chosen.items() if index is not None}
    _check_complete(table, kind, roles)
    others = [index for index in range(len(table.header)) if index not in roles.values()]
    attributes = [index for index in others if _is_attribute(table, kind, roles, index)]
    return Columns(kind, roles, attributes, layout, set(chosen))


def _chosen_columns(table: TableStream, options: ReadOptions, *, by_position: bool) -> dict[Role, int | None]:
    """As much of `--columns` as fits this file; the rest may be meant for another."""
    chosen: dict[Role, int | None] = {}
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


def _candidates(table: TableStream, kind: Kind, role: Role, taken: set[int | None]) -> list[int]:
    headings = {index: plain(heading) for index, heading in enumerate(table.header) if index not in taken}
    for pattern in HEADINGS[kind][role]:
        if found := [index for index, heading in headings.items() if re.fullmatch(pattern, heading)]:
            return found
    return []


def _by_heading(table: TableStream, kind: Kind, chosen: dict[Role, int | None]) -> dict[Role, int]:
    roles = {role: index for role, index in chosen.items() if index is not None}
    for role in HEADINGS[kind]:
        if role in chosen:
            continue
        found = _candidates(table, kind, role, set(roles.values()))
        found = [index for index in found if _suits(table, role, index, roles)]
        if len(found) > 1:
            headings = [table.header[index] for index in found]
            raise InputError(
                f"{table.name}: {' and '.join(map(repr, headings))} could each be the {role} column.",
                f'Choose with --columns "{role}={headings[0]}".',
            )
        if found:
            roles[role] = found[0]
    return roles


def _suits(table: TableStream, role: Role, index: int, roles: dict[Role, int]) -> bool:
    """Some headings mean one thing or another, depending on the rest of the file."""
    heading = plain(table.header[index])
    match role:
        case Role.POINT:
            return Role.LATITUDE not in roles and holds_points(table.first_cells[index])
        case Role.COUNT if WEAK_COUNT.fullmatch(heading):
            return not {Role.TIME, Role.DATE, Role.CHECKIN_ID} & roles.keys()
        case Role.DATE if Role.TIME in roles:  # needed only beside a time of day
            times = table.first_cells[roles[Role.TIME]]
            return bool(matching(times, r"\d\d?:\d\d.*|\d{1,6}").sum() * 2 >= filled(times).sum())
        case Role.DATE if heading == "day":  # not the day of the week
            return bool(matching(table.first_cells[index], r".*\d{4}.*").any())
        case Role.NAME if heading == "name":
            return not _is_about_user(table, index, roles)
    return True


def _is_about_user(table: TableStream, index: int, roles: dict[Role, int]) -> bool:
    """A column such as "name" or "city" that goes with the user must not be shown as the venue's."""
    if not {Role.USER, Role.VENUE} <= roles.keys():
        return False

    def disagreements(role: Role) -> int:
        ids = table.first_cells[roles[role]]
        pairs = pa.table({"id": ids, "value": table.first_cells[index]}).filter(pc.field("value") != "")
        return len(pairs.group_by(["id", "value"]).aggregate([])) - len(pairs["id"].unique())

    return disagreements(Role.USER) < disagreements(Role.VENUE)


def _is_attribute(table: TableStream, kind: Kind, roles: dict[Role, int], index: int) -> bool:
    heading = table.header[index]
    if not table.has_header or heading == f"column {index + 1}":
        return False
    if kind is Kind.ACTIVITY:
        return bool(VENUE_ATTRIBUTE.fullmatch(plain(heading))) and not _is_about_user(table, index, roles)
    # As a venue's attribute, a user's id would be shown to others and outlive an erasure.
    return kind is Kind.VENUES and not USER_ID.fullmatch(plain(heading))


def _kind_of(table: TableStream, chosen: dict[Role, int | None]) -> Kind:
    def find(kind: Kind, *roles: Role) -> list[int]:
        given = [index for role in roles if (index := chosen.get(role)) is not None]
        return given or [index for role in roles for index in _candidates(table, kind, role, set())]

    def lists(kind: Kind, key: Role, *facts: Role) -> bool:
        """Check-ins whose user or venue column went unrecognised must not pass for a list."""
        if not (keys := find(kind, key)) or not find(kind, *facts):
            return False
        ids = table.first_cells[keys[0]]
        return len(ids.unique()) >= 0.95 * len(ids)

    user, venue = find(Kind.ACTIVITY, Role.USER), find(Kind.ACTIVITY, Role.VENUE)
    if not table.has_header or (user and venue) or find(Kind.ACTIVITY, Role.TIME, Role.DATE):
        return Kind.ACTIVITY
    if user:
        is_users = lists(Kind.USERS, Role.USER, Role.LATITUDE, Role.POINT, Role.IP)
        return Kind.USERS if is_users else Kind.ACTIVITY
    if not venue and not find(Kind.VENUES, Role.LATITUDE) and find(Kind.TAXONOMY, Role.PARENT, Role.PATH):
        return Kind.TAXONOMY
    facts = Role.NAME, Role.CATEGORY, Role.CATEGORY_ID, Role.LATITUDE, Role.POINT
    return Kind.VENUES if lists(Kind.VENUES, Role.VENUE, *facts) else Kind.ACTIVITY


def _check_complete(table: TableStream, kind: Kind, roles: dict[Role, int]) -> None:
    absent = [role for role in REQUIRED[kind] if role not in roles]
    if (Role.LATITUDE in roles) != (Role.LONGITUDE in roles):
        absent.append(Role.LONGITUDE if Role.LATITUDE in roles else Role.LATITUDE)
    if kind is Kind.TAXONOMY and Role.PATH not in roles:
        absent += [role for role in (Role.NAME, Role.PARENT) if role not in roles]
    if absent and table.has_header:
        raise InputError(
            f"{table.name} has no {' or '.join(absent)} column among {', '.join(table.header)[:300]}.",
            f"Name it with --columns {','.join(f'{role}=HEADING' for role in absent)}."
            + " A catalogue goes after --venues." * (kind is Kind.ACTIVITY and absent == [Role.USER]),
        )
    if absent:
        example = ",".join(f"{role}={position}" for position, role in enumerate(absent, 1))
        raise InputError(
            f"{table.name} has no header, and fits no known layout: {', '.join(table.sample[0])[:100]}",
            f"Give positions, as in --columns {example}, "
            "or --layout lightgcn for `user venue venue ...` lines.",
        )
    if kind is Kind.ACTIVITY and roles[Role.USER] == roles[Role.VENUE]:
        raise InputError(
            f"{table.name}: one column cannot be both the user and the venue.", "Check --columns."
        )
