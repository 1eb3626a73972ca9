"""Evidence from times: what is catching on, what has closed, and where the user has been lately."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import Floats, Sparse, shares, totals, with_values
from venuerec.app.models.blend.candidates import Candidates, Features, Support
from venuerec.app.models.blend.timeline import DAY, present_of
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

    def features(self, candidates: Candidates) -> Features:
        history, venues = candidates.history, candidates.venues
        own_ages = (self.now - history.last_times) / DAY
        places = candidates.own_venues
        gaps = np.abs(self.ages.data.take(candidates.own_pairs) - own_ages[places])
        gaps[np.isnan(gaps)] = np.inf
        rarity = (1 / np.sqrt(np.bincount(places) + 1))[places]
        lately = candidates.by_user(rarity * freshness(history)[places])
        alike = candidates.by_user(rarity) ** 2 / candidates.user_degrees
        together = candidates.by_user(rarity * (gaps < TOGETHER_DAYS))
        contemporaries = candidates.by_user(rarity / (1 + gaps))
        ages = self.ages.data.take(candidates.pairs)
        theirs = with_values(candidates.visitors, 1 / (1 + ages / MEMORY_DAYS))
        trends = zip(TREND_DAYS, self.trends, strict=True)
        return {
            **{f"trend over {days} days": trend[venues] for days, trend in trends},
            "opened": self.opened[venues],
            "idle": self.idle[venues],
            "spread": self.spread[venues],
            "neighbours lately": Support(lately),
            "contemporaries": Support(contemporaries**2),
            "companions": np.log(candidates.visitors @ together + 0.05),
            "neighbours' recent visits": np.log(theirs @ shares(alike) + 1e-4),
            "own idleness": np.log1p(np.fmax(np.fmin.reduce(own_ages), 0)),
            "own span": np.log1p(np.fmax(np.fmax.reduce(own_ages) - np.fmin.reduce(own_ages), 0)),
        }


def freshness(history: History) -> Floats:
    """Shares that favour the user's latest visits. A visit with no time counts as a year old."""
    days = (np.fmax.reduce(history.last_times) - history.last_times) / DAY
    return shares(1 / (1 + np.where(np.isnan(days), 365, days) / MEMORY_DAYS)).astype(np.float32)
