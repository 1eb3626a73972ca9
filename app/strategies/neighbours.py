"""A user's neighbours under `cosine`: Cypher finds them, and the index adds up their votes."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from venuerec.app.strategies.base import ListRequest, Ranking
from venuerec.cypher.neighbours import (
    EVERYONE,
    FoundNeighbours,
    NeighbourRule,
    find_neighbours,
    find_neighbours_among,
)
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions
from venuerec.domain.geography import Circle
from venuerec.domain.weights import weigh

# A small graph has few crowds, and can afford to search them all; a large one has many.
LARGE_GRAPH_USERS, EXACT_CROWD, EXACT_CROWD_IF_LARGE = 100_000, 100_000, 30_000
COMPARED_PER_NEIGHBOUR = 7
AT_ONCE = 500  # neighbours, whose visits to the venues in question are laid out as a dense table


class _Votes(NamedTuple):
    """One entry for each pair of some neighbours. A disliked venue weighs 0."""

    voters: Positions  # the neighbour's place among them, ascending
    venues: Positions
    weights: Floats


class Neighbourhood(NamedTuple):
    users: Positions  # the most similar first
    similarities: Floats
    approximate: bool

    @classmethod
    def find(cls, request: ListRequest, rule: NeighbourRule) -> "Neighbourhood":
        crowd = _crowd_limit(request, rule)
        found = _search_crowd(request, rule, crowd) if crowd else search_everyone(request, rule)
        users = request.index.users.locate(found.users)
        known = users >= 0  # a load under way may have written users whom the index has yet to read
        return cls(users[known], np.array(found.similarities)[known], bool(crowd))

    def who_have_been_to(self, request: ListRequest, area: Circle, limit: int) -> "Neighbourhood":
        columns = request.index.venues.columns
        voters, venues, weights = _votes(request, self.users)
        there = area.holds(columns.points)[venues] & ~columns.travel[venues] & (weights > 0)
        kept = np.unique(voters[there])[:limit]
        return self._replace(users=self.users[kept], similarities=self.similarities[kept])

    def ranking(self, request: ListRequest) -> Ranking:
        """A venue's score is the sum over neighbours of similarity × the weight of their visit."""
        votes = _votes(request, self.users)
        similarities = self.similarities[votes.voters]
        totals = np.bincount(votes.venues, similarities * votes.weights)
        venues = (totals > 0).nonzero()[0]
        is_mean = (request.options.aggregate or request.settings.aggregate) == "mean"
        divisors = (
            np.bincount(votes.venues, similarities * (votes.weights > 0)).astype(float) if is_mean else None
        )
        scores = totals[venues] if divisors is None else totals[venues] / divisors[venues]
        contributions = partial(self._contributions, request, votes, divisors)
        return Ranking(venues, scores.round(TIE_DECIMALS), contributions, self.approximate)

    def _contributions(
        self, request: ListRequest, votes: _Votes, divisors: Floats | None, venues: Positions
    ) -> Floats:
        """A neighbour's vote is split among the user's venues as the sum behind their similarity is."""
        own, weights = request.profile.venues, request.weights()
        wanted = np.concatenate([own, venues])
        slots = np.zeros(len(request.index.venues.rows), np.int32)  # slot 0 takes all other venues
        slots[wanted] = np.arange(1, len(wanted) + 1)
        amounts = np.zeros((len(venues), len(own)))
        for start in range(0, len(self.users), AT_ONCE):
            similarities = self.similarities[start : start + AT_ONCE]
            theirs = slice(*votes.voters.searchsorted((start, start + AT_ONCE)))
            table = np.zeros((len(wanted) + 1, len(similarities)))
            table[slots[votes.venues[theirs]], votes.voters[theirs] - start] = votes.weights[theirs]
            shared = table.take(slots[own], axis=0)
            shared *= similarities / np.maximum(weights.dot(shared), 1e-300)
            amounts += table.take(slots[venues], axis=0).dot(shared.T)
        amounts *= weights
        return amounts if divisors is None else amounts / divisors[venues, None]


def search_everyone(request: ListRequest, rule: NeighbourRule) -> FoundNeighbours:
    profile, posted = request.profile, {}
    if profile.posted:
        # Venues that the graph lacks count toward the norm, as they would once they were stored.
        unknown = [n for id_, n in profile.posted.items() if id_ not in request.index.venues.ids.positions]
        weights = request.weights()
        norm = math.sqrt(weights.dot(weights) + (weigh(unknown, rule.weighting) ** 2).sum()) or math.inf
        posted = dict(
            zip(request.index.venues.ids.at(profile.venues), (weights / norm).tolist(), strict=True)
        )
    return find_neighbours(request.connected(), rule, profile.user_id, posted)


def _votes(request: ListRequest, users: Positions) -> _Votes:
    table = request.index.visits
    entries, voters = table.of_users(users), np.arange(len(users)).repeat(table.lengths[users])
    weights = weigh(table.columns.strengths[entries], request.options.weighting or request.settings.weighting)
    return _Votes(voters, table.columns.venues[entries].astype(np.intp), weights)


def _crowd_limit(request: ListRequest, rule: NeighbourRule) -> int | None:
    """The limit, if the user's venues have more visitors between them than an exact search may go through."""
    if request.options.exact or rule.neighbours == EVERYONE:
        return None
    index = request.index
    large = len(index.users.positions) > LARGE_GRAPH_USERS
    limit = request.settings.exact_crowd or (EXACT_CROWD_IF_LARGE if large else EXACT_CROWD)
    return limit if index.totals.voters[request.profile.venues[request.weights() > 0]].sum() > limit else None


def _search_crowd(request: ListRequest, rule: NeighbourRule, limit: int) -> FoundNeighbours:
    """Likely neighbours are sought at the user's quietest venues, and Cypher compares those in full."""
    graph, index, weights = request.connected(), request.index, request.weights()
    own, weights = request.profile.venues[weights > 0], weights[weights > 0] / np.linalg.norm(weights)
    visitors = index.totals.voters[own]
    quietest = index.best(own, -visitors, len(own))
    quietest = quietest[: visitors[quietest].cumsum().searchsorted(2 * limit) + 1]
    by_venue = np.zeros(len(index.venues.rows))
    by_venue[own] = weights
    entries, columns = index.visits.at_venues(own[quietest]), index.visits.columns
    entries = entries[columns.strengths[entries] > 0]
    overlaps = np.bincount(columns.users[entries], by_venue[columns.venues[entries]], len(index.users))
    if request.profile.position is not None:
        overlaps[request.profile.position] = 0
    others = (overlaps > 0).nonzero()[0]
    likeness = (overlaps[others] / np.sqrt(index.visits.lengths[others])).round(TIE_DECIMALS)
    likely = others[index.users.best(others, likeness, COMPARED_PER_NEIGHBOUR * max(rule.neighbours, 100))]
    history = dict(zip(index.venues.ids.at(own), weights.tolist(), strict=True))
    return find_neighbours_among(graph, rule, history, index.users.at(likely))
