"""A venue's score in the feed: its rank by taste, times what the place, the hour and the rules make of it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from venuerec.app.recommend.pipeline import NEARBY_KM, ListedVenue
from venuerec.app.screens.feed.context import FeedRequest
from venuerec.domain.arrays import Floats, Positions

# These six were fitted to New York's check-ins. Ranks, unlike scores, mean the same for every strategy.
RANK_SCALE, RANK_POWER = 10, 1.15
KM_SCALE, KM_POWER = 0.15, 0.7
# The powers of nearness: someone who is out goes on to somewhere closer than someone who is setting out.
SETTING_OUT, ALREADY_OUT = 0.75, 2
LIKED = 4  # the factor for a venue in `liked_categories`
LIKED_HOUR_FIT = 0.5  # at the least: someone who picks bars at breakfast expects to see some
UNVISITED = 0.2  # for one with no visitors, which could otherwise lead merely by being next door
SEED_SWAY = 1.2  # the most that the seed multiplies or divides by


class Scored(NamedTuple):
    pick: ListedVenue
    score: float
    hour_fit: float = 1
    promoted: bool = False


def nearness(km: Floats) -> Floats:
    """1 on the spot, a quarter at 1 km. A venue with no location counts as at the edge of town."""
    return (1 + np.where(np.isnan(km), NEARBY_KM, km) / KM_SCALE) ** -KM_POWER


def favour(feed: FeedRequest, venues: Positions) -> Floats:
    """The factors that need neither the strategy nor the hour."""
    factors: Floats = np.where(feed.liked[venues], LIKED, 1) * np.where(feed.unvisited(venues), UNVISITED, 1)
    if feed.area:
        factors *= nearness(feed.km(venues)) ** (ALREADY_OUT if feed.already_out else SETTING_OUT)
    if feed.sunk:
        factors *= [feed.sunk.get(venue, 1) for venue in venues.tolist()]
    return factors * feed.promotions.factors(venues)


def scored(feed: FeedRequest, batches: Iterable[list[ListedVenue]]) -> Iterator[list[Scored]]:
    """Each batch, best first."""
    before = 0
    for batch in batches:
        venues = np.array([pick.venue for pick in batch], np.intp)
        liked, hour_fit, boosts = feed.liked[venues], feed.hour_fit(venues), feed.promotions.factors(venues)
        # Liked categories are ranked among themselves, so that a rare one stands a chance.
        ranks = before + np.where(liked, liked.cumsum() - 1, np.arange(len(batch)))
        scores = (1 + ranks / RANK_SCALE) ** -RANK_POWER * favour(feed, venues)
        # A poor fit counts twice, as a zoo at midnight looks worse than a missed café at breakfast.
        scores *= np.where(liked, hour_fit.clip(min=LIKED_HOUR_FIT), hour_fit * hour_fit.clip(max=1))
        scores *= SEED_SWAY ** (2 * feed.draws(feed.index.venues.ids.at(venues)) - 1)
        found = map(Scored, batch, scores.tolist(), hour_fit.tolist(), (boosts > 1).tolist())
        yield sorted(found, key=lambda one: -one.score)
        before += len(batch)
