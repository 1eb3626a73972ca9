"""What a worker holds, and how its routes run blocking work without ever hanging."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from fastapi import Request

from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import UnavailableError

THREADS = 16
LONGEST_SECONDS = 120
PROBE_SECONDS = 1.2

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Service:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph = graph
        self.settings = settings
        self.recommender = Recommender(graph, settings)
        self._threads = ThreadPoolExecutor(THREADS, "request")
        # Checks have threads of their own, so that a queue of slow requests cannot hold them up.
        self._check_threads = ThreadPoolExecutor(4, "check")

    def close(self) -> None:
        for threads in (self._threads, self._check_threads):
            threads.shutdown(wait=False, cancel_futures=True)

    async def run(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        return await _within(self.settings.query_seconds, self._start(partial(work, *args, **kwargs)))

    async def run_long(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """For work that may rightly take long: waits for as long as Neo4j shows signs of life."""

        async def watch(running: "asyncio.Future[Result]") -> Result:
            try:
                while not (await asyncio.wait([running], timeout=PROBE_SECONDS))[0]:
                    await self.check(self.graph.ping, PROBE_SECONDS)
                return running.result()
            finally:
                running.cancel()

        return await _within(LONGEST_SECONDS, watch(self._start(partial(work, *args, **kwargs))))

    async def run_strategy(
        self, work: Callable[[RecommendationOptions], Result], options: RecommendationOptions
    ) -> Result:
        """With as much time as the strategy in `options` may need."""
        _, strategy = self.recommender.strategy(options.strategy)
        slow = strategy.slow_at_first or options.experiment  # which may assign any strategy
        return await (self.run_long if slow else self.run)(work, options)

    async def check(self, work: Callable[[], Result], seconds: float | None = None) -> Result:
        """For a quick look at the leader."""
        running = asyncio.get_running_loop().run_in_executor(self._check_threads, work)
        return await _within(seconds or self.settings.query_seconds / 2, running)

    def _start(self, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        def up_to_date() -> Result:
            self.graph.catch_up()
            return work()

        return asyncio.get_running_loop().run_in_executor(self._threads, up_to_date)


async def _within(seconds: float, running: Awaitable[Result]) -> Result:
    try:
        async with asyncio.timeout(seconds):
            return await running
    except TimeoutError:
        raise UnavailableError(
            f"Neo4j did not answer within {seconds:g} seconds.", "Try again shortly, or ask for less."
        ) from None


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
