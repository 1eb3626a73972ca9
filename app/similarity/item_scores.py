"""A history times the venue similarity matrix, of which only the history's rows are ever computed."""

from collections.abc import Mapping, Sequence

import numpy as np

from venuerec.app.similarity.copies import GraphCopy
from venuerec.app.similarity.measures import TIE_DECIMALS, Measure

NOISE = 1e-12  # all that rounding leaves of a correlation of 0


class ItemScores:
    """As in any ranking, a similarity below 0 counts as 0. `weights` is the history, by venue id."""

    def __init__(self, copy: GraphCopy, weights: Mapping[str, float], measure: Measure) -> None:
        self._copy, self._measure = copy, measure
        known = [venue for venue in weights if venue in copy.columns]
        self._history = np.zeros(len(copy.ids))
        self._history[[copy.columns[venue] for venue in known]] = [weights[venue] for venue in known]

    def best(self, depth: int) -> tuple[list[str], list[float]]:
        matrix, scores = self._copy.matrix, np.zeros(len(self._history))
        for block in matrix.blocks(np.flatnonzero(self._history)):
            pairs = matrix.compare(block, self._measure)
            scores += np.bincount(pairs.b, self._history[pairs.a] * pairs.similarity.clip(min=0), len(scores))
        scores = scores.round(TIE_DECIMALS)
        scored = np.flatnonzero(scores)
        order = scored[np.argsort(-scores[scored], kind="stable")[:depth]]
        return [self._copy.ids[column] for column in order.tolist()], scores[order].tolist()

    def parts(self, venues: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each of these scored venues, what each venue of the history adds to its score."""
        ids, columns = self._copy.ids, np.array([self._copy.columns[venue] for venue in venues], np.intp)
        parts: dict[str, list[tuple[str, float]]] = {venue: [] for venue in venues}
        for block in self._copy.matrix.blocks(columns):
            pairs = self._copy.matrix.compare(block, self._measure)  # every measure is symmetric
            amounts = self._history[pairs.b] * pairs.similarity
            kept = amounts > NOISE
            for a, b, amount in zip(*(x[kept].tolist() for x in (pairs.a, pairs.b, amounts)), strict=True):
                parts[ids[a]].append((ids[b], amount))
        return [parts[venue] for venue in venues]
