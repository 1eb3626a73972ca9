"""Which venues may be listed. Every list passes through `objections`, where each rule stands once."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.index.venues import Token
from venuerec.domain.arrays import Mask, Positions
from venuerec.domain.categories import kinds_called
from venuerec.domain.geography import Box, Circle

Objection = Literal[
    "filtered", "disliked", "visited", "travel", "everyday", "dormant", "private", "hidden", "closed",
    "dismissed",
]  # fmt: skip
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}

_NONE: Positions = np.zeros(0, np.intp)


class Comparison(NamedTuple):
    key: str
    sign: str
    number: float


class Filters(NamedTuple):
    """By default: every venue that is not travel, everyday, dormant, private, hidden or closed."""

    categories: Sequence[str] = ()  # any of them
    exclude_categories: Sequence[str] = ()
    attributes: Mapping[str, Sequence[str]] = {}  # every key, with any of its values
    comparisons: Sequence[Comparison] = ()
    circles: Sequence[Circle] = ()  # all of them
    box: Box | None = None
    candidates: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    search: str | None = None  # part of the name, or the whole id
    named_only: bool = False
    not_only_disliked: bool = False
    min_users: int | None = None
    min_checkins: float | None = None
    visited: Positions = _NONE
    disliked: Positions = _NONE
    dismissed: Sequence[str] = ()
    include_travel: bool = False
    include_everyday: bool = False
    include_dormant: bool = False
    include_closed: bool = False
    include_private: bool = False  # for evaluation, and for a user's own venues


def objections(index: Index, filters: Filters, venues: Positions) -> Iterator[tuple[Objection, Mask]]:
    """Each rule, with those of the venues that it leaves out. The first that applies is a venue's status."""
    columns, ids = index.venues.columns, index.venues.ids
    if len(filters.disliked):
        yield "disliked", _among(index, venues, [filters.disliked])
    if len(filters.visited):
        yield "visited", _among(index, venues, [filters.visited])
    # Before the filters, lest a box drawn round a private venue give its place away.
    if not filters.include_private:
        yield "private", index.private[venues]
    yield "hidden", columns.hidden[venues]
    if not filters.include_closed:
        yield "closed", columns.closed[venues]
    for passing in _conditions(index, filters, venues):
        yield "filtered", ~passing
    if not filters.include_travel:
        yield "travel", columns.travel[venues]
    if not filters.include_everyday:
        yield "everyday", columns.everyday[venues] & ~_asked_for(index, filters, venues)
    if not filters.include_dormant:
        yield "dormant", index.dormant[venues]
    if filters.dismissed:
        yield "dismissed", _among(index, venues, [ids.find(filters.dismissed)])


def status_of(index: Index, filters: Filters, venue: int) -> Objection | None:
    return next((why for why, refused in objections(index, filters, np.array([venue])) if refused), None)


def eligible(index: Index, filters: Filters, venues: Positions) -> Mask:
    allowed = index.venues.ids.exists[venues]
    for _, refused in objections(index, filters, venues):
        allowed &= ~refused
    return allowed


def all_eligible(index: Index, filters: Filters) -> Positions:
    """In the order of their ids."""
    index.require_whole()
    venues = index.venues.ids.in_order
    return venues[eligible(index, filters, venues)]


def most_visited(index: Index, filters: Filters, limit: int) -> Positions:
    venues = all_eligible(index, filters)
    return venues[index.best(venues, index.totals.popularity[venues], limit)]


def in_categories(index: Index, names: Iterable[str]) -> list[Positions]:
    return [index.venues.lookups.by_kind.get(kind, _NONE) for kind in kinds_called(names)]


def with_value(index: Index, key: str, value: str) -> list[Positions]:
    """`4` matches a stored 4.0, and `köln` a stored Köln."""
    spellings: list[Token] = [value.lower()]
    with suppress(ValueError):
        spellings.append(float(value))
    return [index.venues.lookups.by_attribute(key).get(token, _NONE) for token in spellings]


def _conditions(index: Index, filters: Filters, venues: Positions) -> Iterator[Mask]:
    """What the request and the service ask of a venue, each as the venues that pass."""
    columns, lookups = index.venues.columns, index.venues.lookups
    for circle in filters.circles:
        yield circle.holds(columns.points.take(venues, axis=0))
    if filters.box:
        yield filters.box.holds(columns.coordinates.take(venues, axis=0))
    if filters.categories:
        yield _among(index, venues, in_categories(index, filters.categories))
    if filters.exclude_categories:
        yield ~_among(index, venues, in_categories(index, filters.exclude_categories))
    for key, values in filters.attributes.items():
        yield _among(index, venues, (some for value in values for some in with_value(index, key, value)))
    for key, sign, number in filters.comparisons:
        stored, holds = lookups.by_attribute(key).items(), COMPARISONS[sign]
        yield _among(index, venues, (some for n, some in stored if isinstance(n, float) and holds(n, number)))
    if filters.candidates is not None:
        yield _among(index, venues, [index.find_venues(filters.candidates)])
    if filters.exclude:
        yield ~_among(index, venues, [index.find_venues(filters.exclude)])
    if filters.search:
        yield _among(index, venues, [lookups.named_like(filters.search), index.find_venues([filters.search])])
    if filters.named_only:
        yield columns.named[venues]
    if filters.not_only_disliked:
        yield ~index.only_disliked[venues]
    if filters.min_users:
        yield index.totals.voters[venues] >= filters.min_users
    if filters.min_checkins:
        yield index.totals.strength[venues] >= filters.min_checkins


def _asked_for(index: Index, filters: Filters, venues: Positions) -> Mask | np.bool_:
    """The everyday venues whose category the request names."""
    if not filters.categories:
        return np.False_
    by_kind = index.venues.lookups.by_everyday_kind
    return _among(index, venues, (by_kind.get(kind, _NONE) for kind in kinds_called(filters.categories)))


def _among(index: Index, venues: Positions, groups: Iterable[Positions]) -> Mask:
    members = np.zeros(len(index.venues.rows), np.bool_)
    for group in groups:
        members[group] = True
    return members[venues]
