"""The promotions that hold for one request, and what they do to its order."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from venuerec.app.index.eligibility import eligible
from venuerec.app.promotions.definition import Promotion
from venuerec.app.strategies.base import ListRequest
from venuerec.cypher.promotions import list_promotions
from venuerec.domain.arrays import Floats, Mask, Positions


class _Named(NamedTuple):
    promotion: Promotion
    venues: Positions


@dataclass(frozen=True)
class LivePromotions:
    request: ListRequest
    boosts: list[tuple[float, Positions]]
    pins: list[tuple[int, Positions]]  # by position, and then by name

    @property
    def boosted(self) -> Positions:
        """The venues that some boost lifts, eligible or not."""
        lifted = [venues for factor, venues in self.boosts if factor > 1]
        return np.unique(np.concatenate([np.zeros(0, np.intp), *lifted]))

    def factors(self, venues: Positions) -> Floats:
        """What to multiply their scores by. Several boosts of one venue multiply."""
        if not self.boosts:
            return np.ones(len(venues))
        factors = np.ones(len(self.request.index.venues.rows))
        for factor, boosted in self.boosts:
            factors[boosted] *= factor
        return factors[venues]

    def pin(self, order: Positions, allowed: Callable[[Positions], Mask]) -> tuple[Positions, set[int]]:
        """The new order, and the venues pinned, which must pass the request's filters and `allowed`.

        Each pin takes the first of its venues in the order or, if none is there, the most popular.
        One whose position is taken gets the next.
        """
        if not self.pins:
            return order, set()
        index, places, place = self.request.index, dict[int, int](), -1
        merit = index.totals.popularity.astype(float)
        merit[order] = merit.max(initial=0) + len(order) - np.arange(len(order))
        for position, venues in self.pins:
            venues = venues[eligible(index, self.request.filters, venues) & ~np.isin(venues, list(places))]
            if len(venues := venues[allowed(venues)]):
                place = max(position - 1, place + 1)
                places[venues.item(index.best(venues, merit[venues], 1).item())] = place
        listed = order[~np.isin(order, list(places))].tolist()
        for venue, place in places.items():
            listed.insert(place, venue)
        return np.array(listed, np.intp), set(places)


def promotions_at(request: ListRequest, time: int) -> LivePromotions:
    live = [one for one in _named(request) if one.promotion.state_at(time) == "active"]
    boosts = [(promotion.boost, venues) for promotion, venues in live if promotion.boost]
    pins = [(promotion.pin, venues) for promotion, venues in live if promotion.pin]
    return LivePromotions(request, boosts, sorted(pins, key=lambda pin: pin[0]))


def _token(request: ListRequest) -> str:
    """Random, so it serves any database, and new after each write of a promotion or change of a venue."""
    return request.index.cursor.catalogue


@cached(LRUCache(4), _token, Lock())
def _stored(request: ListRequest) -> list[Promotion]:
    return list(map(Promotion.from_stored, list_promotions(request.connected())))


def _venue_state(request: ListRequest) -> Hashable:
    return _token(request), request.index.numbering, len(request.index.venues.rows)


@cached(LRUCache(4), _venue_state, Lock())
def _named(request: ListRequest) -> list[_Named]:
    return [_Named(one, one.named_in(request.index, request.settings)) for one in _stored(request)]
