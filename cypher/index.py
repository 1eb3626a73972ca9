"""Users and venues as an index reads them: by id, from the leader, and with no lock."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from venuerec.cypher.graph import Graph
from venuerec.cypher.scan import pages
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX
from venuerec.domain.dormancy import Lifetimes
from venuerec.domain.records import title_of
from venuerec.domain.values import NO_TIME, Attribute


class GraphSize(NamedTuple):
    users: int
    venues: int
    visits: int


class FeedbackLists(NamedTuple):
    """Of one user's pairs with feedback, side by side."""

    venues: list[str]
    first_times: list[int]
    last_times: list[int]
    strengths: list[float]
    been: list[bool]
    disliked: list[bool]


class UserRow(NamedTuple):
    id: str
    version: int
    home: list[float] | None
    located_by_ip: bool | None
    dismissed: list[str] | None
    # These four run side by side.
    venues: list[str]
    counts: list[float]
    first_times: list[int]
    last_times: list[int]
    feedback: FeedbackLists


class VenueRow(NamedTuple):
    venue_id: str = ""
    name: str | None = None
    category: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    categories: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # the keys of its categories and of all their parents
    travel: bool = False
    everyday: bool = False
    everyday_kinds: tuple[str, ...] = ()  # naming one of these lifts `everyday`
    residence: bool = False
    hidden: bool = False
    closed: bool = False
    withheld: int = 0
    loading: bool = False  # the load that made it has not ended
    attributes: tuple[tuple[str, Attribute], ...] = ()
    hours: str | None = None

    @property
    def title(self) -> str:
        return title_of(self.name, self.category, self.venue_id)


def read_size(graph: Graph) -> GraphSize:
    """At no cost."""
    return GraphSize._make(graph.run_on_leader("index/size")[0])


def venue_ids(graph: Graph) -> Iterator[str]:
    return (venue for page in pages(graph, "scan/venue_ids") for (venue,) in page)


def read_user_rows(graph: Graph, ids: Sequence[str]) -> list[UserRow]:
    """Of those who exist."""
    rows = graph.run_on_leader("index/users", batch={"ids": ids, "no_time": NO_TIME})
    return [UserRow._make([*row, FeedbackLists._make(feedback)]) for *row, feedback in rows[0]["users"]]


def read_venue_rows(graph: Graph, ids: Sequence[str]) -> list[VenueRow]:
    """Of those that exist. One that is deleted as it is read has no id left."""
    found = graph.run_on_leader("index/venues", batch={"ids": ids})[0]["venues"]
    return [_venue_row(stored) for stored in found if "id" in stored]


def read_some_counts(graph: Graph, venues: Sequence[str], most: int) -> list[list[float]]:
    """For each venue, the counts of up to `most` of its visitors."""
    return list(graph.run_on_leader("index/some_counts", batch={"ids": venues}, most=most)[0]["counts"])


def users_with_checkins(graph: Graph) -> list[str]:
    return list(graph.run_on_leader("index/users_with_checkins")[0]["ids"])


def read_lifetimes(graph: Graph, venues: Sequence[str], silent_since: int) -> Lifetimes:
    """A venue with a check-in after `silent_since` is given none."""
    batch = {"ids": venues, "silent_since": silent_since, "no_time": NO_TIME}
    found = graph.run_on_leader("index/lifetimes", batch=batch)[0]["lifetimes"]
    return Lifetimes._make(np.array(found, np.int64).reshape(-1, 3).T)


def _venue_row(stored: dict[str, Any]) -> VenueRow:
    get, (latitude, longitude) = stored.get, stored["location"]
    attributes = (
        (intern(key.removeprefix(ATTRIBUTE_PREFIX)), value)
        for key, value in stored.items()
        if key.startswith(ATTRIBUTE_PREFIX)
    )
    return VenueRow(
        stored["id"],
        get("name"),
        _shared(get("category")),
        latitude,
        longitude,
        _shared(tuple(get("categories", ()))),
        _shared(tuple(get("kinds", ()))),
        get("travel", False),
        get("everyday", False),
        _shared(tuple(get("everyday_kinds", ()))),
        get("residence", False),
        get("hidden", False),
        get("closed", False),
        get("withheld", 0),
        get("loading", False),
        tuple(sorted(attributes)),
        _shared(get("hours")),
    )


@lru_cache(10_000)
def _shared(value: Any) -> Any:
    """One copy of the categories that many venues have."""
    return value
