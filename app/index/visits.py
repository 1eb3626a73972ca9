"""All pairs with check-ins or feedback as arrays, read by user or by venue, and changed without a copy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from venuerec.domain.arrays import Floats, Mask, Positions, patched, spans

LEAST_ROOM = 50_000  # for visits that change between two compactions
ROOM_SHARE = 1 / 16


class VisitColumns(NamedTuple):
    """One entry a pair. Users and venues are positions, and a time that is not known is `NO_TIME`.

    A count is 0 where there is only feedback, whose times then stand for those of check-ins.
    """

    users: Positions = np.zeros(0, np.int32)
    venues: Positions = np.zeros(0, np.int32)
    counts: Floats = np.zeros(0)
    first_times: Positions = np.zeros(0, np.int64)
    last_times: Positions = np.zeros(0, np.int64)
    strengths: Floats = np.zeros(0)  # what strategies read; 0 for a disliked venue
    been: Mask = np.zeros(0, np.bool_)
    disliked: Mask = np.zeros(0, np.bool_)
    has_feedback: Mask = np.zeros(0, np.bool_)

    @classmethod
    def of_checkins(
        cls, users: Positions, venues: Positions, counts: Floats, first: Positions, last: Positions
    ) -> "VisitColumns":
        no = np.zeros(len(users), np.bool_)
        return cls(users, venues, counts, first, last, counts, ~no, no, no)

    @classmethod
    def joined(cls, parts: Sequence["VisitColumns"]) -> "VisitColumns":
        return cls._make(map(np.concatenate, zip(cls(), *parts, strict=True)))

    def at(self, entries: Positions | slice) -> "VisitColumns":
        return VisitColumns._make(column[entries] for column in self)

    def with_feedback(self, feedback: "VisitColumns") -> "VisitColumns":
        """Where a pair is in both, its check-ins give the count and the times, and its feedback the rest."""
        both = self.joined([self, feedback])
        keys = both.users.astype(np.int64) << 32 | both.venues
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        merged = both.at(firsts)
        for name in ("strengths", "been", "disliked", "has_feedback"):
            getattr(merged, name)[places[len(self.users) :]] = getattr(feedback, name)
        return merged

    def approving(self, entries: Positions | slice = slice(None)) -> Mask:
        """Whether the user liked the venue, or went and did not dislike it."""
        return self.been[entries] & ~self.disliked[entries]


@dataclass(frozen=True, eq=False)
class _Compacted:
    """The entries that the last compaction left, sorted by venue when that is first needed."""

    venues: Positions

    @cached_property
    def by_venue(self) -> tuple[Positions, Positions]:
        """The entries, and where each venue's begin among them."""
        # Sorting numbers is many times quicker than `argsort`, so each carries its entry in its lower half.
        keys = self.venues.astype(np.int64) << 32 | np.arange(len(self.venues))
        keys.sort()
        return keys.astype(np.int32), np.concatenate([[0], np.bincount(self.venues).cumsum()])


@dataclass(frozen=True, eq=False)
class VisitTable:
    """A user's visits are one run of entries. A change appends a new run, and leaves the old one to the
    older tables, which share these columns and never look past their own `size`."""

    columns: VisitColumns = field(default_factory=VisitColumns)
    size: int = 0
    starts: Positions = field(default_factory=lambda: np.zeros(0, np.intp))  # by user
    lengths: Positions = field(default_factory=lambda: np.zeros(0, np.intp))
    compacted: _Compacted = field(default_factory=lambda: _Compacted(np.zeros(0, np.int32)))

    def of_user(self, user: int) -> slice:
        start = self.starts.item(user)
        return slice(start, start + self.lengths.item(user))

    def of_users(self, users: Positions) -> Positions:
        """Their entries, user after user."""
        return spans(self.starts[users], self.lengths[users])

    def of_everyone(self) -> Positions:
        return spans(self.starts, self.lengths)

    def at_venues(self, venues: Positions) -> Positions:
        """The entries of these distinct venues, in no set order."""
        entries, bounds = self.compacted.by_venue
        starts, ends = (bounds.take(venue, mode="clip") for venue in (venues, venues + 1))
        older = entries[spans(starts, ends - starts)]
        if (first_newer := len(entries)) == self.size:
            return self.current(older)
        newer = first_newer + np.isin(self.columns.venues[first_newer : self.size], venues).nonzero()[0]
        return self.current(np.concatenate([older, newer]))

    def current(self, entries: Positions) -> Positions:
        """Those of these entries that no change has replaced."""
        users = self.columns.users[entries]
        offsets = entries - self.starts[users]
        return entries[(offsets >= 0) & (offsets < self.lengths[users])]

    def replacing(self, users: Positions, visits: VisitColumns, everyone: int) -> "VisitTable":
        """With these visits, in runs by user, in place of all that `users` had. Only for the newest table."""
        table = VisitTable(
            self.columns,
            self.size,
            patched(self.starts, everyone, users, 0),
            patched(self.lengths, everyone, users, 0),
            self.compacted,
        )
        compacting = self.size + len(visits.users) > len(self.columns.users)
        if compacting:
            table = table._compact(len(visits.users))
        start, end = table.size, table.size + len(visits.users)
        for column, values in zip(table.columns, visits, strict=True):
            column[start:end] = values
        runs = np.flatnonzero(np.diff(visits.users, prepend=-1))
        table.starts[visits.users[runs]] = start + runs
        table.lengths[visits.users[runs]] = np.diff(runs, append=end - start)
        compacted = _Compacted(table.columns.venues[:end]) if compacting else self.compacted
        return VisitTable(table.columns, end, table.starts, table.lengths, compacted)

    def _compact(self, coming: int) -> "VisitTable":
        kept = self.of_everyone()
        needed = len(kept) + coming
        capacity = needed + max(LEAST_ROOM, int(needed * ROOM_SHARE))
        columns = VisitColumns._make(np.empty(capacity, column.dtype) for column in self.columns)
        for column, old in zip(columns, self.columns, strict=True):
            column[: len(kept)] = old[kept]
        return VisitTable(columns, len(kept), self.lengths.cumsum() - self.lengths, self.lengths)
