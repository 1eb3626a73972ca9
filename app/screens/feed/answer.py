"""From a request to the feed: candidates, scores, variety, new venues, pins and reasons, in that order."""

from itertools import islice
from typing import NotRequired

import numpy as np
from more_itertools import peekable
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters
from venuerec.app.index.index import Index
from venuerec.app.index.spelling import unmatched
from venuerec.app.recommend.answers import items
from venuerec.app.recommend.pipeline import ListedVenue
from venuerec.app.recommend.recommender import Recommender, Who
from venuerec.app.screens.feed.candidates import batches
from venuerec.app.screens.feed.context import FeedRequest
from venuerec.app.screens.feed.new_venues import with_new_venues
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.screens.feed.reasons import FeedItem, explained
from venuerec.app.screens.feed.scoring import Scored, scored
from venuerec.app.screens.feed.variety import Variety
from venuerec.domain.arrays import Mask, Positions

MOST_ACCURATE_FIRST = ("blend", "als-geo")  # the trained strategies that beat `cosine` on most data
UNTRAINED = "cosine"
PINNED = "rule"  # the source of a pinned venue that the strategy had not come to


class Feed(TypedDict):
    user_id: str | None
    known_user: bool
    strategy: str
    at: str  # by the clocks of `time_zone`
    time_zone: str
    seed: str
    approximate: NotRequired[bool]
    variant: NotRequired[str]
    message: NotRequired[str]
    items: list[FeedItem]


def feed(recommender: Recommender, who: Who, options: FeedOptions, index: Index | None = None) -> Feed:
    request = feed_request(recommender, who, options, index or recommender.index.current())
    return answer_for(request, _listed(request)[options.offset :])


def feed_request(recommender: Recommender, who: Who, options: FeedOptions, index: Index) -> FeedRequest:
    ready = (name for name in MOST_ACCURATE_FIRST if recommender.models.ready(name))
    name, strategy = recommender.strategy(options.strategy or next(ready, UNTRAINED))
    return FeedRequest(recommender.request(index, who, options), options, name, strategy)


def answer_for(request: FeedRequest, page: list[Scored]) -> Feed:
    base, options = request.base, request.options
    plain = items(base, [one.pick for one in page], options.centre)
    answer = Feed(
        user_id=base.profile.user_id,
        known_user=base.profile.known,
        strategy=request.name,
        at=request.local_time.isoformat(timespec="seconds"),
        time_zone=str(request.local_time.tzinfo),
        seed=request.seed,
        items=[explained(request, one, item) for one, item in zip(page, plain, strict=True)],
    )
    unknown = (
        options.message(base.index, base.settings),
        unmatched(base.index, Filters(options.liked_categories)),
    )
    if message := " ".join(filter(None, unknown)):
        answer["message"] = message
    if any(one.pick.ranking and one.pick.ranking.approximate for one in page):
        answer["approximate"] = True
    return answer


def _listed(request: FeedRequest) -> list[Scored]:
    """From the feed's start to the end of the page asked for."""
    variety = Variety(request)
    candidates = peekable(scored(request, batches(request)))
    pinned = _pinned(request, candidates.peek([]))
    for one in pinned:
        variety.reserve(one.pick.venue)
    others = with_new_venues(request, variety.spread(candidates), variety)
    listed = list(islice(others, request.options.end))
    if not pinned:
        return listed
    by_venue, theirs = {one.pick.venue: one for one in listed + pinned}, _venues(pinned)
    order, _ = request.promotions.pin(_venues(listed + pinned), lambda venues: np.isin(venues, theirs))
    return [by_venue[venue] for venue in order[: request.options.end].tolist()]


def _pinned(request: FeedRequest, best: list[Scored]) -> list[Scored]:
    """Chosen by the first batch alone, so that every page agrees on them."""

    def allowed(venues: Positions) -> Mask:
        far = request.km(venues) > request.area.km if request.area else np.False_
        return request.open(venues) & ~far

    if not request.promotions.pins:
        return []
    order, pinned = request.promotions.pin(_venues(best), allowed)
    known = {one.pick.venue: one for one in best}
    return [
        known.get(venue, Scored(ListedVenue(venue, 0, PINNED), 0))._replace(promoted=True)
        for venue in order.tolist()
        if venue in pinned
    ]


def _venues(some: list[Scored]) -> Positions:
    return np.array([one.pick.venue for one in some], np.intp)
