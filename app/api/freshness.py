"""Gives each request an index that has every write acknowledged before the request arrived."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from venuerec.app.index.index import Index
from venuerec.app.index.reading import LiveIndex
from venuerec.domain.errors import UnavailableError

POLL_SECONDS = 0.5
GATHERING_TURNS = 3  # of the event loop: what a request on its way from the socket needs to join a call

Result = TypeVar("Result")
_log = logging.getLogger("venuerec")


class SharedCall(Generic[Result]):
    """One call at a time serves all who asked before it began, and nobody who asked after."""

    def __init__(self, work: Callable[[], Result], threads: ThreadPoolExecutor) -> None:
        self._work = work
        self._threads = threads
        self._waiting: list[asyncio.Future[Result]] = []
        self._calling: asyncio.Task[None] | None = None

    def __call__(self) -> "asyncio.Future[Result]":
        self._waiting.append(answer := asyncio.get_running_loop().create_future())
        self._calling = self._calling or asyncio.create_task(self._serve())
        return answer

    @property
    def about_to_begin(self) -> bool:
        return bool(self._waiting)

    async def _serve(self) -> None:
        while self._waiting:
            for _ in range(GATHERING_TURNS):
                await asyncio.sleep(0)
            waiting, self._waiting = self._waiting, []
            call = asyncio.get_running_loop().run_in_executor(self._threads, self._work)
            try:
                result = await call
            except Exception as error:
                for answer in _open(waiting):
                    answer.set_exception(error)
            else:
                for answer in _open(waiting):
                    answer.set_result(result)
        self._calling = None


def _open(answers: "list[asyncio.Future[Result]]") -> "list[asyncio.Future[Result]]":
    """Those whose requests have not been given up."""
    return [answer for answer in answers if not answer.done()]


class Freshness:
    def __init__(self, live: LiveIndex) -> None:
        # Threads of their own, so that a queue of slow requests cannot hold them up.
        self._threads = ThreadPoolExecutor(3, "freshness")
        self._check = SharedCall(live.if_current, self._threads)
        self._catch_up = SharedCall(live.catch_up, self._threads)
        self._follow_loads = SharedCall(partial(live.catch_up, loads=True), self._threads)
        self._live = live
        self._written = False

    @property
    def likely_index(self) -> Index | None:
        """What `index` will return, unless another process has written."""
        return None if self._written else self._live.latest

    def note_write(self) -> None:
        """This worker has written, so the next request need not ask whether anyone has."""
        self._written = True

    async def index(self) -> Index:
        written, self._written = self._written, False
        if written or self._catch_up.about_to_begin:
            return await self._catch_up()
        return await self._check() or await self._catch_up()

    async def keep_following(self) -> None:
        """Reads a load as it is written, so that little is left when its end makes requests wait."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self._follow_loads()
            except UnavailableError:
                pass  # requests meet the same outage, and report it
            except Exception:
                _log.exception("the index could not follow the graph")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
