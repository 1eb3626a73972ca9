"""The whole graph as a stream, for work done outside it, and what such a copy is later checked against."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from venuerec.cypher.areas import Place
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import only_row
from venuerec.domain.values import NO_TIME


class UserRow(NamedTuple):
    id: str
    home: Place | None
    located_by_ip: bool
    # Venue id, count, and the first and last time in microseconds since 1970, where known.
    visits: list[tuple[str, float, int | None, int | None]]


class VenueRow(NamedTuple):
    id: str
    latitude: float | None
    longitude: float | None
    category: str | None
    travel: bool


class Erasures(NamedTuple):
    """Differs after any erasure, of a user or of a check-in."""

    latest_user: int  # when, or 0
    checkins: int


def stream_users(graph: Graph) -> Iterator[UserRow]:
    """In no set order. Writes go on meanwhile, so read venues after users to be sure of having them all."""
    for user, (latitude, longitude), by_ip, visits in graph.stream("snapshot/users", no_time=NO_TIME):
        yield UserRow(user, None if latitude is None else (latitude, longitude), by_ip, visits)


def stream_venues(graph: Graph) -> Iterator[VenueRow]:
    """Private and hidden venues too. Anything to be shown must still pass `eligibility`."""
    return map(VenueRow._make, graph.stream("snapshot/venues"))


def read_identity(graph: Graph) -> str:
    """Tells this database from any other, under whatever address it is reached."""
    return str(only_row(graph.read("snapshot/identity"))["identity"])


def read_erasures(graph: Graph) -> Erasures:
    return Erasures._make(graph.run_on_leader("snapshot/erasures")[0])


def erased_since(graph: Graph, erasures: Erasures) -> list[str]:
    """The fingerprints of the users erased since, including any who have come back."""
    return list(graph.read("snapshot/erased_since", since=erasures.latest_user)[0]["fingerprints"])


def count_in_common(graph: Graph, others: Sequence[str], venues: Sequence[str]) -> dict[str, int]:
    """How many of the venues each user has visited. Users who do not exist are left out."""
    rows = graph.read("users/in_common", ask={"others": others, "venues": venues})
    return {row["id"]: row["common"] for row in rows}
