"""Conversions for Prometheus. Counting them reads every showing, so a scrape does not wait long for it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from venuerec.app.experiments.conversions import Conversions, Period
from venuerec.domain.errors import UnavailableError

DAYS = 14  # seven that are final, and seven that can still earn visits
WAIT_SECONDS = 1.0
REST = 100  # times as long as the last count took, so that counting takes at most 1% of the time
CHEAP_SECONDS = 0.05

_log = logging.getLogger("venuerec")


class ConversionMetrics:
    """They come from the graph, so each worker has the whole, and none are summed."""

    def __init__(self, count: Callable[[Period], Awaitable[Conversions]]) -> None:
        self._count = count
        self._latest: Conversions | None = None
        self._counting: asyncio.Task[None] | None = None
        self._due = 0.0

    async def text(self) -> bytes:
        if not self._counting and time.monotonic() >= self._due:
            self._counting = asyncio.create_task(self._count_again())
            await asyncio.wait([self._counting], timeout=WAIT_SECONDS)
        return generate_latest(self)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        if not (latest := self._latest):
            return
        labels = ["source", "days_ago"]
        shown = GaugeMetricFamily("venuerec_shown_venues", "Venues that the app showed.", labels=labels)
        visited = GaugeMetricFamily("venuerec_visited_venues", "Of those, the ones visited.", labels=labels)
        rate = GaugeMetricFamily(
            "venuerec_visits_per_shown", f"Visited over shown, in {DAYS} days.", labels=["source"]
        )
        filling = GaugeMetricFamily(
            "venuerec_filling_share",
            "The share of venues shown that only filled a list.",
            labels=["days_ago"],
        )
        for one in latest.sources:
            rate.add_metric([one.source], one.rate or 0)
        for days_ago, day in enumerate(reversed(latest.days)):
            if day.filling_share is not None:
                filling.add_metric([str(days_ago)], day.filling_share)
            for one in day.sources:
                shown.add_metric([one.source, str(days_ago)], one.shown)
                visited.add_metric([one.source, str(days_ago)], one.visited)
        yield from (shown, visited, rate, filling)

    async def _count_again(self) -> None:
        began = time.monotonic()
        try:
            self._latest = await self._count(Period(days=DAYS, until=datetime.now(UTC).date()))
        except UnavailableError:
            pass  # the other metrics matter most in an outage
        except Exception:
            _log.exception("conversions could not be counted")
        seconds = time.monotonic() - began
        self._due = began + (0 if seconds < CHEAP_SECONDS else min(REST * seconds, 3600))
        self._counting = None
