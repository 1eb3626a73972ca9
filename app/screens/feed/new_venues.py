"""A place now and then for a venue with no visitors yet, which no strategy would ever list."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from venuerec.app.index.eligibility import eligible, in_categories
from venuerec.app.recommend.pipeline import ListedVenue
from venuerec.app.screens.feed.context import FeedRequest
from venuerec.app.screens.feed.scoring import Scored, nearness
from venuerec.app.screens.feed.variety import Variety
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import km_between, to_point

NEW = "new"
ONE_IN = 20  # places
KEPT_FOR_THE_BEST = 3  # the first places of each twenty
WITHIN_KM = 5
LEAST_HOUR_FIT = 0.7
CONSIDERED = 50


def with_new_venues(feed: FeedRequest, others: Iterator[Scored], variety: Variety) -> Iterator[Scored]:
    fitting = (one for one in _fitting(feed) if one.pick.venue not in feed.sunk)
    for turn in count():
        place = KEPT_FOR_THE_BEST + int(feed.draws([str(turn)]).item() * (ONE_IN - KEPT_FOR_THE_BEST))
        for _ in range(place):
            if not (one := next(others, None)):
                return
            yield one
        new = next((one for one in fitting if variety.has_room(one.pick.venue)), None)
        if new:
            variety.note(new.pick.venue)
            yield new
        yield from islice(others, ONE_IN - place - bool(new))


def _fitting(feed: FeedRequest) -> Iterator[Scored]:
    """Named, open, close by, and of a category that suits the user and the hour."""
    index, columns = feed.index, feed.index.venues.columns
    named = columns.named.nonzero()[0]
    if not len(venues := _of_their_categories(feed, named[feed.unvisited(named)])):
        return
    km = _km_from_user(feed, venues)
    close = km <= WITHIN_KM
    close[close] = eligible(index, feed.base.filters, venues[close])
    venues = venues[close][index.best(venues[close], -km[close], CONSIDERED)]
    hour_fit, boosts = feed.hour_fit(venues), feed.promotions.factors(venues)
    suitable = feed.open(venues) & (hour_fit >= LEAST_HOUR_FIT) & (boosts >= 1)
    # Mostly by lot, so that each gets its turn.
    merit = feed.draws(index.venues.ids.at(venues)) * nearness(_km_from_user(feed, venues)) ** 0.5 * boosts
    for place in index.best(venues, merit, len(venues)).tolist():
        if suitable[place]:
            yield Scored(
                ListedVenue(venues.item(place), 0, NEW), 0, hour_fit.item(place), boosts.item(place) > 1
            )


def _of_their_categories(feed: FeedRequest, venues: Positions) -> Positions:
    """All of them, if nothing says which categories the user likes."""
    if not len(venues) or feed.base.filters.categories:
        return venues
    rows, own = feed.index.venues.rows, feed.base.profile.venues[feed.base.weights() > 0]
    names = {*feed.options.liked_categories, *filter(None, (rows[venue].category for venue in own.tolist()))}
    return venues[np.isin(venues, np.concatenate(in_categories(feed.index, names)))] if names else venues


def _km_from_user(feed: FeedRequest, venues: Positions) -> Floats:
    """From `near`, or else from where they usually are; 0 if that is not known either."""
    if feed.area:
        return feed.km(venues)
    points, place = feed.index.venues.columns.points, feed.base.profile.details.home or feed.base.ip_place
    if feed.usual_venue is not None:
        return km_between(points[venues], points[feed.usual_venue])
    return km_between(points[venues], to_point(place)) if place else np.zeros(len(venues))
