"""What the screens of next check-ins and of favourites share: their options, paging and answers."""

from typing import Any, NotRequired

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters
from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile
from venuerec.app.listing import VenueOptions, venue_fields
from venuerec.app.recommend.pipeline import SPREAD_OVER, ListedVenue, spread
from venuerec.app.screens.opening import shut
from venuerec.app.screens.options import ScreenOptions
from venuerec.app.settings import Settings
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.chains import chain_of


class TimelyOptions(ScreenOptions, VenueOptions):
    max_per_category: int | None = Field(
        None, ge=1, le=100, description="Spread the list: so many of each category before any more."
    )


class Heading(TypedDict):
    """An answer of `/recommendations`, but for its items."""

    user_id: str | None
    known_user: bool
    strategy: str
    message: NotRequired[str]


def filters_for(profile: Profile, options: TimelyOptions, settings: Settings) -> Filters:
    filters = options.filters(settings)
    return filters._replace(disliked=profile.venues[profile.disliked], dismissed=profile.details.dismissed)


def page_of(index: Index, venues: Positions, scores: Floats, options: TimelyOptions) -> Positions:
    """Places among the venues, best first."""
    depth = max(options.end, SPREAD_OVER) if options.max_per_category else options.end
    return _paged(index, venues, index.best(venues, scores, depth), options)


def page_of_suggestions(index: Index, venues: Positions, scores: Floats, options: TimelyOptions) -> Positions:
    """The same, without those that are shut, and with further branches of a chain after other venues."""
    wanted = depth = max(options.end, SPREAD_OVER)
    while True:
        places = index.best(venues, scores, depth)
        places = places[~shut(index, venues[places], options.moment)]
        if len(places) >= wanted or depth >= len(venues):
            break
        depth *= 4
    rows = [index.venues.rows[venue] for venue in venues[places[:SPREAD_OVER]].tolist()]
    chains = [chain_of(row.name, row.attributes) for row in rows]
    repeats = [bool(chain) and chain in chains[:n] for n, chain in enumerate(chains)]
    places[:SPREAD_OVER] = places[np.argsort(repeats, kind="stable")]
    return _paged(index, venues, places, options)


def _paged(index: Index, venues: Positions, places: Positions, options: TimelyOptions) -> Positions:
    if options.max_per_category:
        picks = [ListedVenue(venues.item(n), 0, "", place=n) for n in places[:SPREAD_OVER].tolist()]
        places[:SPREAD_OVER] = [pick.place for pick in spread(index, picks, options.max_per_category)]
    return places[options.offset : options.end]


def scored_items(
    index: Index, venues: Positions, scores: Floats, options: TimelyOptions, source: str
) -> list[Any]:
    found = zip(venue_fields(index, venues, options.centre), scores.tolist(), strict=True)
    return [{**fields, "score": score, "source": source, "because": []} for fields, score in found]


def heading_for(
    profile: Profile | None, strategy: str, options: TimelyOptions, index: Index, settings: Settings
) -> Heading:
    user, known = (profile.user_id, profile.known) if profile else (None, False)
    heading = Heading(user_id=user, known_user=known, strategy=strategy)
    if message := options.message(index, settings):
        heading["message"] = message
    return heading
