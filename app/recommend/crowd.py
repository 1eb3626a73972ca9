"""`popular` and `trending`: what everyone does, for those of whom nothing is known."""

import time
from threading import Lock

from cachetools import TLRUCache

from venuerec.app.recommend.strategy import Ask, Ranking, Strategy
from venuerec.cypher.trending import recent_visitors


class Popular(Strategy):
    """Ranks nothing, which leaves the whole list to the filling that every strategy gets."""

    personal = False
    only_fills = True

    def rank(self, ask: Ask, depth: int) -> Ranking:
        return Ranking([], [])


class Trending(Strategy):
    personal = False
    cacheable = False  # the ranking may be up to a minute old already

    def __init__(self) -> None:
        self._lock = Lock()
        self._rankings: TLRUCache[float, tuple[Ranking, float]] = TLRUCache(8, self._expiry)

    def rank(self, ask: Ask, depth: int) -> Ranking:
        with self._lock:
            if kept := self._rankings.get(ask.options.days):
                return kept[0]
            started = time.monotonic()
            ranking = Ranking(*recent_visitors(ask.graph, ask.options.days))
            self._rankings[ask.options.days] = ranking, time.monotonic() - started
            return ranking

    @staticmethod
    def _expiry(_days: float, kept: tuple[Ranking, float], now: float) -> float:
        """Kept in proportion to its cost, so that a small graph is always read live."""
        seconds = kept[1]
        return now + (0 if seconds < 0.02 else min(100 * seconds, 45))
