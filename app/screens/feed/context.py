"""One request for a feed, with all that its stages share."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from zlib import crc32
from zoneinfo import ZoneInfo

import numpy as np

from venuerec.app.fields import parse_place
from venuerec.app.index.eligibility import in_categories
from venuerec.app.index.index import Index
from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.index.zones import commonest_zone, local_time
from venuerec.app.promotions.applying import LivePromotions, promotions_at
from venuerec.app.recommend.pipeline import NEARBY_KM
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.screens.feed.showings import sunk_venues
from venuerec.app.screens.opening import shut
from venuerec.app.strategies.base import ListRequest, Strategy
from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.geography import Circle, km_between
from venuerec.domain.local_time import HOUR, WEEK_HOURS, zone_at
from venuerec.domain.values import to_time

OUTING = 3 * HOUR


@dataclass(frozen=True)
class FeedRequest:
    base: ListRequest
    options: FeedOptions
    name: str  # of the strategy
    strategy: Strategy

    @property
    def index(self) -> Index:
        return self.base.index

    @cached_property
    def area(self) -> Circle | None:
        centre = self.options.centre
        return None if centre is None else Circle(centre, self.options.radius_km or NEARBY_KM)

    @cached_property
    def usual_venue(self) -> int | None:
        """The user's most visited one that has a location."""
        profile, coordinates = self.base.profile, self.index.venues.columns.coordinates
        own = profile.venues[profile.most_visited_first(self.index)]
        return next(iter(own[~np.isnan(coordinates[own, 0])].tolist()), None)

    @cached_property
    def local_time(self) -> datetime:
        """`at` by the clocks at `near`, or else where the user usually is."""
        moment = self.options.moment
        if not self.options.near and self.usual_venue is not None:
            return local_time(self.index, self.usual_venue, moment)
        near = parse_place(self.options.near) if self.options.near else None
        place = near or self.base.profile.details.home or self.base.ip_place
        return moment.astimezone(ZoneInfo(zone_at(place) if place else commonest_zone(self.index)))

    @cached_property
    def busyness(self) -> float:
        """Everyone's check-ins at this hour of the week, where 1 is the average hour."""
        hour = self.local_time.weekday() * 24 + self.local_time.hour
        return float(usual_hours(self.index).overall[hour] * WEEK_HOURS)

    @cached_property
    def already_out(self) -> bool:
        """Whether the user has checked in during the last hours."""
        profile, time = self.base.profile, to_time(self.options.moment)
        times = profile.last_times[profile.counts > 0]
        return bool(((times > time - OUTING) & (times <= time)).any())

    @cached_property
    def seed(self) -> str:
        return self.options.seed or self.local_time.date().isoformat()

    @cached_property
    def promotions(self) -> LivePromotions:
        return promotions_at(self.base, to_time(self.options.moment))

    @cached_property
    def sunk(self) -> dict[int, float]:
        return sunk_venues(self.base)

    @cached_property
    def liked(self) -> Mask:
        """By venue: whether it is in one of `liked_categories`."""
        liked = np.zeros(len(self.index.venues.rows), np.bool_)
        for venues in in_categories(self.index, self.options.liked_categories):
            liked[venues] = True
        return liked

    def unvisited(self, venues: Positions) -> Mask:
        """Nobody has checked in there, or said that they have been."""
        totals = self.index.totals
        return ~np.logical_or(totals.popularity[venues], totals.dislikes[venues])

    def open(self, venues: Positions) -> Mask:
        return ~shut(self.index, venues, self.options.moment)

    def hour_fit(self, venues: Positions) -> Floats:
        return usual_hours(self.index).fit(self.index, venues, to_time(self.options.moment))

    def km(self, venues: Positions) -> Floats:
        """From `near`; NaN where either place is unknown."""
        if self.area is None:
            return np.full(len(venues), np.nan)
        return km_between(self.index.venues.columns.points.take(venues, axis=0), self.area.point)

    def draws(self, names: list[str]) -> Floats:
        """A number from 0 to 1 for each name, which is the same in every worker for this user and seed."""
        salt = crc32(f"{self.base.profile.user_id} {self.seed}".encode())
        mixed = np.array([crc32(name.encode()) for name in names], np.uint64) | np.uint64(salt << 32)
        for _ in range(2):  # checksums of like names are alike, so their bits are stirred
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
        return mixed / 2.0**64
