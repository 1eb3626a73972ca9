"""Implicit-feedback matrix factorisation (Hu, Koren and Volinsky, ICDM 2008)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field
from scipy.sparse import csr_matrix

from venuerec.app.models.arrays import Floats, Ints, Sparse
from venuerec.app.models.base import ModelSettings


class FactorSettings(ModelSettings):
    factors: int = Field(default=64, ge=1, le=1024)
    regularisation: float = Field(default=20, ge=0.001)
    confidence: float = Field(default=20, gt=0, le=1000)
    iterations: int = Field(default=15, ge=1)


@dataclass(frozen=True, eq=False)
class Factors:
    venues: Floats  # venues × factors
    gram: Floats  # venuesᵀ venues, regularised: the part of a user's least squares that all users share
    confidence: float

    @classmethod
    def fit(
        cls, weights: Sparse, settings: FactorSettings, advance: Callable[[float], None]
    ) -> tuple[Self, Floats]:
        """The venues' factors, and the users'. `advance` is told the share of iterations done."""
        from implicit.cpu.als import AlternatingLeastSquares  # slow to import, and serving needs none of it

        confidences = csr_matrix(weights)
        confidences.data = 1 + settings.confidence * weights.data
        solver = AlternatingLeastSquares(
            factors=settings.factors,
            regularization=settings.regularisation,
            iterations=settings.iterations,
            random_state=settings.seed,
        )
        solver.fit(
            confidences,
            show_progress=False,
            callback=lambda iteration, *_: advance((iteration + 1) / settings.iterations),
        )
        venues = solver.item_factors.astype(np.float64)
        gram = venues.T @ venues + settings.regularisation * np.eye(settings.factors)
        return cls(solver.item_factors, gram, settings.confidence), solver.user_factors

    def fold_in(self, venues: Ints, weights: Floats) -> Floats:
        """The factors of a user with these visits, by the least squares that training solves."""
        system, pulls = self._least_squares(venues, weights)
        return np.linalg.solve(system, pulls.sum(axis=1)).astype(np.float32)

    def parts(self, venues: Ints, weights: Floats) -> Floats:
        """Factors × visits: the user's factors, split into what each visit adds."""
        return np.linalg.solve(*self._least_squares(venues, weights))

    def _least_squares(self, venues: Ints, weights: Floats) -> tuple[Floats, Floats]:
        own, extra = self.venues[venues].T.astype(np.float64), self.confidence * weights
        return self.gram + (own * extra) @ own.T, own * (1 + extra)
