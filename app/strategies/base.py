"""What a strategy is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from venuerec.app.index.eligibility import Filters
from venuerec.app.index.index import Index
from venuerec.app.index.profile import Profile
from venuerec.app.settings import Settings
from venuerec.app.strategies.options import StrategyOptions
from venuerec.cypher.graph import Graph
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions
from venuerec.domain.errors import InputError
from venuerec.domain.geography import Circle, Place
from venuerec.domain.weights import weigh

MOST_REASONS = 3


class GraphNeededError(Exception):
    """The request was to be answered from memory alone, and cannot be."""


@dataclass(frozen=True, slots=True)
class ListRequest:
    index: Index
    graph: Graph | None  # None where waiting for Neo4j is not allowed
    settings: Settings
    options: StrategyOptions
    profile: Profile
    filters: Filters  # a strategy may use them to look in the right place, but need not apply them
    ip_place: Place | None = None
    away: Circle | None = None  # set while ranking for a visitor, in this area far from their history

    def weights(self) -> Floats:
        """Of the venues in the history. Travel venues say little about taste, and weigh nothing."""
        weights = weigh(self.profile.strengths, self.options.weighting or self.settings.weighting)
        return weights * ~self.index.venues.columns.travel[self.profile.venues]

    def connected(self) -> Graph:
        if not self.graph:
            raise GraphNeededError
        return self.graph


class Ranking(NamedTuple):
    venues: Positions  # those that have a score, eligible or not, in any order
    scores: Floats | Positions
    # Some of these venues × the history's venues: what each of the latter adds to each score.
    contributions: Callable[[Positions], Floats] | None = None
    approximate: bool = False
    # Given if `venues` are best first, and their reasons are worked out already.
    reasons: Positions | None = None

    def reasons_for(self, request: ListRequest, chosen: Positions) -> Positions:
        """For each of the chosen among `venues`, the history's venues that add most, and then -1."""
        if self.reasons is not None:
            return self.reasons[chosen]
        index, own, venues = request.index, request.profile.venues, self.venues[chosen]
        if not self.contributions:
            return np.zeros((len(venues), 0), np.intp)
        by_id = index.venues.ids.order[own].argsort()
        amounts, own = self.contributions(venues).take(by_id, axis=1), own[by_id]
        shown = (amounts > 0) & ~index.venues.columns.hidden[own] & (venues[:, None] != own)
        left = np.where(shown, amounts.round(TIE_DECIMALS), -1)
        reasons, rows = np.empty((len(venues), min(MOST_REASONS, len(own))), np.intp), np.arange(len(venues))
        for column in reasons.T:  # quicker than sorting every row
            largest = left.argmax(axis=1)
            column[:] = np.where(left[rows, largest] < 0, -1, own[largest])
            left[rows, largest] = -1
        return reasons


class SimilarUser(NamedTuple):
    user_id: str
    similarity: float
    common: int


class Strategy(ABC):
    personal = True  # whether the user's taste bears on the ranking
    only_fills = False  # whether the popular venues that fill any list are its whole ranking
    fills_from_item = False  # whether `item` fills its short lists, ahead of the popular venues
    slow_at_first = False  # whether an answer may rightly outlast the limit on queries

    @abstractmethod
    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        """The last is whole. Any before it hold only its best venues, and spare it if enough of them pass."""

    def rough_scores(self, request: ListRequest) -> Floats | None:
        """By venue, a quick estimate of the chance of a visit, if the strategy has one. 0 is "not known"."""
        return None

    def may_reuse(self, user: str) -> bool:
        """Whether it has kept work for this user. That work may yet turn out to be out of date."""
        return False

    def similar_users(self, request: ListRequest, limit: int) -> list[SimilarUser]:
        raise InputError("This strategy does not compare users.", "Use cosine, als-geo or als-cluster.")
