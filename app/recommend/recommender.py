"""The one entry to recommendations, for routes, commands and evaluation alike."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial

from more_itertools import chunked

from venuerec.app import progress
from venuerec.app.index.eligibility import Filters
from venuerec.app.index.index import ExcerptError, Index
from venuerec.app.index.profile import PostedHistory, known_profile, posted_profile, profile_of
from venuerec.app.index.reading import LiveIndex, read_excerpt
from venuerec.app.recommend.answers import Recommendations, items
from venuerec.app.recommend.explanation import Explanation, explain
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.pipeline import select
from venuerec.app.settings import Settings
from venuerec.app.strategies.base import ListRequest, SimilarUser, Strategy
from venuerec.app.strategies.table import all_strategies
from venuerec.app.training import TRAINED
from venuerec.app.training.loaded import LoadedModels
from venuerec.cypher.aliases import aliases_among
from venuerec.cypher.graph import Graph
from venuerec.cypher.neighbours import find_neighbours
from venuerec.domain.errors import ConflictError, InputError
from venuerec.loaders.geoip import GeoIP

AT_ONCE = 4

Who = str | PostedHistory  # a user's id, or a history


class Recommender:
    """Methods that are given no index bring their own up to date first.

    `research` allows private, everyday and dormant venues, as published evaluations do; no route sets it.
    """

    def __init__(self, graph: Graph, settings: Settings, *, research: bool = False) -> None:
        self.graph = graph
        self.settings = settings
        self._research = research
        self.index = LiveIndex(graph)
        self.models = LoadedModels(graph, settings)
        self.strategies = all_strategies(settings, self.models)
        self.strategy(None)

    def strategy(self, name: str | None) -> tuple[str, Strategy]:
        name = name or self.settings.strategy
        if name not in self.strategies:
            raise InputError(f"There is no strategy {name!r}.", f"Choose from {', '.join(self.strategies)}.")
        return name, self.strategies[name]

    def require_ready(self, name: str) -> None:
        self.strategy(name)
        if name in TRAINED:
            self.models.model(name)

    def filters(self, options: RecommendationOptions) -> Filters:
        filters = options.filters(self.settings)
        if self._research:
            return filters._replace(include_private=True, include_everyday=True, include_dormant=True)
        return filters

    def recommend(
        self,
        who: Who,
        options: RecommendationOptions,
        index: Index | None = None,
        *,
        reasons: bool = True,
        from_memory: bool = False,
    ) -> Recommendations:
        """With `from_memory`, raises `GraphNeededError` rather than wait for Neo4j."""
        request = self.request(index or self.index.current(), who, options, from_memory)
        profile, (name, strategy) = request.profile, self.strategy(options.strategy)
        picks = select(name, strategy, request, options)[options.offset :]
        answer = Recommendations(
            user_id=profile.user_id,
            known_user=profile.known,
            strategy=name,
            items=items(request, picks, options.centre, reasons=reasons),
        )
        if message := options.message(request.index, self.settings):
            answer["message"] = message
        if any(pick.ranking and pick.ranking.approximate for pick in picks):
            answer["approximate"] = True
        return answer

    def recommend_once(self, user: str, options: RecommendationOptions) -> Recommendations:
        """For a process that asks once. A `cosine` list seldom needs more than the neighbours' visits."""
        merged = aliases_among(self.graph.read, [user, *options.candidate, *options.exclude])
        if self.strategy(options.strategy)[0] == "cosine" and not (options.experiment or merged):
            neighbours = find_neighbours(self.graph, options.neighbour_rule(self.settings), user, {})
            with suppress(ExcerptError):
                return self.recommend(user, options, read_excerpt(self.graph, [user, *neighbours.users]))
        with progress.task("Reading the graph"):
            index = self.index.current()
        return self.recommend(user, options, index)

    def recommend_each(
        self,
        users: Iterable[str],
        options: RecommendationOptions,
        index: Index | None = None,
        *,
        reasons: bool = True,
    ) -> Iterator[Recommendations]:
        """In the order given. Several are asked at once, so that Python and Neo4j both keep busy."""
        self.require_ready(
            self.strategy(options.strategy)[0]
        )  # or some might get the model before the newest
        work = partial(self.recommend, options=options, index=index or self.index.current(), reasons=reasons)
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for some in chunked(users, 200):
                yield from threads.map(work, some)

    def explain(
        self, user: str, venue: str, options: RecommendationOptions, index: Index | None = None
    ) -> Explanation:
        request = self.request(index or self.index.current(), user, options)
        name, strategy = self.strategy(options.strategy)
        return explain(name, strategy, request, options, venue)

    def similar_users(
        self, user: str, options: RecommendationOptions, index: Index | None = None
    ) -> list[SimilarUser]:
        request = self.request(index or self.index.current(), user, options)
        known_profile(request.index, user)
        _, strategy = self.strategy(options.strategy or "cosine")
        return strategy.similar_users(request, options.end)[options.offset :]

    @cached_property
    def _geoip(self) -> GeoIP:
        if not self.settings.geoip:
            raise ConflictError("No GeoIP database is set up.", "Name an .mmdb file in VENUEREC_GEOIP.")
        return GeoIP(self.settings.geoip.expanduser())

    def request(
        self, index: Index, who: Who, options: RecommendationOptions, from_memory: bool = False
    ) -> ListRequest:
        profile = profile_of(index, who) if isinstance(who, str) else posted_profile(index, who)
        visited = profile.venues[:0] if options.include_visited else profile.visited
        filters = self.filters(options)._replace(
            visited=visited, disliked=profile.venues[profile.disliked], dismissed=profile.details.dismissed
        )
        ip_place = self._geoip.locate(options.ip) if options.ip else None
        graph = None if from_memory else self.graph
        return ListRequest(index, graph, self.settings, options, profile, filters, ip_place)
