"""Which venues may be listed. Every list passes through here, but for what `cosine` finds `public`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from venuerec.cypher.areas import Box, Circle
from venuerec.cypher.graph import Graph
from venuerec.cypher.venue_properties import ATTRIBUTE_PREFIX
from venuerec.domain.categories import category_key, fold

PRIVATE_CHECKINS = 10  # by a venue's only visitor
EVERYTHING = 2**31 - 1  # as a limit
MOST_VISITED = 500  # how far down the popular venues to look before searching another way
FEW = 1000
LARGEST_INDEXED_KM = 5000  # the point index has failed on circles that cover much of the globe

Objection = Literal["filtered", "visited", "travel", "private", "hidden", "dismissed"]


class Listed(NamedTuple):
    venue_id: str
    name: str | None
    category: str | None
    latitude: float | None
    longitude: float | None
    visitors: int
    checkins: float
    travel: bool
    objection: Objection | None


@dataclass(frozen=True)
class Filters:
    """By default: every venue that is not travel, private or hidden."""

    categories: Sequence[str] = ()  # any of them
    exclude_categories: Sequence[str] = ()
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # every key, any of its values
    circles: Sequence[Circle] = ()  # all of them
    box: Box | None = None
    candidates: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    visited: Sequence[str] = ()
    dismissed: Sequence[str] = ()
    search: str | None = None  # part of the name, or the whole id
    named_only: bool = False
    min_users: int | None = None
    min_checkins: float | None = None
    include_travel: bool = False
    include_private: bool = False  # for evaluation and exports of one's own data; no route sets it

    @property
    def narrow(self) -> bool:
        """Whether most venues may well fail."""
        limits = self.categories, self.attributes, self.circles, self.box, self.search
        return any(limits) or self.candidates is not None

    @property
    def lenient(self) -> bool:
        """Whether it asks no more of a listable venue than to be among the candidates, and in the area."""
        allowed = {"candidates", "circles", "box", "include_travel", "include_private"}
        return not any(value for name, value in vars(self).items() if name not in allowed)

    def area_parameters(self) -> dict[str, Any]:
        boxes = [self.box.parameter()] if self.box else []
        return {"circles": [circle.parameter() for circle in self.circles], "boxes": boxes}


def eligible(graph: Graph, filters: Filters, ids: Sequence[str], limit: int = EVERYTHING) -> list[Listed]:
    """The first `limit` of these venues that pass, in the order given."""
    return _judge(graph, filters, ids=list(ids), limit=limit) if ids and limit > 0 else []


def judge(graph: Graph, filters: Filters, ids: Sequence[str]) -> list[Listed]:
    """All of these venues that exist, each with the objection to it, if any."""
    return _judge(graph, filters, ids=list(ids), keep_refused=True)


def most_visited(graph: Graph, filters: Filters, limit: int = EVERYTHING) -> list[Listed]:
    """The `limit` venues that pass and have the most visitors; ties go by id."""
    if filters.candidates is not None:
        return _by_visitors(eligible(graph, filters, list(dict.fromkeys(filters.candidates))))[:limit]
    if not filters.narrow:
        return _judge(graph, filters, most_visited=EVERYTHING, limit=limit)
    # If many venues pass they are slow to sort, but then enough of them are among the most visited.
    found = _judge(graph, filters, most_visited=MOST_VISITED, limit=limit) if limit < MOST_VISITED else []
    if len(found) == limit:
        return found
    smallest = min(filters.circles, key=lambda circle: circle.km, default=None)
    if smallest and smallest.km <= LARGEST_INDEXED_KM:
        return _judge(graph, filters, in_circle=[smallest.parameter()], limit=limit)
    if filters.box:
        return _judge(graph, filters, in_box=[filters.box.parameter()], limit=limit)
    if (few := if_few(graph, filters)) is not None:
        return _by_visitors(few)[:limit]
    return _judge(graph, filters, most_visited=EVERYTHING, limit=limit)


def if_few(graph: Graph, filters: Filters) -> list[Listed] | None:
    """All the venues that pass, in no order; None if they are many."""
    found = _judge(graph, filters, in_any_order=EVERYTHING, limit=FEW + 1)
    return found if len(found) <= FEW else None


def _by_visitors(venues: list[Listed]) -> list[Listed]:
    return sorted(venues, key=lambda venue: (-venue.visitors, venue.venue_id))


def _judge(graph: Graph, filters: Filters, **source: Any) -> list[Listed]:
    ask = {
        "most_visited": 0,
        "in_any_order": 0,
        "limit": EVERYTHING,
        "categories": list(map(category_key, filters.categories)) or None,
        "exclude_categories": list(map(category_key, filters.exclude_categories)),
        "attributes": [
            {"keys": _cases(key), "values": _spellings(values)} for key, values in filters.attributes.items()
        ],
        **filters.area_parameters(),
        "candidates": filters.candidates,
        "exclude": filters.exclude,
        "visited": filters.visited,
        "dismissed": filters.dismissed,
        "search": {"name": fold(filters.search), "id": filters.search} if filters.search else None,
        "named_only": filters.named_only,
        "min_users": filters.min_users,
        "min_checkins": filters.min_checkins,
        "include_travel": filters.include_travel,
        "include_private": filters.include_private,
        "private_checkins": PRIVATE_CHECKINS,
    }
    return list(map(Listed._make, graph.read("venues/eligible", ask=ask | source)[0]["venues"]))


def _cases(key: str) -> list[str]:
    """`city` must find a column that was headed City or CITY."""
    return [
        ATTRIBUTE_PREFIX + cased for cased in {key, key.lower(), key.upper(), key.title(), key.capitalize()}
    ]


def _spellings(values: Sequence[str]) -> list[str | float]:
    """`4` must match a stored 4.0, and `köln` a stored Köln."""
    spellings: list[str | float] = [value.lower() for value in values]
    for value in values:
        with suppress(ValueError):
            spellings.append(float(value))
    return spellings
