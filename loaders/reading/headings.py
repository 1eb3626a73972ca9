"""What headings, with a look at the cells under them, say of a table and its columns."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from venuerec.domain.errors import InputError
from venuerec.domain.feedback import RATING
from venuerec.loaders.reading.coordinates import holds_points
from venuerec.loaders.reading.numbers import LABELS, not_flags
from venuerec.loaders.reading.publishers import EVENTS, UNKNOWN
from venuerec.loaders.reading.roles import (
    HEADINGS,
    USER_ID,
    VENUE_ATTRIBUTE,
    WEAK_COUNT,
    WEAK_EVENT,
    WEAK_TIMES,
    FileKind,
    Role,
    plain,
)
from venuerec.loaders.reading.stream import TableStream, filled, matching

Chosen = dict[Role, int | None]  # roles that are settled already; None leaves one out


def candidates(table: TableStream, kind: FileKind, role: Role, taken: set[int]) -> list[int]:
    headings = {index: plain(heading) for index, heading in enumerate(table.header) if index not in taken}
    for pattern in HEADINGS[kind][role]:
        if found := [index for index, heading in headings.items() if re.fullmatch(pattern, heading)]:
            return found
    return []


def roles_by_heading(table: TableStream, kind: FileKind, chosen: Chosen, unused: set[int]) -> dict[Role, int]:
    roles = {role: index for role, index in chosen.items() if index is not None}
    for role in HEADINGS[kind]:
        if role in chosen:
            continue
        found = candidates(table, kind, role, {*roles.values(), *unused})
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
        case Role.EVENT if re.fullmatch(WEAK_EVENT, heading):
            kinds = _kinds_in(table.first_cells[index]) - {""}
            return 0 < len(kinds) <= 3 * len(kinds & EVENTS.keys())  # not kinds of place, such as "View"
        case Role.VALUE | Role.SOURCE if heading != "eventvalue":
            return Role.EVENT in roles
        case Role.COUNT if heading == "value" and Role.EVENT in roles:
            return not any(RATING in _kinds_in(cells) for cells in table.scan(roles[Role.EVENT]))
        case Role.COUNT if WEAK_COUNT.fullmatch(heading):
            others = (roles[each] for each in (Role.TIME, Role.DATE, Role.CHECKIN_ID) if each in roles)
            return all(heading != "total" and _is_weak_time(plain(table.header[i])) for i in others)
        case Role.TIME if _is_weak_time(heading):  # a time of day beside a date, or else a whole date
            dated = bool(candidates(table, FileKind.ACTIVITY, Role.DATE, set()))
            cells = table.first_cells[index]
            fits = matching(cells, r"\d\d?:\d\d.*" if dated else r"\d{9}.*|.*\d[-/. ]\w+,?[-/. ]\d\d.*")
            return bool(fits.sum() * 2 > len(cells))
        case Role.LABEL:
            return not not_flags(table.first_cells[index], LABELS).any()
        case Role.CLOSED | Role.EVERYDAY:  # any other text, such as "Mondays", is an attribute
            return not any(not_flags(cells).any() for cells in table.scan(index))
        case Role.HOURS:  # not a number of hours, nor a list in some other form
            cells = table.first_cells[index]
            counted = filled(cells).any() and matching(cells, r"[\d.,]*").all()
            return not (counted or table.declared.get(index) == "list")
        case Role.DATE if Role.TIME in roles:  # needed only beside a time of day
            times = table.first_cells[roles[Role.TIME]]
            return bool(matching(times, r"\d\d?:\d\d.*|\d{1,6}").sum() * 2 >= filled(times).sum())
        case Role.DATE if heading == "day":  # not the day of the week
            return bool(matching(table.first_cells[index], r".*\d{4}.*").any())
        case Role.NAME if heading == "name":
            return not _is_about_user(table, index, roles)
    return True


def _kinds_in(events: pa.Array) -> set[str]:
    return set(map(UNKNOWN.kind_of, events.unique()[:1000].to_pylist()))


def _is_weak_time(heading: str) -> bool:
    return bool(re.fullmatch("|".join(WEAK_TIMES), heading))


def _is_about_user(table: TableStream, index: int, roles: dict[Role, int]) -> bool:
    """A column such as "name" or "city" that goes with the user must not be shown as the venue's."""
    if not {Role.USER, Role.VENUE} <= roles.keys():
        return False

    def disagreements(role: Role) -> int:
        ids = table.first_cells[roles[role]]
        pairs = pa.table({"id": ids, "value": table.first_cells[index]}).filter(pc.field("value") != "")
        return len(pairs.group_by(["id", "value"]).aggregate([])) - len(pairs["id"].unique())

    return disagreements(Role.USER) < disagreements(Role.VENUE)


def is_attribute(table: TableStream, kind: FileKind, roles: dict[Role, int], index: int) -> bool:
    heading = table.header[index]
    if not table.has_header or heading == f"column {index + 1}":
        return False
    if kind is FileKind.ACTIVITY:
        return bool(VENUE_ATTRIBUTE.fullmatch(plain(heading))) and not _is_about_user(table, index, roles)
    # As a venue's attribute, a user's id would be shown to others and outlive an erasure.
    return kind is FileKind.VENUES and not USER_ID.fullmatch(plain(heading))


def kind_of(table: TableStream, chosen: Chosen) -> FileKind:
    def find(kind: FileKind, *roles: Role) -> list[int]:
        given = [index for role in roles if (index := chosen.get(role)) is not None]
        return given or [index for role in roles for index in candidates(table, kind, role, set())]

    def lists(kind: FileKind, key: Role, *facts: Role) -> bool:
        """Check-ins whose user or venue column went unrecognised must not pass for a list."""
        if not (keys := find(kind, key)) or not find(kind, *facts):
            return False
        ids = table.first_cells[keys[0]]
        return len(ids.unique()) >= 0.95 * len(ids)

    user, venue = find(FileKind.ACTIVITY, Role.USER), find(FileKind.ACTIVITY, Role.VENUE)
    times = (plain(table.header[index]) for index in find(FileKind.ACTIVITY, Role.TIME, Role.DATE))
    if not table.has_header or (user and venue) or not all(map(_is_weak_time, times)):
        return FileKind.ACTIVITY
    if user:
        is_users = lists(FileKind.USERS, Role.USER, Role.LATITUDE, Role.POINT, Role.IP)
        return FileKind.USERS if is_users else FileKind.ACTIVITY
    if (
        not venue
        and not find(FileKind.VENUES, Role.LATITUDE)
        and find(FileKind.TAXONOMY, Role.PARENT, Role.PATH)
    ):
        return FileKind.TAXONOMY
    facts = Role.NAME, Role.CATEGORY, Role.CATEGORY_ID, Role.LATITUDE, Role.POINT
    return FileKind.VENUES if lists(FileKind.VENUES, Role.VENUE, *facts) else FileKind.ACTIVITY
