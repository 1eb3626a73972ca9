"""For the members of a group: where the people go who share their venues, from the index alone."""

from collections.abc import Iterator

import numpy as np

from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.domain.arrays import TIE_DECIMALS

COMPANIONS = 100


class GraphWalk(Strategy):
    """Three steps: to the user's venues, to their other visitors, and to those visitors' venues.

    It is about as accurate as `cosine`, gives no reasons, and spares a query for each member.
    """

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        index, own = request.index, request.profile.venues[request.weights() > 0]
        table, columns = index.visits, index.visits.columns
        entries = table.at_venues(own)
        entries = entries[columns.approving(entries) & (columns.users[entries] != request.profile.position)]
        # A quiet venue says more than a landmark, and a choosy visitor more than one who goes everywhere.
        users, places = np.unique(columns.users[entries], return_inverse=True)
        shared = np.bincount(places, index.totals.popularity[columns.venues[entries]] ** -0.5, len(users))
        likeness = (shared / np.sqrt(table.lengths[users])).round(TIE_DECIMALS)
        closest = index.users.best(users, likeness, COMPANIONS)
        entries = table.of_users(users[closest])
        votes = likeness[closest].repeat(table.lengths[users[closest]]) * columns.approving(entries)
        scores = np.bincount(columns.venues[entries], votes).round(TIE_DECIMALS)
        venues = (scores > 0).nonzero()[0]
        yield Ranking(venues, scores[venues])
