"""What a worker holds, and how its routes run blocking work without ever hanging."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ParamSpec, TypeVar

from fastapi import Request

from venuerec.app.api.conversion_metrics import ConversionMetrics
from venuerec.app.api.freshness import Freshness
from venuerec.app.api.queues import WorkQueue
from venuerec.app.experiments.conversions import conversions
from venuerec.app.experiments.serving import RecommenderWithExperiments
from venuerec.app.index.index import Index
from venuerec.app.recommend.answers import Recommendations
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.settings import Settings
from venuerec.app.strategies.base import GraphNeededError
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import UnavailableError

LONGEST_SECONDS = 120
PROBE_SECONDS = 1.2
WAITING_SHARE = 0.6  # of `query_seconds`: work that has not begun by then might not end in time

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Service:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph = graph
        self.settings = settings
        self.recommender = RecommenderWithExperiments(graph, settings)
        self.freshness = Freshness(self.recommender.index)
        self._writes = WorkQueue("write", 8)
        self._queries = WorkQueue("query", 8)
        self._models = WorkQueue("model", 2)  # they hardly wait, so more would only share the interpreter
        self._long = WorkQueue("long", 8)
        self._probes = WorkQueue("probe", 2)
        self.conversion_metrics = ConversionMetrics(
            lambda days: self.run_long(conversions, graph, settings, days)
        )
        self._waiting_seconds = WAITING_SHARE * settings.query_seconds

    def close(self) -> None:
        for part in (self.freshness, self._writes, self._queries, self._models, self._long, self._probes):
            part.close()

    async def index(self) -> Index:
        """For a route that needs only a glance at it."""
        return await _within(self.settings.query_seconds, self.freshness.index())

    async def read(
        self, work: Callable[[Index], Result], *, long: bool = False, early: bool = False
    ) -> Result:
        """With `early`, the work may begin before the index is known to be current, and so may run twice."""
        return await self._read(self._long if long else self._queries, work, early)

    async def read_with_strategy(
        self, work: Callable[[Index], Result], options: RecommendationOptions
    ) -> Result:
        return await self._read(self._queue_for(options), work, not options.experiment)

    async def recommend(self, user: str, options: RecommendationOptions) -> tuple[Recommendations, bool]:
        """Also says whether earlier work was used again."""
        work = partial(self.recommender.recommend, user, options)
        _, strategy = self.recommender.strategy(options.strategy)
        if options.experiment or not strategy.may_reuse(user):
            return await self.read_with_strategy(work, options), False
        arrived, index = _now(), await self.index()
        try:
            answer = work(index, from_memory=True)  # which takes too little time to be worth a thread
        except GraphNeededError:
            return await self._run(self._queries, partial(work, index), arrived), False
        return answer, answer["known_user"]

    async def write(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        result = await self._run(self._writes, partial(work, *args, **kwargs), _now())
        self.freshness.note_write()
        return result

    async def run(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """For work on the graph itself."""
        return await self._run_on_graph(self._queries, partial(work, *args, **kwargs))

    async def run_long(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """The same, for work that may rightly take long."""
        return await self._run_on_graph(self._long, partial(work, *args, **kwargs))

    async def probe(self, work: Callable[[], Result], seconds: float = PROBE_SECONDS) -> Result:
        """For a quick look at the leader, however busy the other threads are."""
        return await _within(seconds, self._probes.run(work, _now() + seconds))

    def _queue_for(self, options: RecommendationOptions) -> WorkQueue:
        _, strategy = self.recommender.strategy(options.strategy)
        # An experiment may assign any strategy.
        return self._models if strategy.slow_at_first else self._long if options.experiment else self._queries

    async def _read(self, queue: WorkQueue, work: Callable[[Index], Result], early: bool) -> Result:
        arrived = _now()
        # Beginning during the check hides a round trip. It may be in vain, which a busy worker cannot afford.
        if not (early and queue.idle and (likely := self.freshness.likely_index)):
            return await self._run(queue, partial(work, await self.index()), arrived)
        begun = asyncio.create_task(self._run(queue, partial(work, likely), arrived))
        try:
            if (index := await self.index()) is likely:
                return await begun
        finally:
            if not begun.cancel() and not begun.cancelled():
                begun.exception()  # or asyncio would log one that came of an old index
        return await self._run(queue, partial(work, index), arrived)

    async def _run_on_graph(self, queue: WorkQueue, work: Callable[[], Result]) -> Result:
        def up_to_date() -> Result:
            self.graph.catch_up()
            return work()

        return await self._run(queue, up_to_date, _now())

    async def _run(self, queue: WorkQueue, work: Callable[[], Result], arrived: float) -> Result:
        running = queue.run(work, arrived + self._waiting_seconds)
        if queue is self._long or queue is self._models:
            return await _within(LONGEST_SECONDS, self._while_neo4j_answers(running), arrived)
        return await _within(self.settings.query_seconds, running, arrived)

    async def _while_neo4j_answers(self, work: Awaitable[Result]) -> Result:
        running = asyncio.ensure_future(work)
        try:
            while not (await asyncio.wait([running], timeout=PROBE_SECONDS))[0]:
                await self.probe(self.graph.ping)
            return running.result()
        finally:
            running.cancel()


def _now() -> float:
    return asyncio.get_running_loop().time()


async def _within(seconds: float, running: Awaitable[Result], since: float | None = None) -> Result:
    try:
        async with asyncio.timeout_at((since or _now()) + seconds):
            return await running
    except TimeoutError:
        raise UnavailableError(
            f"There was no answer within {seconds:g} seconds: Neo4j is down or busy, or the work is long.",
            "Try again shortly, or ask for less.",
        ) from None


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
