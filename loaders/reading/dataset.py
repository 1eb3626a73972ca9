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
from venuerec.loaders.reading.headerless import find_header
from venuerec.loaders.reading.options import DEFAULTS, ReadOptions
from venuerec.loaders.reading.rejects import Rejects
from venuerec.loaders.reading.roles import Kind
from venuerec.loaders.reading.sources import File, Source, files_in
from venuerec.loaders.reading.table import open_table
from venuerec.loaders.reading.taxonomy import read_taxonomy
from venuerec.loaders.reading.users import better_located, read_users
from venuerec.loaders.reading.venues import read_catalogue
from venuerec.loaders.tables import Activity, Dataset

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
        Kind.VENUES: venues,
        Kind.USERS: users,
        Kind.TAXONOMY: categories,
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
        self._user_needed = False
        self._notes: list[str] = []
        self._rejects = Rejects()
        self._activities: list[Activity] = []
        self._visited: list[VenueFacts] = []
        self._catalogued: list[VenueFacts] = []
        self._users: list[UserFacts] = []
        self._taxonomy: list[Category] = []

    def read(self, file: File, kind: Kind | None) -> None:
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
        for role in columns.chosen:
            self._unmatched_columns.pop(role, None)
        check = FileCheck(columns, options, self._rejects)
        self._collect(check)
        layout = columns.publisher.name
        shape = [f"{layout} layout"] if layout else [] if table.has_header else ["no header"]
        details = [
            *columns.describe(),
            *check.notes,
            *(f"skipped, {reason}: {count:,}" for reason, count in check.skipped.items()),
        ]
        self._notes.append(f"{table.name}: {columns.kind}; {', '.join([table.description, *shape])}")
        self._notes += [f"  {detail}" for detail in details]

    def _collect(self, check: FileCheck) -> None:
        match check.columns.kind:
            case Kind.ACTIVITY:
                activity, venues = read_activity(check)
                self._activities.append(activity)
                self._visited += venues
            case Kind.VENUES:
                self._catalogued += read_catalogue(check)
            case Kind.USERS:
                self._users += read_users(check)
            case Kind.TAXONOMY:
                self._taxonomy += read_taxonomy(check)

    def finish(self) -> Reading:
        for role, heading in self._unmatched_columns.items():
            raise InputError(
                f"--columns {role}={heading} fits none of the files.", "Check the role and the column."
            )
        if self._options.user and not self._user_needed:
            raise InputError(
                "--user fits none of the files: it is for check-ins with no user column.", "Leave it out."
            )
        if self._notes and not (self._activities or self._catalogued or self._users or self._taxonomy):
            raise InputError(" ".join(["There is nothing to load.", *self._notes]), "Check the files.")
        venues = _one_by_id(self._visited + self._catalogued, merged)
        users = _one_by_id(self._users, better_located)
        taxonomy = list(dict.fromkeys(self._taxonomy))
        dataset = Dataset(self._activities, venues, users, taxonomy, self._visited, self._catalogued)
        return Reading(dataset, self._notes, self._rejects)


def _one_by_id(facts: Iterable[Facts], combine: Callable[[Facts, Facts], Facts]) -> list[Facts]:
    by_id: dict[str, Facts] = {}
    for newer in facts:
        by_id[newer.id] = combine(by_id[newer.id], newer) if newer.id in by_id else newer
    return [by_id[key] for key in sorted(by_id)]
