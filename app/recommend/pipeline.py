"""From a strategy's scores to a list: filter, cut, fill and spread. The same for every strategy."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from venuerec.app.index.eligibility import all_eligible, eligible
from venuerec.app.index.index import Index
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.app.strategies.cooccurrence import Cooccurrence
from venuerec.app.strategies.taste import Taste
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import Circle, to_point

NEARBY_KM = 25
SPREAD_OVER = 100  # the best so many are reordered; fixed, so that pages fit together
FILLING = "popular"


class ListedVenue(NamedTuple):
    venue: int
    score: float
    source: str
    ranking: Ranking | None = None  # holds the reasons; None for a popular venue
    place: int = 0  # among the ranking's venues


def select(
    name: str, strategy: Strategy, request: ListRequest, options: RecommendationOptions
) -> list[ListedVenue]:
    """The list from its start to the end of the page asked for."""
    wanted = max(options.end, SPREAD_OVER) if options.max_per_category else options.end
    picks: list[ListedVenue] = []
    if local := local_request(strategy, request, options):
        picks += _ranked(name, strategy, local, picks, wanted)
        if local.away:
            picks += _ranked("taste", Taste(), local, picks, wanted)
        picks += _filling(strategy, local, picks, wanted)
    if not (local and options.radius_km):
        picks += _ranked(name, strategy, request, picks, wanted)
        if len(picks) < wanted:
            centre = None if local else _centre(request, options)
            picks += _filling(
                strategy, request, picks, wanted, None if centre is None else Circle(centre, NEARBY_KM)
            )
    if options.max_per_category:
        picks[:SPREAD_OVER] = spread(request.index, picks[:SPREAD_OVER], options.max_per_category)
    return picks[: options.end]


def local_request(
    strategy: Strategy, request: ListRequest, options: RecommendationOptions
) -> ListRequest | None:
    """The request confined to the area around `near`, if that area is to come first: for a visitor from
    afar, whose best venues are all at home, and for strategies that know nothing of the user."""
    if options.centre is None or strategy.only_fills:
        return None
    area = Circle(options.centre, options.radius_km or NEARBY_KM)
    if not strategy.personal:
        return _within(request, area)
    columns, own = request.index.venues.columns, request.profile.visited
    points = columns.points.take(own[~columns.travel[own]], axis=0)
    if Circle(area.point, max(area.km, NEARBY_KM)).holds(points).any() or np.isnan(points).all():
        return None
    request.index.require_whole()
    return replace(_within(request, area), away=area)


def _ranked(
    source: str, strategy: Strategy, request: ListRequest, taken: list[ListedVenue], wanted: int
) -> list[ListedVenue]:
    index, room, picks = request.index, wanted - len(taken), []
    for ranking in strategy.rankings(request) if room else ():
        allowed = eligible(index, request.filters, ranking.venues)
        if taken:
            allowed &= ~np.isin(ranking.venues, [pick.venue for pick in taken])
        places = allowed.nonzero()[0]
        if ranking.reasons is None:
            places = places[index.best(ranking.venues[places], ranking.scores[places], room)]
        places = places[:room]
        chosen = zip(
            ranking.venues[places].tolist(), ranking.scores[places].tolist(), places.tolist(), strict=True
        )
        picks = [ListedVenue(venue, score, source, ranking, place) for venue, score, place in chosen]
        if len(picks) == room:
            break
    return picks


def _filling(
    strategy: Strategy,
    request: ListRequest,
    taken: list[ListedVenue],
    wanted: int,
    nearby: Circle | None = None,
) -> list[ListedVenue]:
    """Venues that share visitors with the user's own, then popular ones, of which those `nearby` come first.

    They score 0, since a count of visitors would sort above the scores that it follows.
    """
    if not (room := wanted - len(taken)):
        return []
    left = _without(
        request, all_eligible(request.index, request.filters._replace(not_only_disliked=True)), taken
    )
    picks = []
    if strategy.fills_from_item and len(left) and len(request.profile.venues):
        picks = _sharing_visitors(request, left, room)
        left = _without(request, left, picks)
    if nearby and len(picks) < room:
        close = nearby.holds(request.index.venues.columns.points.take(left, axis=0))
        picks += _popular(strategy, request, left[close], room - len(picks))
        left = left[~close]
    return picks + _popular(strategy, request, left, room - len(picks))


def _sharing_visitors(request: ListRequest, venues: Positions, room: int) -> list[ListedVenue]:
    """A few picks give many venues the same score, so ties go to the more popular."""
    index, ranking = request.index, Cooccurrence.of(request, bounded=True).ranking(venues)
    _, levels = np.unique(ranking.scores, return_inverse=True)
    merits = levels * (len(index.users) + 1) + index.totals.popularity[ranking.venues]
    places = index.best(ranking.venues, merits, room).tolist()
    return [ListedVenue(ranking.venues.item(place), 0, "item", ranking, place) for place in places]


def _popular(strategy: Strategy, request: ListRequest, venues: Positions, room: int) -> list[ListedVenue]:
    if not room:
        return []
    popularity = request.index.totals.popularity
    best = venues[request.index.best(venues, popularity[venues], room)].tolist()
    return [
        ListedVenue(venue, popularity.item(venue) if strategy.only_fills else 0, FILLING) for venue in best
    ]


def _without(request: ListRequest, venues: Positions, picks: list[ListedVenue]) -> Positions:
    free = np.ones(len(request.index.venues.rows), np.bool_)
    free[[pick.venue for pick in picks]] = False
    return venues[free[venues]]


def _centre(request: ListRequest, options: RecommendationOptions) -> Floats | None:
    """`near`, or else the most visited venue that has a location, or the user's home, or their address's."""
    if options.centre is not None:
        return options.centre
    profile = request.profile
    points = request.index.venues.columns.points[profile.venues[profile.most_visited_first(request.index)]]
    if len(located := points[~np.isnan(points[:, 0])]):
        return np.asarray(located[0])
    place = profile.details.home or request.ip_place
    return to_point(place) if place else None


def _within(request: ListRequest, area: Circle) -> ListRequest:
    return replace(request, filters=request.filters._replace(circles=[*request.filters.circles, area]))


def spread(index: Index, picks: list[ListedVenue], per_category: int) -> list[ListedVenue]:
    """In rounds, each with at most `per_category` venues of a category."""
    seen: Counter[str | None] = Counter()
    rounds = {}
    for pick in picks:
        category = index.venues.rows[pick.venue].category
        rounds[pick.venue] = seen[category] // per_category if category else 0
        seen[category] += 1
    return sorted(picks, key=lambda pick: rounds[pick.venue])
