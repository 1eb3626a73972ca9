"""For the members of a group: where the people go who share their venues, from the index alone."""

from collections.abc import Iterator

import numpy as np

from venuerec.app.index.index import Index
from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions
from venuerec.domain.geography import closeness

# Chosen on the validation parts of nyc and gowalla-nyc.
COMPANIONS = 100
CLOSE_KM = 0.3
HALF_TRUSTED = 60  # venues in a history; a short one is often a tourist's, and says little of where they stay
MOST_PLACES = 100  # of the user's own, that distances are measured from


class GraphWalk(Strategy):
    """Three steps: to the user's venues, to their other visitors, and to those visitors' venues.

    It gives no reasons, and spares the query that `cosine` would make for each member.
    """

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        weights = request.weights()
        own, weights = request.profile.venues[weights > 0], weights[weights > 0]
        votes = _votes(request.index, own, request.profile.position)
        if len(venues := (votes > 0).nonzero()[0]):
            scores = votes[venues] * _on_their_way(request.index, own, weights, venues)
            yield Ranking(venues, scores.round(TIE_DECIMALS))


def _votes(index: Index, own: Positions, user: int | None) -> Floats:
    """By venue. A quiet venue says more than a landmark, and a choosy visitor more than a tireless one."""
    table, columns = index.visits, index.visits.columns
    entries = table.at_venues(own)
    entries = entries[columns.approving(entries) & (columns.users[entries] != (-1 if user is None else user))]
    users, places = np.unique(columns.users[entries], return_inverse=True)
    shared = np.bincount(places, index.totals.popularity[columns.venues[entries]] ** -0.5, len(users))
    likeness = (shared / np.sqrt(table.lengths[users])).round(TIE_DECIMALS)
    closest = index.users.best(users, likeness, COMPANIONS)
    entries = table.of_users(users[closest])
    votes = likeness[closest].repeat(table.lengths[users[closest]]) * columns.approving(entries)
    return np.bincount(columns.venues[entries], votes).astype(float)


def _on_their_way(index: Index, own: Positions, weights: Floats, venues: Positions) -> Floats:
    """A factor of 1 or more, for lying close to the user's own venues."""
    usual, points = index.best(own, weights, MOST_PLACES), index.venues.columns.points
    close = weights[usual] @ closeness(points.take(own[usual], axis=0), points.take(venues, axis=0), CLOSE_KM)
    factors: Floats = 1 + close / (close.mean() or 1) * len(usual) / HALF_TRUSTED
    return factors
