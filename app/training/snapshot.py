"""The graph as the arrays that models are fitted to."""

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.models.snapshot import Catalogue, Snapshot, SnapshotUser
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.values import NO_TIME


def take_snapshot(index: Index) -> Snapshot:
    """Users with no strength at any venue teach nothing, and get no row."""
    entries, pairs = index.visits.of_everyone(), index.visits.columns
    entries = entries[(pairs.strengths[entries] > 0) & index.venues.ids.exists[pairs.venues[entries]]]
    places, rows = np.unique(index.users.order[pairs.users[entries]], return_inverse=True)
    venues = index.venues.ids.in_order
    catalogue = Catalogue.of(
        index.users.at(index.users.in_order[places]),
        index.venues.ids.at(venues),
        index.venues.columns.coordinates[venues],
        [index.venues.rows[venue].category for venue in venues.tolist()],
        index.venues.columns.travel[venues],
    )
    users = (
        SnapshotUser(id_, None, home) if by_ip else SnapshotUser(id_, home)
        for id_, (home, by_ip, _) in index.details.items()
        if home
    )
    first, last = to_seconds(pairs.first_times[entries]), to_seconds(pairs.last_times[entries])
    columns = index.venues.ids.order[pairs.venues[entries]]
    return Snapshot.of_arrays(catalogue, rows, columns, pairs.strengths[entries], first, last, users)


def to_seconds(times: Positions) -> Floats:
    return np.where(times == NO_TIME, np.nan, times / 1e6)
