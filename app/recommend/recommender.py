"""The one entry to recommendations, for routes, commands and evaluation alike."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial

from more_itertools import chunked

from venuerec.app.experiments.assignment import assignment_for
from venuerec.app.recommend.answers import Recommendations, items
from venuerec.app.recommend.cosine import Cosine
from venuerec.app.recommend.crowd import Popular, Trending
from venuerec.app.recommend.explanation import Explanation, explain
from venuerec.app.recommend.item import Item
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.pools import Pools
from venuerec.app.recommend.selection import select
from venuerec.app.recommend.strategy import Ask, SimilarUser, Strategy, Subject
from venuerec.app.recommend.trained import Trained
from venuerec.app.settings import Settings
from venuerec.app.training import TRAINED
from venuerec.app.training.shelf import Shelf
from venuerec.cypher.eligibility import Filters
from venuerec.cypher.graph import Graph
from venuerec.cypher.users import unknown_user
from venuerec.domain.errors import ConflictError, InputError
from venuerec.loaders.geoip import GeoIP

AT_ONCE = 4

Who = str | Mapping[str, float]  # a user's id, or a history as counts by venue


class Recommender:
    """`include_private` lifts the private rule, as published evaluations do; no route sets it."""

    def __init__(self, graph: Graph, settings: Settings, *, include_private: bool = False) -> None:
        self.graph = graph
        self.settings = settings
        self._include_private = include_private
        self._pools = Pools(graph)
        self.shelf = Shelf(graph, settings)
        self.strategies: dict[str, Strategy] = {
            "cosine": Cosine(),
            "item": Item(),
            "popular": Popular(),
            "trending": Trending(),
            **{name: Trained(name, self.shelf) for name in TRAINED},
        }
        self.strategy(None)

    def strategy(self, name: str | None) -> tuple[str, Strategy]:
        name = name or self.settings.strategy
        if name not in self.strategies:
            raise InputError(f"There is no strategy {name!r}.", f"Choose from {', '.join(self.strategies)}.")
        return name, self.strategies[name]

    @property
    def edition(self) -> object:
        """Changes whenever a strategy does, as when a new model is published."""
        return self.shelf.edition

    def repeatable(self, options: RecommendationOptions) -> bool:
        """Whether the same request may get the same answer while nothing is written."""
        return not (options.ip or options.experiment) and self.strategy(options.strategy)[1].cacheable

    def recommend(self, who: Who, options: RecommendationOptions, *, reasons: bool = True) -> Recommendations:
        ask = self._ask(who, options, reasons)
        assigned = assignment_for(self.graph, ask.subject.user_id, options)
        name, strategy = self.strategy((assigned or options).strategy)
        picks = select(name, strategy, ask)[options.offset :]
        answer = Recommendations(
            user_id=ask.subject.user_id,
            known_user=ask.subject.standing.known,
            strategy=name,
            items=items(picks, ask.near, reasons=reasons),
        )
        if any(pick.ranking and pick.ranking.approximate for pick in picks):
            answer["approximate"] = True
        if assigned:
            assigned.record(self.graph, [pick.venue.venue_id for pick in picks])
            answer["variant"] = assigned.variant
        return answer

    def recommend_each(
        self, users: Iterable[str], options: RecommendationOptions, *, reasons: bool = True
    ) -> Iterator[Recommendations]:
        """In the order given. Several are asked at once, so that Python and Neo4j both keep busy."""
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for some in chunked(users, 200):
                yield from threads.map(partial(self.recommend, options=options, reasons=reasons), some)

    def explain(self, user: str, venue: str, options: RecommendationOptions) -> Explanation:
        assigned = assignment_for(self.graph, user, options)
        return explain(*self.strategy((assigned or options).strategy), self._ask(user, options), venue)

    def similar_users(self, user: str, options: RecommendationOptions) -> list[SimilarUser]:
        ask = self._ask(user, options)
        found = self.strategy(options.strategy or "cosine")[1].similar_users(ask, options.end)
        if not ask.subject.standing.known:
            raise unknown_user(user)
        return found[options.offset :]

    def filters(self, options: RecommendationOptions) -> Filters:
        return replace(options.filters(self.settings), include_private=self._include_private)

    @cached_property
    def _geoip(self) -> GeoIP:
        if not self.settings.geoip:
            raise ConflictError("No GeoIP database is set up.", "Name an .mmdb file in VENUEREC_GEOIP.")
        return GeoIP(self.settings.geoip.expanduser())

    def _ask(self, who: Who, options: RecommendationOptions, reasons: bool = True) -> Ask:
        subject = Subject(self.graph, who) if isinstance(who, str) else Subject(self.graph, None, who)
        if options.ip:
            subject.ip_place = self._geoip.locate(options.ip)
        filters = self._pools.narrowed(self.filters(options))
        return Ask(self.graph, self.settings, subject, options, filters, options.point, reasons)
