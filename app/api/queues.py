"""Blocking work waits its turn here, and is refused undone if its turn does not come in time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from venuerec.domain.errors import UnavailableError

MOST_WAITING = 500
PAUSE_SECONDS = 1.0  # before a refusal at the door, lest clients that retry at once take up the core

Result = TypeVar("Result")


class WorkQueue:
    """Each kind of work has its own, so a flood of one kind delays no other."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self._waiting = 0

    @property
    def idle(self) -> bool:
        return not self._waiting

    async def run(self, work: Callable[[], Result], begin_by: float) -> Result:
        """`begin_by` is on the event loop's clock."""
        loop = asyncio.get_running_loop()
        if self._waiting >= MOST_WAITING:
            await asyncio.sleep(min(PAUSE_SECONDS, begin_by - loop.time()))
            raise _overloaded()
        job = self._threads.submit(work)
        expiry = loop.call_at(begin_by, job.cancel)  # which does nothing once the job has begun
        self._waiting += 1
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise _overloaded() from None
        finally:
            self._waiting -= 1
            expiry.cancel()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _overloaded() -> UnavailableError:
    return UnavailableError("The service has more requests than it can answer in time.", "Try again shortly.")
