"""The graph as the arrays that models are fitted to."""

from collections.abc import Callable

from venuerec.app.models.snapshot import Snapshot, SnapshotUser, SnapshotVenue, SnapshotVisit
from venuerec.cypher.graph import Graph
from venuerec.cypher.snapshot import stream_users, stream_venues
from venuerec.domain.values import to_seconds


def take_snapshot(graph: Graph, advance: Callable[[float], None]) -> Snapshot:
    """`advance` is told of each user read."""
    users, visits = [], []
    for user in stream_users(graph):
        users.append(
            SnapshotUser(user.id, ip_location=user.home)
            if user.located_by_ip
            else SnapshotUser(user.id, user.home)
        )
        visits += [
            SnapshotVisit(user.id, venue, count, to_seconds(first), to_seconds(last))
            for venue, count, first, last in user.visits
        ]
        advance(1)
    return Snapshot.of(visits, map(SnapshotVenue._make, stream_venues(graph)), users)
