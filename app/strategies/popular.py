"""`popular` and `trending`: what everyone does, for those of whom nothing is known."""

import time
from collections.abc import Hashable, Iterator
from threading import Lock

import numpy as np
from cachetools import TLRUCache

from venuerec.app.index.index import Index
from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.domain.present import present
from venuerec.domain.values import DAY, latest_allowed

CHEAP_SECONDS, LONGEST_KEPT_SECONDS = 0.002, 45


class Popular(Strategy):
    """Ranks nothing, which leaves the whole list to the filling that every strategy gets."""

    personal = False
    only_fills = True

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        return iter(())


class Trending(Strategy):
    personal = False

    def __init__(self) -> None:
        self._lock = Lock()
        self._rankings: TLRUCache[Hashable, tuple[Ranking, float]] = TLRUCache(8, self._expiry)

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        index, days = request.index, request.options.days
        key = index.numbering, index.cursor.catalogue, days
        with self._lock:
            if not (kept := self._rankings.get(key)):
                started = time.thread_time()
                kept = self._rankings[key] = _recent_visitors(index, days), time.thread_time() - started
        ranking = kept[0]
        known = ranking.venues.searchsorted(len(index.venues.rows))  # it may come from a newer index
        yield Ranking(ranking.venues[:known], ranking.scores[:known])

    @staticmethod
    def _expiry(_key: Hashable, kept: tuple[Ranking, float], now: float) -> float:
        """Kept in proportion to its cost, so that a small graph is always counted afresh."""
        seconds = kept[1]
        return now + (0 if seconds < CHEAP_SECONDS else min(100 * seconds, LONGEST_KEPT_SECONDS))


def _recent_visitors(index: Index, days: float) -> Ranking:
    """A check-in later than the present is as recent as any, but is one visitor like any other."""
    entries, columns = index.visits.of_everyone(), index.visits.columns
    entries = entries[columns.been[entries]]  # views of an old export's venues must not move its present
    times = columns.last_times[entries].astype(np.int64, copy=False)
    now = present(columns.users[entries], times)
    recent = (
        entries[:0] if now is None else entries[(times > now - int(days * DAY)) & (times <= latest_allowed())]
    )
    visitors = np.bincount(columns.venues[recent[columns.approving(recent)]])
    venues = visitors.nonzero()[0]
    return Ranking(venues, visitors[venues])
