"""Everything that one load reads, checked before anything is written."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from venuerec.cypher.venue_properties import merged
from venuerec.domain.errors import InputError
from venuerec.domain.records import Category, UserFacts, VenueFacts
from venuerec.loaders.reading.activity import read_activity
from venuerec.loaders.reading.checking import FileCheck
from venuerec.loaders.reading.columns import GIVEN_USER, UnusableFileError, find_columns
from venuerec.loaders.reading.header import find_header
from venuerec.loaders.reading.options import DEFAULTS, ReadOptions
from venuerec.loaders.reading.rejects import Rejects
from venuerec.loaders.reading.roles import FileKind, Role
from venuerec.loaders.reading.sources import File, Source, files_in
from venuerec.loaders.reading.table import open_table
from venuerec.loaders.reading.taxonomy import read_taxonomy
from venuerec.loaders.reading.users import better_located, read_users
from venuerec.loaders.reading.venues import read_catalogue
from venuerec.loaders.tables import Activity, Dataset, FeedbackTable

Facts = TypeVar("Facts", VenueFacts, UserFacts)


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    notes: list[str]  # how each file was read, ready to print
    rejects: Rejects  # empty unless bad rows were to be skipped


def read_dataset(
    files: Sequence[Source],
    *,
    venues: Sequence[Source] = (),
    users: Sequence[Source] = (),
    categories: Sequence[Source] = (),
    options: ReadOptions = DEFAULTS,
) -> Reading:
    """`files` hold check-ins, or whatever else they plainly hold. "-" is standard input."""
    reader = _Reader(options)
    for kind, sources in {
        None: files,
        FileKind.VENUES: venues,
        FileKind.USERS: users,
        FileKind.TAXONOMY: categories,
    }.items():
        for source in sources:
            with closing(files_in(source)) as unpacked:
                for file in unpacked:
                    reader.read(file, kind)
    return reader.finish()


class _Reader:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._unmatched_columns = dict(options.columns)
        self._user_needed = self._may_rate = False
        self._notes: list[str] = []
        self._rejects = Rejects()
        self._tables: list[Activity | FeedbackTable] = []
        self._visited: list[VenueFacts] = []
        self._catalogued: list[VenueFacts] = []
        self._users: list[UserFacts] = []
        self._taxonomy: list[Category] = []

    def read(self, file: File, kind: FileKind | None) -> None:
        options = self._options if kind is None else replace(self._options, layout=None, header=None)
        table = open_table(file, options, partial(find_header, file.name, options))
        try:
            columns = find_columns(table, kind, options)
        except UnusableFileError as error:
            if "zip" not in file.packing:
                raise
            self._notes.append(f"Passed over: {error.cause}")
            return
        self._user_needed |= GIVEN_USER in columns.table.header
        self._may_rate |= bool(columns.roles.keys() & {Role.RATING, Role.VALUE})
        for role in columns.chosen:
            self._unmatched_columns.pop(role, None)
        check = FileCheck(columns, options, self._rejects)
        holds = self._collect(check)
        layout = columns.publisher.name
        shape = [f"{layout} layout"] if layout else [] if table.has_header else ["no header"]
        details = [
            *columns.describe(),
            *check.notes,
            *(f"skipped, {reason}: {count:,}" for reason, count in check.skipped.items()),
        ]
        self._notes.append(f"{table.name}: {holds}; {', '.join([table.description, *shape])}")
        self._notes += [f"  {detail}" for detail in details]

    def _collect(self, check: FileCheck) -> str:
        """Returns what the file held."""
        match check.columns.kind:
            case FileKind.ACTIVITY:
                tables, venues = read_activity(check)
                self._tables += tables
                self._visited += venues
                return " and ".join(
                    "check-ins" if isinstance(one, Activity) else "feedback" for one in tables
                )
            case FileKind.VENUES:
                self._catalogued += read_catalogue(check)
            case FileKind.USERS:
                self._users += read_users(check)
            case FileKind.TAXONOMY:
                self._taxonomy += read_taxonomy(check)
        return check.columns.kind

    def finish(self) -> Reading:
        for role, heading in self._unmatched_columns.items():
            raise InputError(
                f"--columns {role}={heading} fits none of the files.", "Check the role and the column."
            )
        if self._options.user and not self._user_needed:
            raise InputError(
                "--user fits none of the files: it is for check-ins with no user column.", "Leave it out."
            )
        activities = [table for table in self._tables if isinstance(table, Activity)]
        feedback = [table for table in self._tables if isinstance(table, FeedbackTable)]
        if self._options.rating_scale and activities and not self._may_rate:
            raise InputError(
                "--rating-scale fits none of the files, as none has a rating column.",
                "Name it, as in --columns rating=3.",
            )
        if self._notes and not (self._tables or self._catalogued or self._users or self._taxonomy):
            raise InputError(" ".join(["There is nothing to load.", *self._notes]), "Check the files.")
        venues = _one_by_id(self._visited + self._catalogued, merged)
        users = _one_by_id(self._users, better_located)
        taxonomy = list(dict.fromkeys(self._taxonomy))
        dataset = Dataset(activities, venues, users, taxonomy, self._visited, self._catalogued, feedback)
        return Reading(dataset, self._notes, self._rejects)


def _one_by_id(facts: Iterable[Facts], combine: Callable[[Facts, Facts], Facts]) -> list[Facts]:
    by_id: dict[str, Facts] = {}
    for newer in facts:
        by_id[newer.id] = combine(by_id[newer.id], newer) if newer.id in by_id else newer
    return [by_id[key] for key in sorted(by_id)]
