"""Estimates with confidence intervals. The unit is always the user, whose outcomes are not independent."""

import math
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

LEVEL = 0.95


class Estimate(BaseModel):
    value: float
    low: float | None = Field(None, description="Of the 95% interval; null with fewer than two users.")
    high: float | None = None

    def text(self, form: str) -> str:
        interval = "" if self.low is None else f" ({self.low:{form}} to {self.high:{form}})"
        return f"{self.value:{form}}{interval}"


class Rate(NamedTuple):
    value: float
    error: float | None  # the standard error

    @classmethod
    def of(cls, amounts: ArrayLike, chances: ArrayLike = 1) -> Self:
        """Sum of amounts over sum of chances, one of each for a user; with no chances given, the mean."""
        amounts, chances = np.broadcast_arrays(np.asarray(amounts, np.float64), np.asarray(chances))
        users, whole = len(amounts), float(chances.sum())
        value = float(amounts.sum()) / whole if whole else 0.0
        if users < 2 or not whole:
            return cls(value, None)
        squares = float(((amounts - value * chances) ** 2).sum())  # the delta method
        return cls(value, (squares * users / (users - 1)) ** 0.5 / whole)

    def minus(self, other: "Rate") -> "Rate":
        """For rates over different users."""
        error = None if self.error is None or other.error is None else math.hypot(self.error, other.error)
        return Rate(self.value - other.value, error)

    def estimate(self, *, least: float = 0, most: float = np.inf, comparisons: int = 1) -> Estimate:
        """Wider for several comparisons, so that all their intervals hold together (Bonferroni)."""
        if self.error is None:
            return Estimate(value=round(self.value, 9))
        margin = NormalDist().inv_cdf(1 - (1 - LEVEL) / 2 / comparisons) * self.error
        value, low, high = self.value, max(self.value - margin, least), min(self.value + margin, most)
        return Estimate(value=round(value, 9), low=round(low, 9), high=round(high, 9))
