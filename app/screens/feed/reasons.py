"""Why a venue is in the feed: as words for a program, and as a sentence to show."""

from typing import Literal, NotRequired, cast

import numpy as np

from venuerec.app.recommend.answers import Reason, Recommendation
from venuerec.app.recommend.pipeline import FILLING
from venuerec.app.screens.feed.context import FeedRequest
from venuerec.app.screens.feed.new_venues import NEW
from venuerec.app.screens.feed.scoring import Scored
from venuerec.domain.categories import main_group

NEAR_KM = 1.0
USUAL_HOUR_FIT = 1.5
POPULAR_FROM = 3  # users

Why = Literal["promoted", "new", "liked_category", "taste", "popular", "near", "usual_hour"]


class FeedItem(Recommendation):
    why: list[Why]
    reason: str
    promoted: NotRequired[bool]


def explained(feed: FeedRequest, one: Scored, item: Recommendation) -> FeedItem:
    venue, km = one.pick.venue, item.get("distance_km")
    popularity = feed.index.totals.popularity[venue]
    because = [own for own in item["because"] if _worth_naming(feed, own)]
    unvisited = feed.unvisited(np.array([venue])).item()
    personal = one.pick.ranking is not None and feed.strategy.personal
    said: dict[Why, str] = {}
    if one.promoted:
        said["promoted"] = "promoted"
    if unvisited:
        said["new"] = "new here"
    if feed.liked[venue]:
        said["liked_category"] = "in a category you picked"
    if personal:
        said["taste"] = _taste(feed, venue, because)
    elif popularity:
        said["popular"] = "popular" if popularity >= POPULAR_FROM else "others have been here"
    if km is not None and km <= NEAR_KM:
        said["near"] = f"{max(round(km * 20), 1) * 50} m away" if km < 0.975 else "1 km away"
    # When nobody is out, the least deserted venue fits best, yet it is no usual choice.
    if one.hour_fit >= USUAL_HOUR_FIT and one.hour_fit * feed.busyness >= 1:
        said["usual_hour"] = "a usual choice at this hour"
    reason = "; ".join(said.values())
    source = NEW if unvisited and item["source"] == FILLING else item["source"]
    found = cast(FeedItem, item | {"score": float(f"{one.score:.4g}"), "source": source, "because": because})
    found["why"], found["reason"] = list(said), reason[:1].upper() + reason[1:]
    if one.promoted:
        found["promoted"] = True
    return found


def _taste(feed: FeedRequest, venue: int, because: list[Reason]) -> str:
    """Names only a venue of the same broad group. A gym may predict a taqueria, but reads as a slip."""
    rows, profile = feed.index.venues.rows, feed.base.profile
    group = main_group(rows[venue].categories, rows[venue].kinds) or rows[venue].category
    for own in feed.index.venues.ids.locate(one["venue_id"] for one in because).tolist():
        if group == (main_group(rows[own].categories, rows[own].kinds) or rows[own].category):
            return f"because you {'went to' if own in profile.visited else 'looked at'} {rows[own].name}"
    return "suits the places you go to"


def _worth_naming(feed: FeedRequest, own: Reason) -> bool:
    """A home, a station or an office may add to a score, but it is no reason to show."""
    venue, columns = feed.index.venues.ids.positions[own["venue_id"]], feed.index.venues.columns
    return bool(own["name"]) and not (
        feed.index.private[venue] or columns.travel[venue] or columns.everyday[venue]
    )
