"""Venues scored by the visitors that they share with the user's own.

The score is (AᵀA)·u, for the matrix A of who has been where and the history u. Taken as Aᵀ(A·u), it needs
no pair of venues, and so is quick enough to fill a list with.
"""

from typing import NamedTuple

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.strategies.base import ListRequest, Ranking
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions, spans

# In a crowd, a bounded search goes through the quietest of the user's venues, and keeps their closest users.
MOST_VISITS, MOST_USERS = 20_000, 2000


class _Visits(NamedTuple):
    users: Positions
    places: Positions  # among the venues that were asked for


class Cooccurrence(NamedTuple):
    request: ListRequest
    weights: Floats  # of the history
    own: _Visits  # everyone's, to the history's venues
    overlaps: Floats  # by user: A·u

    @classmethod
    def of(cls, request: ListRequest, *, bounded: bool = False) -> "Cooccurrence":
        index, venues, weights = request.index, request.profile.venues, request.weights()
        index.require_whole()
        crowds = index.totals.voters[venues] * (weights > 0)
        if bounded and crowds.sum() > MOST_VISITS:
            quietest = index.best(venues, -crowds, len(venues))
            weights[quietest[crowds[quietest].cumsum().searchsorted(MOST_VISITS) + 1 :]] = 0
        counted = weights.nonzero()[0]
        users, places = _visits_to(index, venues[counted])
        own = _Visits(users, counted[places])
        overlaps = np.bincount(users, weights[own.places], len(index.users)).astype(float, copy=False)
        if bounded and len(users) > MOST_USERS and len(sharing := (overlaps > 0).nonzero()[0]) > MOST_USERS:
            kept = sharing[index.users.best(sharing, overlaps[sharing].round(TIE_DECIMALS), MOST_USERS)]
            overlaps = np.bincount(kept, overlaps[kept], len(overlaps)).astype(float, copy=False)
        return cls(request, weights, own, overlaps)

    def ranking(self, venues: Positions) -> Ranking:
        """Of those among these distinct venues that share a visitor."""
        index, table = self.request.index, self.request.index.visits
        sharing = (self.overlaps > 0).nonzero()[0]
        # The same sum from whichever end has fewer visits to go through.
        if index.totals.voters[venues].sum() < table.lengths[sharing].sum():
            users, places = _visits_to(index, venues)
            scores = np.bincount(places, self.overlaps[users], len(venues))
        else:
            entries = table.of_users(sharing)
            votes = self.overlaps[sharing].repeat(table.lengths[sharing])
            votes *= table.columns.strengths[entries] > 0
            scores = np.bincount(table.columns.venues[entries], votes, len(index.venues.rows))[venues]
        scores = scores.round(TIE_DECIMALS)
        return Ranking(venues[scores > 0], scores[scores > 0], self._contributions)

    def _contributions(self, venues: Positions) -> Floats:
        users, places = _visits_to(self.request.index, venues)
        counted, width = self.overlaps[users] > 0, len(self.weights)
        users, places, by_user = users[counted], places[counted], self.own.users.argsort()
        starts, ends = self.own.users[by_user].searchsorted([users, users + 1])
        cells = places.repeat(ends - starts) * width + self.own.places[by_user[spans(starts, ends - starts)]]
        amounts: Floats = np.bincount(cells, minlength=len(venues) * width).reshape(-1, width) * self.weights
        return amounts


def _visits_to(index: Index, venues: Positions) -> _Visits:
    """Those with any strength, at these distinct venues."""
    columns, entries = index.visits.columns, index.visits.at_venues(venues)
    entries = entries[columns.strengths[entries] > 0]
    places = np.empty(len(index.venues.rows), np.intp)
    places[venues] = np.arange(len(venues))
    return _Visits(columns.users[entries], places[columns.venues[entries]])
