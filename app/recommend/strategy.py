"""The small interface between the strategies and the step that filters and fills."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.settings import Settings
from venuerec.cypher.areas import Circle, Place
from venuerec.cypher.cosine import Contribution
from venuerec.cypher.eligibility import Filters, Listed
from venuerec.cypher.graph import Graph
from venuerec.cypher.users import Profile, read_profile
from venuerec.domain.errors import InputError


class Standing(NamedTuple):
    """The little that filtering must know of a user."""

    known: bool
    visited: list[str]
    dismissed: list[str]


@dataclass
class Subject:
    """Whom a list is for: a stored user, or a history given in the request. Read only as far as needed."""

    graph: Graph
    user_id: str | None
    counts: Mapping[str, float] = field(default_factory=dict)
    ip_place: Place | None = None

    @cached_property
    def profile(self) -> Profile:
        return read_profile(self.graph, self.user_id, self.counts)

    @cached_property
    def standing(self) -> Standing:
        """A strategy whose own query has read this sets it, and so spares a round trip."""
        profile = self.profile
        return Standing(profile.known, [venue.venue_id for venue in profile.history], profile.dismissed)


@dataclass(frozen=True)
class Ask:
    graph: Graph
    settings: Settings
    subject: Subject
    options: RecommendationOptions
    filters: Filters  # a strategy may use them to look in the right place, but need not apply them
    near: Place | None
    reasons: bool = True  # whether contributions will be asked for
    away: Circle | None = None  # set while ranking for a visitor, within this area far from their history


def _no_reasons(venues: Sequence[str]) -> list[list[Contribution]]:
    return [[] for _ in venues]


@dataclass(frozen=True)
class Ranking:
    venues: Sequence[str]  # best first, ties by id; the same order at any depth
    scores: Sequence[float]
    complete: bool = True  # a deeper ranking would hold no more
    contributions: Callable[[Sequence[str]], list[list[Contribution]]] = _no_reasons
    approximate: bool = False
    # Venues that the strategy has already found to pass the request's filters, if those are `lenient`.
    public: Mapping[str, Listed] = field(default_factory=dict)


class SimilarUser(NamedTuple):
    user_id: str
    similarity: float
    common: int


class Strategy(ABC):
    personal = True  # whether the user's taste bears on the ranking
    only_fills = False  # whether the popular venues that fill any list are its whole ranking
    cacheable = True
    slow_at_first = False  # whether an answer may rightly outlast the limit on queries

    @abstractmethod
    def rank(self, ask: Ask, depth: int) -> Ranking:
        """At least `depth` unvisited venues, if so many have a score."""

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        raise InputError("This strategy does not compare users.", "Use cosine, als-geo or als-cluster.")
