"""The graph as the arrays that models are fitted to."""

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.models.snapshot import Snapshot, SnapshotUser, SnapshotVenue, SnapshotVisit
from venuerec.domain.values import NO_TIME


def take_snapshot(index: Index) -> Snapshot:
    entries, columns = index.visits.of_everyone(), index.visits.columns
    first, last = (
        np.where(times[entries] == NO_TIME, np.nan, times[entries] / 1e6).tolist()
        for times in (columns.first_times, columns.last_times)
    )
    ids = index.users.at(columns.users[entries]), index.venues.ids.at(columns.venues[entries])
    visits = map(SnapshotVisit, *ids, columns.strengths[entries].tolist(), first, last)
    venues = (
        SnapshotVenue(r.venue_id, r.latitude, r.longitude, r.category, r.travel)
        for r in index.venues.rows
        if r.venue_id
    )
    users = (
        SnapshotUser(id_, None, home) if by_ip else SnapshotUser(id_, home)
        for id_, (home, by_ip, _) in index.details.items()
    )
    return Snapshot.of(visits, venues, users)
