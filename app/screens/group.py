"""One list for several people, which leaves none of them out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from pydantic import Field

from venuerec.app.fields import Label
from venuerec.app.index.eligibility import Filters, all_eligible
from venuerec.app.index.index import Index
from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.recommend.answers import Recommendations, items
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.pipeline import FILLING, SPREAD_OVER, ListedVenue, select, spread
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.fairness import fair_order
from venuerec.app.screens.feed.candidates import POPULARITY_POWER
from venuerec.app.screens.feed.scoring import RANK_POWER, RANK_SCALE, nearness
from venuerec.app.screens.opening import shut
from venuerec.app.screens.options import ScreenOptions
from venuerec.app.strategies.base import ListRequest, Strategy
from venuerec.app.strategies.walk import GraphWalk
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.errors import InputError
from venuerec.domain.geography import km_between
from venuerec.domain.values import to_time

MOST_MEMBERS = 50
MOST_FOR_BLEND = 4  # members; it takes several times as long for each as the walk does
DEPTH = 200  # of each member's own list; fixed, so that pages fit together
UNNAMED = 0.05  # the factor for a venue with no name, at which nobody can agree to meet


class GroupOptions(ScreenOptions, RecommendationOptions):
    strategy: Label | None = Field(None, description="How to rank for each member.", examples=["cosine"])
    include_visited: bool = Field(False, description="Allow venues that a member has been to.")


class GroupList(Recommendations):
    user_ids: list[str]


def group_list(
    recommender: Recommender, users: Sequence[str], options: GroupOptions, index: Index | None = None
) -> GroupList:
    """No item has reasons, since they would tell the others where a member has been."""
    if not 0 < len(users) <= MOST_MEMBERS:
        raise InputError(f"A group has from 1 to {MOST_MEMBERS} members.")
    if options.experiment:
        raise InputError("A group cannot join an experiment.", "Its members may be in different variants.")
    index = index or recommender.index.current()
    ids = list(dict.fromkeys(map(index.aliases.user, users)))
    members = [recommender.request(index, user, options) for user in sorted(ids)]
    name, strategy = _strategy(recommender, options, len(members))
    picks = _picks(name, strategy, members, options)
    answer = GroupList(
        user_id=None,
        user_ids=ids,
        known_user=all(member.profile.known for member in members),
        strategy=name,
        items=items(members[0], picks[options.offset : options.end], options.centre, reasons=False),
    )
    unknown = ", ".join(repr(member.profile.user_id) for member in members if not member.profile.known)
    messages = unknown and f"There is no user {unknown}.", options.message(index, recommender.settings)
    if message := " ".join(filter(None, messages)):
        answer["message"] = message
    return answer


def _strategy(recommender: Recommender, options: GroupOptions, members: int) -> tuple[str, Strategy]:
    if options.strategy or (members <= MOST_FOR_BLEND and recommender.models.ready("blend")):
        return recommender.strategy(options.strategy or "blend")
    return "walk", GraphWalk()


def _picks(
    name: str, strategy: Strategy, members: list[ListRequest], options: GroupOptions
) -> list[ListedVenue]:
    index, filters = members[0].index, _shared_filters(members, options)
    deep = options.model_copy(update={"n": DEPTH, "offset": 0, "max_per_category": None})
    lists = [select(name, strategy, replace(member, filters=filters), deep) for member in members]
    own = [np.array([pick.venue for pick in picks], np.intp) for picks in lists]
    venues = np.unique(np.concatenate(own))
    liking = np.zeros((len(members), len(venues)))
    for row, theirs in zip(liking, own, strict=True):
        # Ranks, unlike scores, mean the same for a member with three venues and one with three hundred.
        row[venues.searchsorted(theirs)] = (1 + np.arange(len(theirs)) / RANK_SCALE) ** -RANK_POWER
    ranked = {pick.venue for picks in lists for pick in picks if pick.ranking}
    is_open = ~shut(index, venues, options.moment)
    venues, liking = venues[is_open], liking[:, is_open]
    hour_fit = usual_hours(index).fit(index, venues, to_time(options.moment))
    order = fair_order(index, venues, liking * hour_fit * _suitability(index, venues, options))
    scores = liking.mean(axis=0).round(4)
    picks = [
        ListedVenue(venue := venues.item(place), scores.item(place), name if venue in ranked else FILLING)
        for place in islice(order, max(options.end, SPREAD_OVER if options.max_per_category else 0))
    ]
    if options.max_per_category:
        picks[:SPREAD_OVER] = spread(index, picks[:SPREAD_OVER], options.max_per_category)
    return picks


def _shared_filters(members: list[ListRequest], options: GroupOptions) -> Filters:
    """What any member refuses. With `near`, all rank the same venues, as their own best are seldom there."""
    index, own = members[0].index, [member.filters for member in members]
    filters = own[0]._replace(
        visited=np.concatenate([one.visited for one in own]),
        disliked=np.concatenate([one.disliked for one in own]),
        dismissed=[venue for one in own for venue in one.dismissed],
    )
    if options.centre is None:
        return filters
    venues = all_eligible(index, filters)
    popularity = (1 + index.totals.popularity[venues]) ** POPULARITY_POWER
    venues = venues[index.best(venues, popularity * _suitability(index, venues, options), 2 * DEPTH)]
    return filters._replace(
        candidates=index.venues.ids.at(venues[~shut(index, venues, options.moment)][:DEPTH])
    )


def _suitability(index: Index, venues: Positions, options: GroupOptions) -> Floats:
    """For anyone: whether it has a name, and is near."""
    factors = np.where(index.venues.columns.named[venues], 1, UNNAMED)
    if options.centre is None:
        return factors
    km = km_between(index.venues.columns.points.take(venues, axis=0), options.centre)
    # Squared, or the landmarks that all can agree on would win from across the town.
    return factors * np.square(nearness(km))
