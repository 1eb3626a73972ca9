"""What training reads from the graph, and what a request knows about one user."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.habits.checkins import NO_CHECKINS, TimedCheckins
from venuerec.app.models.arrays import Floats, Ints, Mask, Sparse, visit_weights, with_values
from venuerec.app.models.sphere import robust_centre
from venuerec.domain.errors import InputError
from venuerec.domain.geography import Place

NOWHERE = (np.nan, np.nan)


class SnapshotVisit(NamedTuple):
    """A user's check-ins at one venue, or with feedback their strength. Times are seconds since 1970."""

    user_id: str
    venue_id: str
    checkins: float = 1
    first_time: float | None = None
    last_time: float | None = None


class SnapshotVenue(NamedTuple):
    id: str
    latitude: float | None = None
    longitude: float | None = None
    category: str | None = None
    travel: bool = False


class SnapshotUser(NamedTuple):
    id: str
    location: Place | None = None
    ip_location: Place | None = None


@dataclass(frozen=True, eq=False)
class History:
    """One user as they are now, which training need not have seen."""

    venues: Ints  # columns, ascending
    counts: Floats
    last_times: Floats  # NaN where unknown
    location: Place | None = None
    user: int | None = None  # their row, if training saw them

    @cached_property
    def weights(self) -> Floats:
        return visit_weights(self.counts)

    def without_self(self, values: Floats) -> Floats:
        """A copy of a value for each user, with this user's own at zero."""
        others = values.copy()
        if self.user is not None:
            others[self.user] = 0
        return others


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What a model's rows and columns stand for. Ids are sorted, so input order leaves no trace."""

    user_ids: tuple[str, ...]
    venue_ids: tuple[str, ...]
    coordinates: Floats  # venues × (latitude, longitude), NaN where unknown
    categories: Ints  # a number for each distinct category, and 0 for none
    travel: Mask

    @classmethod
    def of(
        cls,
        user_ids: Sequence[str],
        venue_ids: Sequence[str],
        coordinates: Floats,
        categories: Sequence[str | None],
        travel: Mask,
    ) -> Self:
        located = np.isfinite(coordinates).all(axis=1, keepdims=True)
        names = sorted(set(filter(None, categories)))
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(names, start=1)}
        numbered = np.array([numbers.get(name, 0) for name in categories], dtype=np.int32)
        return cls(
            tuple(user_ids), tuple(venue_ids), np.where(located, coordinates, np.nan), numbered, travel
        )

    @cached_property
    def user_rows(self) -> dict[str, int]:
        return {user_id: row for row, user_id in enumerate(self.user_ids)}

    @cached_property
    def venue_columns(self) -> dict[str, int]:
        return {venue_id: column for column, venue_id in enumerate(self.venue_ids)}

    def history(
        self,
        visits: Iterable[tuple[str, float, float | None]],
        user_id: str | None = None,
        location: Place | None = None,
        ip_location: Place | None = None,
    ) -> History:
        """From live (venue id, count, last time) rows. Venues newer than the model are left out."""
        columns = self.venue_columns
        known = [(columns[venue], n, time) for venue, n, time in visits if venue in columns and n > 0]
        table = np.array(known, dtype=np.float64).reshape(-1, 3)
        venues, slots = np.unique(table[:, 0].astype(np.int32), return_inverse=True)
        counts, last_times = np.zeros(len(venues)), np.full(len(venues), np.nan)
        np.add.at(counts, slots, table[:, 1])
        np.fmax.at(last_times, slots, table[:, 2])
        return self.history_of(venues, counts, last_times, user_id, location, ip_location)

    def history_of(
        self,
        venues: Ints,
        counts: Floats,
        last_times: Floats,
        user_id: str | None,
        location: Place | None,
        ip_location: Place | None,
    ) -> History:
        """The same from distinct columns, ascending."""
        location = location or robust_centre(self.coordinates[venues], visit_weights(counts)) or ip_location
        row = None if user_id is None else self.user_rows.get(user_id)
        return History(venues, counts, last_times, location, row)


@dataclass(frozen=True, eq=False)
class Snapshot:
    catalogue: Catalogue
    counts: Sparse  # users × venues
    first_times: Floats  # one for each of `counts.data`, NaN where unknown
    last_times: Floats
    located: Mapping[str, SnapshotUser]  # by id, the users who have a location of either kind
    checkins: TimedCheckins = NO_CHECKINS  # read only for the model that learns from them

    @classmethod
    def of(
        cls,
        visits: Iterable[SnapshotVisit],
        venues: Iterable[SnapshotVenue] = (),
        users: Iterable[SnapshotUser] = (),
    ) -> Self:
        """Takes one visit for each pair, in any order. Users with no visits teach nothing and get no row."""
        pairs = [visit for visit in visits if visit.checkins > 0]
        catalogue = _catalogue(pairs, venues)
        rows = np.array([catalogue.user_rows[pair.user_id] for pair in pairs], dtype=np.int32)
        columns = np.array([catalogue.venue_columns[pair.venue_id] for pair in pairs], dtype=np.int32)
        counts, first, last = np.array([pair[2:] for pair in pairs], dtype=np.float64).reshape(-1, 3).T
        return cls.of_arrays(catalogue, rows, columns, counts, first, last, users)

    @classmethod
    def of_arrays(
        cls,
        catalogue: Catalogue,
        rows: Ints,
        columns: Ints,
        counts: Floats,
        first_times: Floats,
        last_times: Floats,
        users: Iterable[SnapshotUser],
    ) -> Self:
        """Each array has one entry for each pair, in any order."""
        if not len(rows):
            raise InputError(
                "There are no check-ins or liked venues to train on.", "Load some with `venuerec load FILE`."
            )
        shape = len(catalogue.user_ids), len(catalogue.venue_ids)
        order = (rows.astype(np.int64) * shape[1] + columns).argsort(kind="stable")
        starts = np.searchsorted(rows[order], np.arange(shape[0] + 1)).astype(np.int32)
        return cls(
            catalogue,
            csr_array((counts[order], columns[order].astype(np.int32), starts), shape=shape),
            np.fmin(first_times, last_times)[order],
            np.fmax(first_times, last_times)[order],
            {user.id: user for user in users},
        )

    @cached_property
    def weights(self) -> Sparse:
        return with_values(self.counts, visit_weights(self.counts.data))

    @cached_property
    def pair_users(self) -> Ints:
        """The row of each of `counts.data`, as `counts.indices` is its column."""
        return np.repeat(np.arange(self.counts.shape[0]), np.diff(self.counts.indptr))

    @cached_property
    def user_locations(self) -> Floats:
        """Users × (latitude, longitude), NaN where unknown."""
        return np.array([self.history(row).location or NOWHERE for row in range(self.counts.shape[0])])

    def history(self, row: int) -> History:
        pairs, id_ = slice(*self.counts.indptr[row : row + 2]), self.catalogue.user_ids[row]
        visits = self.counts.indices[pairs], self.counts.data[pairs], self.last_times[pairs]
        return self.catalogue.history_of(*visits, *self.located.get(id_, SnapshotUser(id_)))


def _catalogue(visits: list[SnapshotVisit], venues: Iterable[SnapshotVenue]) -> Catalogue:
    described = {venue.id: venue for venue in venues}
    venue_ids = sorted(described.keys() | {visit.venue_id for visit in visits})
    listed = [described.get(venue_id, SnapshotVenue(venue_id)) for venue_id in venue_ids]
    return Catalogue.of(
        sorted({visit.user_id for visit in visits}),
        venue_ids,
        np.array([(venue.latitude, venue.longitude) for venue in listed], dtype=np.float64).reshape(-1, 2),
        [venue.category for venue in listed],
        np.array([venue.travel for venue in listed], dtype=np.bool_),
    )
