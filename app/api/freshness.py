"""Whether an answer computed earlier still holds.

Each lock counts the writes made under it, and a user carries the count of their last write. An answer
is stamped with the counts known to be committed before it was computed. It holds while the catalogue's
token is the same and the user's last write is within the stamp.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from venuerec.app.api.service import Service
from venuerec.cypher.locks import STRIPES, stripe_of
from venuerec.cypher.versions import read_user_versions, read_write_counts
from venuerec.domain.errors import UnavailableError

POLL_SECONDS = 1.0
GATHERING_TURNS = 3  # of the event loop: what a request on its way from the socket needs to join a check
OTHERS_SECONDS = 55.0  # how long other users' check-ins may go unseen; the promise is a minute


class Stamp(NamedTuple):
    catalogue: str
    own_writes: int
    all_writes: int
    strategies: object
    taken: float


class Freshness:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._catalogue = ""
        self._writes = [0] * STRIPES
        self._polled = 0.0
        self._waiting: dict[str, list[asyncio.Future[tuple[str, int]]]] = {}
        self._checking: asyncio.Task[None] | None = None

    def stamp(self, user: str) -> Stamp:
        """Take it before computing the answer."""
        strategies = self._service.recommender.edition
        writes = self._writes
        return Stamp(self._catalogue, writes[stripe_of(user)], sum(writes), strategies, time.monotonic())

    async def holds(self, user: str, stamp: Stamp) -> bool:
        now = time.monotonic()
        quiet = stamp.all_writes == sum(self._writes) and now - self._polled < OTHERS_SECONDS
        if stamp.strategies != self._service.recommender.edition or not (
            quiet or now - stamp.taken < OTHERS_SECONDS
        ):
            return False
        answer = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(user, []).append(answer)
        self._checking = self._checking or asyncio.create_task(self._check_for_all_waiting())
        catalogue, version = await answer
        return bool(catalogue == stamp.catalogue and version <= stamp.own_writes)

    async def poll(self) -> None:
        began = time.monotonic()
        catalogue, writes = await self._service.check(partial(read_write_counts, self._service.graph))
        self._learn(catalogue)
        self._writes, self._polled = list(map(max, self._writes, writes)), began

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(UnavailableError):
                await self.poll()

    async def _check_for_all_waiting(self) -> None:
        """One query at a time serves all who arrived before it began, and nobody who arrived after."""
        while self._waiting:
            for _ in range(GATHERING_TURNS):
                await asyncio.sleep(0)
            waiting, self._waiting = self._waiting, {}
            try:
                check = partial(read_user_versions, self._service.graph, list(waiting))
                catalogue, versions = await self._service.check(check)
            except Exception as error:
                for answer in _open(*waiting.values()):
                    answer.set_exception(error)
                continue
            self._learn(catalogue)
            for (user, answers), version in zip(waiting.items(), versions, strict=True):
                stripe = stripe_of(user)
                self._writes[stripe] = max(self._writes[stripe], version or 0)
                for answer in _open(answers):
                    answer.set_result((catalogue, version or 0))
        self._checking = None

    def _learn(self, catalogue: str) -> None:
        if catalogue != self._catalogue:  # perhaps another database, whose counts are lower
            self._catalogue, self._writes, self._polled = catalogue, [0] * STRIPES, 0.0


def _open(*groups: "list[asyncio.Future[tuple[str, int]]]") -> "list[asyncio.Future[tuple[str, int]]]":
    """Those whose requests have not been given up."""
    return [answer for group in groups for answer in group if not answer.done()]
