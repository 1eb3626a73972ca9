"""Evidence from times: what is catching on, what has closed, and where the user has been lately."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import Floats, Sparse, shares, totals
from venuerec.app.models.blend.shortlist import Features, Shortlist
from venuerec.app.models.blend.timeline import DAY, present_of
from venuerec.app.models.rows import Rows
from venuerec.app.models.snapshot import History, Snapshot

TREND_DAYS = (3, 14, 60)
MEMORY_DAYS = 14
TOGETHER_DAYS = 1 / 24


@dataclass(frozen=True, eq=False)
class Recency:
    now: float  # the data's present
    ages: Sparse  # venues × users: days from the pair's last check-in to now
    trends: Floats  # for each of TREND_DAYS, the log of a venue's share of recent first visits
    opened: Floats  # the share of all first visits that came after the venue's first
    idle: Floats  # log days since its last check-in
    spread: Floats  # how spread out its first visits are: little for an event

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self:
        counts = snapshot.counts
        venues, size = counts.indices, counts.shape[1]
        now = present_of(snapshot) or 0.0
        first, last = (
            np.maximum(now - times, 0) / DAY for times in (snapshot.first_times, snapshot.last_times)
        )
        first, last = (np.nan_to_num(days, nan=np.nanmax(first)) for days in (first, last))
        trends = [totals(venues, np.exp(-first / days), size) for days in TREND_DAYS]
        oldest, newest = np.zeros(size), np.full(size, first.max())
        np.maximum.at(oldest, venues, first)
        np.minimum.at(newest, venues, last)
        visitors = np.maximum(np.bincount(venues, minlength=size), 1)
        mean, square = (totals(venues, first**power, size) / visitors for power in (1, 2))
        return cls(
            now,
            csr_array(
                (last.astype(np.float32), (venues, snapshot.pair_users.astype(np.int32))),
                shape=counts.shape[::-1],
            ),
            np.array([np.log(shares(trend) * size + 0.3) for trend in trends], dtype=np.float32),
            (np.searchsorted(np.sort(first), oldest) / len(first)).astype(np.float32),
            np.log1p(newest).astype(np.float32),
            (np.sqrt(np.maximum(square - mean**2, 0)) / (first.std() + 1)).astype(np.float32),
        )

    @cached_property
    def trending(self) -> Floats:
        """Each venue's share of first visits over the middle of TREND_DAYS."""
        return shares(np.exp(self.trends[1]))

    def features(self, shortlist: Shortlist) -> Features:
        history, venues = shortlist.history, shortlist.venues
        own_ages = (self.now - history.last_times) / DAY
        own, theirs = Rows.of(self.ages, history.venues), self.ages[venues]
        lengths, users = own.lengths, own.width
        gaps = np.nan_to_num(np.abs(own.values - np.repeat(own_ages, lengths)), nan=np.inf)
        rarity = np.repeat(1 / np.sqrt(lengths + 1), lengths)
        lately = totals(own.columns, rarity * np.repeat(freshness(history), lengths), users)
        alike = totals(own.columns, rarity, users) ** 2 / shortlist.user_degrees
        together = totals(own.columns, rarity * (gaps < TOGETHER_DAYS), users)
        contemporaries = totals(own.columns, rarity / (1 + gaps), users)
        theirs.data = 1 / (1 + theirs.data / MEMORY_DAYS)
        trends = zip(TREND_DAYS, self.trends, strict=True)
        return {
            **{f"trend over {days} days": trend[venues] for days, trend in trends},
            "opened": self.opened[venues],
            "idle": self.idle[venues],
            "spread": self.spread[venues],
            "neighbours lately": shortlist.support(lately),
            "contemporaries": shortlist.support(contemporaries**2),
            "companions": np.log(shortlist.visitors @ history.without_self(together) + 0.05),
            "neighbours' recent visits": np.log(theirs @ shares(history.without_self(alike)) + 1e-4),
            "own idleness": np.log1p(np.fmax(np.fmin.reduce(own_ages), 0)),
            "own span": np.log1p(np.fmax(np.fmax.reduce(own_ages) - np.fmin.reduce(own_ages), 0)),
        }


def freshness(history: History) -> Floats:
    """Shares that favour the user's latest visits. A visit with no time counts as a year old."""
    days = (np.fmax.reduce(history.last_times) - history.last_times) / DAY
    return shares(1 / (1 + np.where(np.isnan(days), 365, days) / MEMORY_DAYS)).astype(np.float32)
