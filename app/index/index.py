"""The index at one point of the change feed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from venuerec.app.index.ids import Ids
from venuerec.app.index.sample import Sample
from venuerec.app.index.venues import VenueTable
from venuerec.app.index.visits import VisitColumns, VisitTable
from venuerec.cypher.changes import Cursor
from venuerec.cypher.store import Stats
from venuerec.cypher.venues import unknown_venue
from venuerec.domain.aliases import Aliases
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Mask, Positions
from venuerec.domain.counting import plain_number
from venuerec.domain.dormancy import Lifetimes
from venuerec.domain.geography import Place
from venuerec.domain.privacy import is_private
from venuerec.domain.values import NO_TIME


class ExcerptError(Exception):
    """The answer needs more of the graph than this index has."""


class UserDetails(NamedTuple):
    home: Place | None = None
    located_by_ip: bool = False
    dismissed: tuple[str, ...] = ()


class VenueTotals(NamedTuple):
    """By venue. With check-ins alone, `popularity` = `voters` = `visitors`, and `strength` = `checkins`."""

    visitors: Positions
    checkins: Floats
    most: Floats  # check-ins of any one visitor
    popularity: Positions  # users who liked it, or went and did not dislike it
    dislikes: Positions
    voters: Positions  # users with any strength there
    strength: Floats
    squares: Floats  # of strengths
    # From the check-ins that have a time. All three are 0 where there is none.
    timed_visitors: Positions
    first_times: Positions
    last_times: Positions

    @classmethod
    def of(cls, pairs: VisitColumns, size: int) -> "VenueTotals":
        def users(which: Mask) -> Positions:
            return np.bincount(pairs.venues[which], minlength=size)

        def total(terms: Floats) -> Floats:
            return np.bincount(pairs.venues, terms, size).astype(float)

        timed = (pairs.counts > 0) & (pairs.last_times != NO_TIME)

        def extreme(choose: np.ufunc, times: Positions) -> Positions:
            venues, times, found = pairs.venues[timed], times[timed], np.zeros(size, np.int64)
            found[venues] = times
            choose.at(found, venues, times)
            return found

        most = np.zeros(size)
        np.maximum.at(most, pairs.venues, pairs.counts)
        return cls(
            visitors=users(pairs.counts > 0),
            checkins=total(pairs.counts).round(TIE_DECIMALS),
            most=most,
            popularity=users(pairs.approving()),
            dislikes=users(pairs.disliked),
            voters=users(pairs.strengths > 0),
            strength=total(pairs.strengths).round(TIE_DECIMALS),
            squares=total(pairs.strengths**2),
            timed_visitors=users(timed),
            first_times=extreme(np.minimum, pairs.first_times),
            last_times=extreme(np.maximum, pairs.last_times),
        )


_NO_TOTALS = VenueTotals.of(VisitColumns(), 0)


@dataclass(frozen=True, eq=False)
class Index:
    """It never changes, so a request sees one state of the graph throughout, and threads need no lock."""

    cursor: Cursor
    numbering: object = field(default_factory=object)  # the same in all indexes whose positions agree
    users: Ids = field(default_factory=Ids)
    versions: Positions = field(default_factory=lambda: np.zeros(0, np.int64))  # by user
    details: dict[str, UserDetails] = field(default_factory=dict)  # of the users who have any
    visits: VisitTable = field(default_factory=VisitTable)
    venues: VenueTable = field(default_factory=VenueTable)
    totals: VenueTotals = _NO_TOTALS
    aliases: Aliases = field(default_factory=Aliases)
    sample: Sample = field(default_factory=Sample)
    whole: bool = True  # False for an excerpt
    read_as_dormant: Mask | None = None  # for an excerpt, which holds too little to tell

    @cached_property
    def private(self) -> Mask:
        """Until a load ends, any of its new venues may yet turn out to be."""
        columns, totals = self.venues.columns, self.totals
        return columns.loading | is_private(
            columns.residence, columns.categorised, columns.withheld, totals.visitors, totals.most
        )

    @cached_property
    def dormant(self) -> Mask:
        if self.read_as_dormant is not None:
            return self.read_as_dormant
        totals = self.totals
        if daily := self.sample.daily:
            return daily.dormant(Lifetimes(totals.timed_visitors, totals.first_times, totals.last_times))
        return np.zeros(len(self.venues.rows), np.bool_)

    @cached_property
    def only_disliked(self) -> Mask:
        disliked: Mask = (self.totals.popularity == 0) & (self.totals.dislikes > 0)
        return disliked

    def find_venues(self, ids: Iterable[str]) -> Positions:
        """Those that a request names."""
        return self.venues.ids.find(map(self.aliases.venue, ids))

    def venue(self, id_: str) -> int:
        id_ = self.aliases.venue(id_)
        if id_ not in self.venues.ids.positions:
            raise unknown_venue(id_)
        return self.venues.ids.positions[id_]

    def best(self, venues: Positions, scores: Floats | Positions, limit: int) -> Positions:
        return self.venues.ids.best(venues, scores, limit)

    def require_whole(self) -> None:
        if not self.whole:
            raise ExcerptError

    def stats(self) -> Stats:
        columns = self.visits.columns
        feedback = self.visits.current(columns.has_feedback[: self.visits.size].nonzero()[0])
        return Stats(
            users=len(self.users.positions),
            venues=len(self.venues.ids.positions),
            visits=int(self.totals.visitors.sum()),
            checkins=plain_number(round(float(self.totals.checkins.sum()), TIE_DECIMALS)),
            travel_venues=int(self.venues.columns.travel.sum()),
            feedback=len(feedback),
            dislikes=int(columns.disliked[feedback].sum()),
        )
