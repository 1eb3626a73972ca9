"""The users who have not been to a venue and would like it."""

from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import in_categories
from venuerec.app.index.index import Index
from venuerec.app.index.visits import VisitColumns
from venuerec.app.listing import Page
from venuerec.app.recommend.pipeline import NEARBY_KM
from venuerec.domain.arrays import TIE_DECIMALS, Floats
from venuerec.domain.geography import km_between
from venuerec.domain.present import present
from venuerec.domain.values import DAY

# Chosen on the validation parts of nyc and gowalla-nyc.
WALK_KM = 0.3  # a venue this far away counts half as much as one next door
HALF_LIFE, LASTING = 30 * DAY, 0.05  # of a visit's weight, and the share of it that never fades
PASSING_THROUGH = 0.25  # what a station or the like counts for
SHARED_VISITORS = 0.1  # beside nearness
TASTE_POWER = 0.75


class AudienceMember(TypedDict):
    user_id: str
    score: float


class Audience(TypedDict):
    venue_id: str
    message: NotRequired[str]
    items: list[AudienceMember]


def audience(venue_id: str, page: Page, index: Index) -> Audience:
    venue = index.venue(venue_id)
    answer = Audience(venue_id=index.venues.ids.names[venue], items=[])
    if index.private[venue] or index.venues.columns.hidden[venue]:
        # It would be the owner's friends and neighbours.
        answer["message"] = "A private or hidden venue has no audience."
        return answer
    pairs = index.visits.columns.at(index.visits.of_everyone())
    scores = _scores(index, pairs, venue)
    scores[pairs.users[(pairs.venues == venue) & (pairs.been | pairs.disliked)]] = 0
    dismissing = (user for user, own in index.details.items() if answer["venue_id"] in own.dismissed)
    scores[index.users.find(dismissing)] = 0
    users = scores.nonzero()[0]
    scores = (scores[users] / scores.max(initial=0)).round(TIE_DECIMALS)
    best = index.users.best(users, scores, page.end)[page.offset :]
    answer["items"] = [
        AudienceMember(user_id=user, score=score)
        for user, score in zip(index.users.at(users[best]), scores[best].tolist(), strict=True)
    ]
    return answer


def _scores(index: Index, pairs: VisitColumns, venue: int) -> Floats:
    """By user: how much they have lately been around the venue, times how well it suits their taste."""
    weights, everyone = np.minimum(pairs.strengths, 1) * _recency(pairs), len(index.users)

    def of_users(by_venue: Floats) -> Floats:
        """Relative to the average user."""
        sums: Floats = np.bincount(pairs.users, weights * by_venue[pairs.venues], everyone).astype(float)
        return sums * (len(index.users.positions) / float(sums.sum() or 1))

    points = index.venues.columns.points
    km = km_between(points, points[venue])
    closeness = np.where(km <= NEARBY_KM, 1 / (1 + (km / WALK_KM) ** 2), 0)
    near = of_users(closeness * np.where(index.venues.columns.travel, PASSING_THROUGH, 1))
    linked = of_users(_shared_visitors(index, pairs, venue))
    alike = of_users(_same_category(index, venue))
    active = of_users(np.ones(len(points)))
    elsewhere = (near == 0) & (of_users(np.isfinite(km).astype(float)) > 0)
    reach = near + SHARED_VISITORS * linked
    taste = np.divide(linked + alike, active, out=np.zeros(len(active)), where=active > 0)
    scores: Floats = (reach if reach.any() else alike) * (1 + taste) ** TASTE_POWER * ~elsewhere
    return scores


def _recency(pairs: VisitColumns) -> Floats:
    """A visit with no time is as old as can be."""
    now = present(pairs.users[pairs.been], pairs.last_times[pairs.been].astype(np.int64)) or 0
    ages: Floats = np.maximum(now - pairs.last_times.astype(float), 0)
    return LASTING + np.exp2(-ages / HALF_LIFE)


def _shared_visitors(index: Index, pairs: VisitColumns, venue: int) -> Floats:
    """By venue. A visitor who goes everywhere says little, and so does a venue where everyone goes."""
    approving, visitors = pairs.approving(), np.zeros(len(index.users))
    fans = pairs.users[approving & (pairs.venues == venue)]
    visitors[fans] = index.visits.lengths[fans] ** -0.5
    shared = np.bincount(pairs.venues, visitors[pairs.users] * approving, len(index.venues.rows))
    shares: Floats = shared / np.maximum(index.totals.popularity, 1) ** 0.7
    shares[index.venues.columns.travel] = 0
    return shares


def _same_category(index: Index, venue: int) -> Floats:
    same, category = np.zeros(len(index.venues.rows)), index.venues.rows[venue].category
    if category:
        same[in_categories(index, [category])[0]] = 1
    return same
