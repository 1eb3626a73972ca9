"""Where to go again at this hour: the user's own venues, by how much they like each and how it suits."""

import numpy as np

from venuerec.app.habits.checkins import TimedCheckins, own_checkins
from venuerec.app.index.eligibility import Filters, eligible
from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile, profile_of
from venuerec.app.index.usual_hours import LIKENESS, usual_hours
from venuerec.app.index.zones import local_hours
from venuerec.app.recommend.answers import Recommendation
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.timely import (
    Heading,
    TimelyOptions,
    filters_for,
    heading_for,
    page_of_suggestions,
    scored_items,
)
from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.categories import main_group
from venuerec.domain.counting import plain_number
from venuerec.domain.geography import closeness
from venuerec.domain.groups import DESTINATIONS
from venuerec.domain.local_time import HOUR
from venuerec.domain.values import DAY, NO_TIME, latest_allowed, to_time

LIKING_POWER = 0.75  # of a venue's strength, so that the hour can outweigh a daily habit
OWN_HOURS_AFTER = 5  # check-ins, which then say as much of a venue's hours as everyone else's do
HALVED_AFTER = 60 * DAY
JUST_BEEN = 4 * HOUR
NEAR_KM, FAR = 2.0, 0.01


class Favourite(Recommendation):
    count: float  # the user's check-ins there


class Favourites(Heading):
    items: list[Favourite]


def favourite_venues(recommender: Recommender, user: str, options: TimelyOptions, index: Index) -> Favourites:
    profile, time = profile_of(index, user), to_time(options.moment)
    filters = filters_for(profile, options, recommender.settings)
    kept = (profile.been & (profile.strengths > 0) & _allowed(index, profile, filters)).nonzero()[0]
    kept = kept[profile.venues[kept].argsort()]
    venues, counts = profile.venues[kept], profile.counts[kept]
    checkins = own_checkins(recommender.graph, index, profile, latest_allowed())
    checkins = checkins.at(np.isin(checkins.venues, venues))

    scores = profile.strengths[kept] ** LIKING_POWER * _recency(profile.last_times[kept])
    suits = _suits_hour(index, venues, checkins, time)
    scores *= suits * np.minimum(suits, 1)  # no number of mornings makes a café the place for midnight
    lately = (checkins.times <= time) & (checkins.times > time - JUST_BEEN)
    scores[np.isin(venues, checkins.venues[lately])] /= 10
    if options.centre is not None:
        scores *= closeness(index.venues.columns.points[venues], options.centre, NEAR_KM) + FAR

    page = page_of_suggestions(index, venues, scores, options)
    items = scored_items(index, venues[page], scores[page], options, "favourite")
    for item, count in zip(items, counts[page].tolist(), strict=True):
        item["count"] = plain_number(count)
    return Favourites(**heading_for(profile, "favourites", options, index, recommender.settings), items=items)


def _allowed(index: Index, profile: Profile, filters: Filters) -> Mask:
    """A café is private while the user is its only regular, and is their favourite all the same. Unless its
    category says what it is, such a venue may well be their home."""
    venues, rows = profile.venues, index.venues.rows
    allowed = eligible(index, filters._replace(include_private=True), venues)
    for n in index.private[venues].nonzero()[0].tolist():
        row = rows[venues[n]]
        is_destination = not row.residence and main_group(row.categories, row.kinds) in DESTINATIONS
        allowed[n] &= is_destination and profile.counts[n] > 0
    return allowed


def _recency(last_times: Positions) -> Floats:
    """Measured from the user's latest visit, so that a long absence keeps their order. Unknown is a half."""
    ages, timed = np.full(len(last_times), HALVED_AFTER), last_times != NO_TIME
    ages[timed] = last_times.max(initial=NO_TIME) - last_times[timed]
    recency: Floats = 1 / (1 + ages / HALVED_AFTER)
    return recency


def _suits_hour(index: Index, venues: Positions, checkins: TimedCheckins, time: int) -> Floats:
    """Above 1 where this is an hour for the venue, going by the user's own check-ins and then by others'."""
    usual, hours = usual_hours(index), local_hours(index, venues, time).astype(np.intp)
    checkins = checkins.at(checkins.times % DAY != 0)  # a bare date is stored as midnight UTC
    places = venues.searchsorted(checkins.venues)
    own = np.bincount(places, LIKENESS[hours[places], checkins.hours.astype(np.intp)], len(venues))
    shares = own + OWN_HOURS_AFTER * usual.of_venues(index, venues, hours)
    suits: Floats = (
        shares / (np.bincount(places, minlength=len(venues)) + OWN_HOURS_AFTER) / usual.overall[hours]
    )
    return suits
