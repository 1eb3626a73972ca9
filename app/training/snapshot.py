"""The graph as the arrays that models are fitted to."""

from collections.abc import Callable

from venuerec.app.models.snapshot import Snapshot, User, Venue, Visit
from venuerec.cypher.graph import Graph
from venuerec.cypher.snapshot import stream_users, stream_venues
from venuerec.domain.values import to_seconds


def take_snapshot(graph: Graph, advance: Callable[[float], None]) -> Snapshot:
    """`advance` is told of each user read."""
    users, visits = [], []
    for user in stream_users(graph):
        users.append(User(user.id, ip_location=user.home) if user.located_by_ip else User(user.id, user.home))
        visits += [
            Visit(user.id, venue, count, to_seconds(first), to_seconds(last))
            for venue, count, first, last in user.visits
        ]
        advance(1)
    return Snapshot.of(visits, map(Venue._make, stream_venues(graph)), users)
