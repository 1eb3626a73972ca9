"""The order of a group's list: each place goes to the venue that does most for those with least so far."""

from collections.abc import Iterator

import numpy as np

from venuerec.app.index.index import Index
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions
from venuerec.domain.chains import chain_of

OWN_BEST = 10
HEAD_START = 0.5  # what each is taken to have already; the less, the more the neglected count
SAME_CATEGORY = 0.7  # the factor for each venue of its category that is listed above


def fair_order(index: Index, venues: Positions, liking: Floats) -> Iterator[int]:
    """Places among the venues, given members × venues of how much each likes each. A chain comes once.

    Each of k members finds one of their own ten best among the first k, however they are outnumbered.
    """
    if not len(venues):
        return
    liking = liking / np.maximum(liking.max(axis=1, keepdims=True), 1e-300)
    best = np.zeros(liking.shape, np.bool_)
    for row, own in zip(best, liking, strict=True):
        row[index.best(venues, own, OWN_BEST)] = True
    best &= liking > 0
    rows = [index.venues.rows[venue] for venue in venues.tolist()]
    _, categories = np.unique([row.category or "" for row in rows], return_inverse=True)
    had, waiting = np.full(len(liking), HEAD_START), np.ones(len(liking), np.bool_)
    left, variety, chains = np.ones(len(venues), np.bool_), np.ones(len(venues)), set[str]()
    while left.any():
        due = left & best[waiting].any(axis=0)
        places = (due if due.any() else left).nonzero()[0]
        gains = ((1 / had) @ liking * variety)[places]
        place = places.item(
            index.best(venues[places], (gains / (gains.max() or 1)).round(TIE_DECIMALS), 1).item()
        )
        left[place], row = False, rows[place]
        if chain := chain_of(row.name, row.attributes):
            if chain in chains:
                continue
            chains.add(chain)
        yield place
        had += liking[:, place]
        waiting &= ~best[:, place]
        if row.category:
            variety[categories == categories[place]] *= SAME_CATEGORY
