"""`item`: the venues most like those that the user goes to."""

from collections.abc import Iterator

import numpy as np

from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.app.strategies.cooccurrence import Cooccurrence
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions

NOISE = 1e-12  # all that rounding leaves of a correlation of 0


class ItemBased(Strategy):
    """The history times the matrix of venue similarities, in which a value below 0 counts as 0."""

    slow_at_first = True  # a long history among busy venues has millions of paths to follow

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        if request.options.measure == "cooccurrence":
            yield Cooccurrence.of(request).ranking(np.arange(len(request.index.venues.rows)))
        else:
            yield _pair_by_pair(request)


def _pair_by_pair(request: ListRequest) -> Ranking:
    from venuerec.app.similarity.overlaps import between, with_all_others  # SciPy is slow to import

    index, own, weights = request.index, request.profile.venues, request.weights()
    measure, history = request.options.measure, np.zeros(len(index.venues.rows))
    history[own] = weights
    scores = np.zeros(len(history))
    for pairs in with_all_others(index, own[weights > 0], measure):
        scores += np.bincount(pairs.b, history[pairs.a] * pairs.similarity.clip(min=0), len(scores))
    venues = (scores >= 0.5 * 10.0**-TIE_DECIMALS).nonzero()[0]

    def contributions(some: Positions) -> Floats:
        amounts = between(index, some, own, measure) * weights
        return np.where(amounts > NOISE, amounts, 0)

    return Ranking(venues, scores[venues].round(TIE_DECIMALS), contributions)
