"""The venues that a feed chooses from, a batch at a time, each in the strategy's order.

Batches do not depend on the page asked for, which is why pages fit together.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from more_itertools import chunked, unique_everseen

from venuerec.app.index.eligibility import eligible
from venuerec.app.recommend.pipeline import ListedVenue, select
from venuerec.app.screens.feed.context import FeedRequest
from venuerec.app.screens.feed.scoring import favour
from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.geography import Circle

BATCH = 100
DEPTH = 2000  # venues of the area, and of the strategy's own list; each for the named and for the unnamed
POPULARITY_POWER = 0.7

Batch = list[ListedVenue]


def batches(feed: FeedRequest) -> Iterator[Batch]:
    """Those around `near` before any others, and in each part the named before the unnamed. None is shut."""
    seen: set[int] = set()
    for batch in _all_batches(feed):
        if fresh := [pick for pick in batch if pick.venue not in seen]:
            seen.update(pick.venue for pick in fresh)
            yield fresh


def _all_batches(feed: FeedRequest) -> Iterator[Batch]:
    if feed.area:
        yield from _around(feed, feed.area)
    if feed.options.radius_km:
        return
    named = feed.index.venues.columns.named
    if named.any():
        yield from _anywhere(feed, named, named_only=True)
    if not feed.base.filters.named_only:
        yield from _anywhere(feed, ~named)


def _around(feed: FeedRequest, area: Circle) -> Iterator[Batch]:
    """A strategy's own best venues are seldom the near ones, so it is given those to rank."""
    index, filters = feed.index, feed.base.filters._replace(not_only_disliked=True)
    inside = area.holds(index.venues.columns.points).nonzero()[0]
    inside = inside[eligible(index, filters, inside)]
    if not len(inside):
        return
    promise, named = _rough_scores(feed, inside) * favour(feed, inside), index.venues.columns.named[inside]
    for part in (named, ~named):
        venues = inside[part][index.best(inside[part], promise[part], DEPTH)]
        for some in chunked(_open_ones(feed, venues), BATCH):
            yield _ranked(feed, len(some), candidates=index.venues.ids.at(np.array(some)))


def _rough_scores(feed: FeedRequest, venues: Positions) -> Floats:
    """The strategy's, if it has any. A venue that is newer than its model takes the median."""
    rough = feed.strategy.rough_scores(feed.base)
    if rough is None or not (known := rough[venues] > 0).any():
        return np.power(1 + feed.index.totals.popularity[venues], POPULARITY_POWER)
    rough = rough[venues]
    return rough if known.all() else np.where(known, rough, np.median(rough[known]))


def _open_ones(feed: FeedRequest, venues: Positions) -> Iterator[int]:
    for start in range(0, len(venues), BATCH):
        some = venues[start : start + BATCH]
        yield from some[feed.open(some)].tolist()


def _anywhere(feed: FeedRequest, wanted: Mask, **filters: Any) -> Iterator[Batch]:
    def kept(picks: Batch) -> Batch:
        venues = np.array([pick.venue for pick in picks], np.intp)
        return [pick for pick, keep in zip(picks, wanted[venues] & feed.open(venues), strict=True) if keep]

    size = min(BATCH + len(feed.sunk), DEPTH)  # so that fresh venues take the places of those passed over
    best = _ranked(feed, size, **filters)
    # These are in the first batch wherever the strategy ranks them, or favouring them would do nothing.
    favoured = [
        pick
        for venues in (feed.liked.nonzero()[0], feed.promotions.boosted)
        if len(venues)
        and (ids := feed.index.venues.ids.at(venues[eligible(feed.index, feed.base.filters, venues)]))
        for pick in _ranked(feed, min(len(ids), BATCH), candidates=ids, **filters)
    ]
    yield kept(list(unique_everseen(best + favoured, lambda pick: pick.venue)))
    if len(best) == size:
        yield from map(kept, chunked(_ranked(feed, DEPTH, **filters), BATCH))


def _ranked(feed: FeedRequest, count: int, **filters: Any) -> Batch:
    request = replace(feed.base, filters=feed.base.filters._replace(**filters))
    options = feed.options.model_copy(update={"n": count, "offset": 0, "max_per_category": None})
    return select(feed.name, feed.strategy, request, options)
