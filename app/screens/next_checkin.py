"""Where a user will check in next: the list for a check-in picker."""

from functools import lru_cache
from typing import TYPE_CHECKING, Literal, cast

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from venuerec.app.habits.chances import VenueFigures, first_chances, with_untimed
from venuerec.app.habits.checkins import TimedCheckins, own_checkins
from venuerec.app.habits.routine import Occasion, Routine
from venuerec.app.index.eligibility import Filters, eligible
from venuerec.app.index.ids import Ids
from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile, profile_of
from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.index.zones import local_hours
from venuerec.app.recommend.answers import Recommendation
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.timely import (
    Heading,
    TimelyOptions,
    filters_for,
    heading_for,
    page_of,
    scored_items,
)
from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.geography import closeness
from venuerec.domain.values import latest_allowed, to_time

if TYPE_CHECKING:
    from venuerec.app.models.next_checkin.model import NextCheckin

FIX_KM = 0.1  # about how far a phone's position is from the venue that it is in
FAR = 1e-7  # the closeness of a venue with no location, and of any that is over 300 km away
DORMANT = 0.1  # for an event that the user once went to
BY_USUAL_HOURS, HOURS_POWER = 50, 0.5  # with no model, so many of the best are weighed by their usual hours


class NextOptions(TimelyOptions):
    strategy: Literal["next", "habit"] | None = Field(
        None, description="`next` is trained and `habit` is not. By default, `next` once it is ready."
    )


class NextCheckins(Heading):
    items: list[Recommendation]


def next_checkins(recommender: Recommender, user: str, options: NextOptions, index: Index) -> NextCheckins:
    profile, model = profile_of(index, user), _model(recommender, options)
    time = to_time(options.moment)
    # With no `at`, a check-in from a phone whose clock runs fast is still the latest.
    before = time if options.at else latest_allowed()
    checkins = own_checkins(recommender.graph, index, profile, before)
    untimed = _untimed(index, profile, checkins, before)
    listable = _allowed(index, profile, filters_for(profile, options, recommender.settings)).nonzero()[0]
    factors = _nearness(index, options) * np.where(index.dormant, DORMANT, 1)

    def candidates(chances: Floats, count: int) -> Positions:
        return listable[index.best(listable, (chances * factors)[listable], count)]

    venues = VenueFigures(index.venues.columns.points, index.totals.voters, index.totals.last_times)
    routine = _routine(index, checkins, time)
    if model and routine and len(listable):
        chances = first_chances(routine, venues)
        best, columns = candidates(chances, model.settings.candidates), _columns(model, index.venues.ids)
        _revise(chances, best, model.corrected(best, chances[best], routine, venues, columns))
        chances = with_untimed(chances, len(checkins.times), untimed, venues)
    else:
        first = first_chances(routine, venues) if routine else None
        chances = with_untimed(first, len(checkins.times), untimed, venues)
        if len(best := candidates(chances, BY_USUAL_HOURS)):
            _revise(chances, best, chances[best] * usual_hours(index).fit(index, best, time) ** HOURS_POWER)

    scores = (chances * factors)[listable]
    scores /= scores.sum() or 1
    page = page_of(index, listable, scores, options)
    own = {*checkins.venues.tolist(), *untimed.nonzero()[0].tolist()}
    items = scored_items(
        index, listable[page], scores[page], options, "nearby" if own or options.near else "popular"
    )
    for item, venue in zip(items, listable[page].tolist(), strict=True):
        if venue in own:
            item["source"] = "habit"
    heading = heading_for(profile, "next" if model else "habit", options, index, recommender.settings)
    return NextCheckins(**heading, items=items)


def _model(recommender: Recommender, options: NextOptions) -> "NextCheckin | None":
    if options.strategy == "habit":
        return None
    loaded = recommender.models.model("next") if options.strategy else recommender.models.ready("next")
    return cast("NextCheckin", loaded.model) if loaded else None


def _routine(index: Index, checkins: TimedCheckins, time: int) -> Routine | None:
    if not len(checkins.times):
        return None
    hour = local_hours(index, checkins.venues[-1:], time).item()
    return Routine(checkins, Occasion(time, hour), index.venues.columns.points)


def _allowed(index: Index, profile: Profile, filters: Filters) -> Mask:
    """People check in at stations and offices too. Only a check-in makes a private venue the user's own."""
    filters = filters._replace(include_travel=True, include_everyday=True)
    allowed = eligible(index, filters, np.arange(len(index.venues.rows)))
    own = profile.venues[profile.counts > 0]
    allowed[own] = eligible(index, filters._replace(include_private=True, include_dormant=True), own)
    return allowed


def _nearness(index: Index, options: NextOptions) -> Floats | float:
    """`near` is where the user stands, unless a wide radius says that it only marks an area."""
    if options.centre is None:
        return 1.0
    km = max(FIX_KM, (options.radius_km or 0) / 4)
    return np.square(closeness(index.venues.columns.points, options.centre, km) + FAR)


def _revise(chances: Floats, best: Positions, revised: ArrayLike) -> None:
    """The rest fall as the weaker of the best did, or they would overtake those by not being looked at."""
    chances *= min(np.median(np.divide(revised, chances[best])[len(best) // 2 :]), 1)
    chances[best] = revised


@lru_cache(1)
def _columns(model: "NextCheckin", ids: Ids) -> Positions:
    """Each venue's column in the model, or -1 if it is newer."""
    return Ids(positions={id_: n for n, id_ in enumerate(model.venue_ids)}).locate(ids.names)


def _untimed(index: Index, profile: Profile, checkins: TimedCheckins, before: int) -> Floats:
    """By venue, the visits that have no time: totals from a file, and ratings with no check-in."""
    untimed = np.zeros(len(index.venues.rows))
    earlier = profile.been & (profile.last_times < before)
    untimed[profile.venues[earlier]] = np.maximum(profile.counts[earlier], 1)
    return np.maximum(untimed - np.bincount(checkins.venues, minlength=len(untimed)), 0)
