"""Where people go after a venue. Only moves that several people made count, so none tells of one person."""

from typing import NotRequired

import numpy as np

from venuerec.app.habits.checkins import read_checkins
from venuerec.app.habits.moves import FEWEST_MOVERS, LONGEST_MOVE, common_moves
from venuerec.app.index.eligibility import all_eligible
from venuerec.app.index.index import Index
from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.recommend.answers import Recommendation
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.timely import Heading, TimelyOptions, heading_for, page_of_suggestions, scored_items
from venuerec.cypher.checkin_times import UserPeriod
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import VenueRow
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.categories import main_group
from venuerec.domain.geography import closeness
from venuerec.domain.values import NO_TIME, to_time

MOST_VISITORS = 300  # the latest
WALK_KM, FAR = 0.3, 1e-6
CONSIDERED = 100  # nearby venues that are put in order for the hour; fixed, so that pages fit together
MORE_OF_THE_SAME = 0.2
MADE_IN_ROUNDS = "Nightlife", "Shops"


class OnwardVenue(Recommendation):
    people: NotRequired[int]  # who made this move


class Onward(Heading):
    venue_id: str
    items: list[OnwardVenue]


def onward_venues(recommender: Recommender, venue_id: str, options: TimelyOptions, index: Index) -> Onward:
    origin, settings = index.venue(venue_id), recommender.settings
    heading = heading_for(None, "moves", options, index, settings)
    answer = Onward(**heading, venue_id=index.venues.ids.names[origin], items=[])
    if index.private[origin]:  # even the venues near it would tell where it is
        answer["message"] = "This is a private venue, so where its visitors go is not shown."
        return answer
    venues = all_eligible(index, options.filters(settings)._replace(not_only_disliked=True))
    venues, time = venues[venues != origin], to_time(options.moment)
    people = _people_from(recommender.graph, index, origin)[venues]
    scores, moved = np.zeros(len(venues)), people > 0
    scores[moved] = people[moved] * usual_hours(index).fit(index, venues[moved], time)
    order = np.where(moved, scores, -1 / _nearby(index, origin, venues, time))

    page = page_of_suggestions(index, venues, order, options)
    answer["items"] = items = scored_items(index, venues[page], scores[page], options, "nearby")
    for item, count in zip(items, people[page].tolist(), strict=True):
        if count:
            item["source"], item["people"] = "moves", count
    return answer


def _people_from(graph: Graph, index: Index, origin: int) -> Positions:
    """By venue, how many went there from this one: 0, or at least `FEWEST_MOVERS`."""
    people = np.zeros(len(index.venues.rows), np.intp)
    visits = index.visits.columns.at(index.visits.at_venues(np.array([origin])))
    visits = visits.at(((visits.counts > 0) & (visits.last_times != NO_TIME)).nonzero()[0])
    if len(visits.users) >= FEWEST_MOVERS:
        visits = visits.at(index.users.best(visits.users, visits.last_times, MOST_VISITORS))
        times = visits.first_times.tolist(), (visits.last_times + LONGEST_MOVE).tolist()
        checkins = read_checkins(graph, index, list(map(UserPeriod, index.users.at(visits.users), *times)))
        moves = common_moves(checkins, (checkins.venues == origin).nonzero()[0])
        people[moves.destinations] = moves.people
    return people


def _nearby(index: Index, origin: int, venues: Positions, time: int) -> Floats:
    """The order of the filling, all above 0. It takes nothing from where this venue's visitors have been."""
    points, rows = index.venues.columns.points, index.venues.rows
    close = closeness(points.take(venues, axis=0), points[origin], WALK_KM)
    appeal: Floats = (close**2 + FAR * close + FAR**2) * (index.totals.popularity[venues] + 0.5)
    best = index.best(venues, appeal, CONSIDERED)
    factors = usual_hours(index).fit(index, venues[best], time)
    if purpose := _purpose(rows[origin]):
        factors[[_purpose(rows[venue]) == purpose for venue in venues[best].tolist()]] *= MORE_OF_THE_SAME
    appeal[best] *= factors / factors.min(initial=1)
    return appeal


def _purpose(row: VenueRow) -> str | None:
    """What one visit has done with: a meal, a film or a workout, but not bars or shops."""
    group = main_group(row.categories, row.kinds)
    return None if group in MADE_IN_ROUNDS else group if group == "Food" else row.category
