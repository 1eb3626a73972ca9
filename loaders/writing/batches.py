"""Rows grouped into pairs, and pairs into batches of whole users."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from venuerec.cypher.locks import STRIPES, stripe_of
from venuerec.domain.counting import PairHistory, PairUpdate, Source
from venuerec.domain.tombstones import Tombstone
from venuerec.domain.values import NO_TIME
from venuerec.loaders.tables import Activity

Integers = NDArray[np.int64]
Update = TypeVar("Update")

LANES = 4  # they share no lock, so they can be written side by side
BATCH_PAIRS = 3000  # larger transactions cost Neo4j more for each pair
# An interrupted `--add` knows its batches again by numbers that follow from this, LANES and
# CHECKINS_PER_PAIR, so the three are part of the stored format.
ADDED_BATCH_PAIRS = 6000
CHECKINS_PER_PAIR = 10  # so many check-ins take as long to write as one more pair


def lane_of(user: str) -> int:
    return stripe_of(user) * LANES // STRIPES


@dataclass(frozen=True)
class PairBatch:
    """One entry a pair, a user's pairs together. Users and venues are positions in their `PairRows`."""

    users: Integers
    venues: Integers
    updates: list[PairUpdate]  # the distinct ones
    update_of: Integers


class RowsByPair:
    """The rows of one or more tables, sorted by lock, user and venue. A pair's stay in their order."""

    def __init__(self, tables: Sequence[pd.DataFrame]) -> None:
        self.user_ids, users = _numbered([table["user_id"] for table in tables], by_stripe=True)
        self.venue_ids, venues = _numbered([table["venue_id"] for table in tables], by_stripe=False)
        self._times = _joined([table["time"].to_numpy() for table in tables])
        keys = users * len(self.venue_ids) + venues
        self._order = np.argsort(keys, kind="stable")
        keys = keys[self._order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        self._users, self._venues = np.divmod(keys[starts], max(len(self.venue_ids), 1))
        self._row_starts = np.append(starts, len(keys))

    def __len__(self) -> int:
        return len(self._users)

    @property
    def rows(self) -> int:
        return len(self._order)

    def lanes(self, batch_pairs: int) -> list[list[slice]]:
        """For each lane, the pairs of each of its batches."""
        firsts = np.flatnonzero(np.diff(self._users, prepend=-1))
        work = firsts + (self._row_starts[firsts] - firsts) // CHECKINS_PER_PAIR
        lane = np.fromiter(map(lane_of, self.user_ids), np.int64)
        work -= work[np.searchsorted(lane, lane)]
        cuts = np.flatnonzero(np.diff(work // batch_pairs * LANES + lane, prepend=-1))
        lanes: list[list[slice]] = [[] for _ in range(LANES)]
        for cut, (start, end) in zip(cuts, pairwise([*firsts[cuts].tolist(), len(self)]), strict=True):
            lanes[lane[cut]].append(slice(start, end))
        return lanes

    def pairs_only_of(self, users: Collection[str]) -> Iterator[tuple[str, str, slice]]:
        """The pairs of those venues that have no rows of any other user."""
        if not users:
            return
        theirs = np.fromiter((user in users for user in self.user_ids), bool)[self._users]
        others = np.bincount(self._venues[~theirs], minlength=len(self.venue_ids))
        for pair in np.flatnonzero(others[self._venues] == 0).tolist():
            yield self.user_ids[self._users[pair]], self.venue_ids[self._venues[pair]], slice(pair, pair + 1)

    def _nested(
        self, users: Integers, venues: Integers, updates: list[Update]
    ) -> dict[str, dict[str, Update]]:
        """By user, then by venue."""
        ids = self.venue_ids[venues].tolist()
        firsts = np.flatnonzero(np.diff(users, prepend=-1))
        spans = pairwise([*firsts.tolist(), len(ids)])
        return {
            user: dict(zip(ids[start:end], updates[start:end], strict=True))
            for user, (start, end) in zip(self.user_ids[users[firsts]], spans, strict=True)
        }


class PairRows(RowsByPair):
    """Check-ins and totals. Where several files state a pair's total, the last one holds."""

    def __init__(self, activities: Sequence[Activity]) -> None:
        tables = [activity.rows for activity in activities]
        super().__init__(tables)
        self._totals = _joined([table["total"].to_numpy() for table in tables])
        self._file_ends = np.cumsum([len(table) for table in tables])
        self._ids = texts_of(tables, "checkin_id")
        # A venue whose only rows are totals of 0 has had no visit.
        pairs = np.logical_or.reduceat((self._totals != 0)[self._order], self._row_starts[:-1])
        visited = np.bincount(self._venues[pairs], minlength=len(self.venue_ids)) > 0
        self.visited_venue_ids: list[str] = self.venue_ids[visited].tolist()

    def survives(self, stone: Tombstone, venue: str, pair: slice, source: Source) -> bool:
        return bool(stone.survivors(venue, self.batch(pair).updates[0], source, PairHistory()).rows)

    @cached_property
    def digest(self) -> str:
        """The same for the same totals, however the file was ordered, packed or encoded."""
        digest = sha256(repr((self.user_ids.tolist(), self.venue_ids.tolist())).encode())
        order, starts = self._order, self._row_starts[:-1]
        totals = np.add.reduceat(self._totals[order], starts).round(9)
        for column in (self._users, self._venues, totals, np.maximum.reduceat(self._times[order], starts)):
            digest.update(column.tobytes())
        return digest.hexdigest()

    def first_shared_with(self, other: "PairRows") -> tuple[str, str] | None:
        users = pd.Index(other.user_ids).get_indexer(pd.Index(self.user_ids))[self._users]
        venues = pd.Index(other.venue_ids).get_indexer(pd.Index(self.venue_ids))[self._venues]
        width = len(other.venue_ids)
        shared = (venues >= 0) & np.isin(users * width + venues, other._users * width + other._venues)
        first = int(shared.argmax())
        return (
            (self.user_ids[self._users[first]], self.venue_ids[self._venues[first]])
            if shared[first]
            else None
        )

    def batch(self, pairs: slice) -> PairBatch:
        bounds = self._row_starts[pairs.start : pairs.stop + 1]
        rows = self._order[bounds[0] : bounds[-1]]
        return PairBatch(self._users[pairs], self._venues[pairs], *self._updates(rows, bounds - bounds[0]))

    def by_user(self, batch: PairBatch) -> dict[str, dict[str, PairUpdate]]:
        updates = [batch.updates[position] for position in batch.update_of.tolist()]
        return self._nested(batch.users, batch.venues, updates)

    def batches(self, batch_pairs: int) -> Iterator[PairBatch]:
        return (self.batch(pairs) for lane in self.lanes(batch_pairs) for pairs in lane)

    def _updates(self, rows: Integers, bounds: Integers) -> tuple[list[PairUpdate], Integers]:
        starts, times = bounds[:-1], self._times[rows]
        is_checkin = np.isnan(self._totals[rows])
        total_rows = np.add.reduceat(~is_checkin, starts, dtype=np.int64)
        file = np.where(is_checkin, -1, np.searchsorted(self._file_ends, rows, side="right"))
        holds = ~is_checkin & (file == np.repeat(np.maximum.reduceat(file, starts), np.diff(bounds)))
        totals = np.add.reduceat(np.where(holds, self._totals[rows], 0), starts)
        totals = np.where(total_rows > 1, totals.round(9), totals)  # the same sum in any order
        if (times == NO_TIME).all() and not is_checkin.any():
            kinds, update_of = np.unique(totals + 1j * total_rows, return_inverse=True)
            return [
                PairUpdate(total=kind.real, total_rows=int(kind.imag)) for kind in kinds.tolist()
            ], update_of

        checkins_before = np.concatenate([[0], np.cumsum(is_checkin)])
        spans = checkins_before[bounds]
        covered = np.maximum.reduceat(np.where(holds, checkins_before[:-1], 0), starts) - spans[:-1]
        total_times = np.maximum.reduceat(np.where(holds, times, NO_TIME), starts)
        checkin_times = tuple(times[is_checkin].tolist())
        ids = () if self._ids is None else tuple(self._ids.take(rows[is_checkin]).to_pylist())
        stated = zip(
            totals.tolist(), total_times.tolist(), total_rows.tolist(), covered.tolist(), strict=True
        )
        updates = [
            PairUpdate(checkin_times[start:end], ids[start:end], (), *(total if total[2] else ()))
            for (start, end), total in zip(pairwise(spans.tolist()), stated, strict=True)
        ]
        return updates, np.arange(len(updates))


def _numbered(columns: list["pd.Series[str]"], *, by_stripe: bool) -> tuple[NDArray[np.object_], Integers]:
    """The distinct ids in an order that does not depend on that of the rows, and each row's place in it."""
    labels = [np.asarray(column.cat.categories, dtype=object) for column in columns]
    codes = [column.cat.codes.to_numpy() for column in columns]
    used = (
        names[np.bincount(rows, minlength=len(names)) > 0] for names, rows in zip(labels, codes, strict=True)
    )
    ids = sorted(set().union(*used))
    if by_stripe:
        ids.sort(key=stripe_of)
    index = pd.Index(ids, dtype=object)
    places = [
        index.get_indexer(pd.Index(names, dtype=object))[rows]
        for names, rows in zip(labels, codes, strict=True)
    ]
    return index.to_numpy(), _joined(places)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def texts_of(tables: list[pd.DataFrame], name: str) -> "pa.Array | None":
    """A column that tables and rows may lack, with "" for what is missing."""
    if not any(name in table for table in tables):
        return None
    columns = [table.get(name, pd.Series(index=table.index, dtype="str")) for table in tables]
    ids = pa.Table.from_pandas(pd.concat(columns).to_frame("id"), preserve_index=False)["id"]
    return pc.fill_null(ids.combine_chunks(), "")  # taking rows from chunks would copy them all each time
