"""What the ranker learns from: hide some visits, and see which of them the rest would have predicted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from venuerec.app.models.arrays import Floats, Mask, Sparse
from venuerec.app.models.snapshot import Snapshot

FOLDS = 6
TIME_STEP = 0.08
TIME_WINDOW = 0.2


class Fold(NamedTuple):
    known: Snapshot
    hidden: Sparse  # users × venues


def has_times(snapshot: Snapshot) -> bool:
    """Whether there is a past and a future to tell apart, which one import stamp on every row is not."""
    times = snapshot.first_times[np.isfinite(snapshot.first_times)]
    return 2 * len(times) > len(snapshot.first_times) and bool(np.ptp(np.quantile(times, [0.5, 0.9])))


def folds(snapshot: Snapshot, random: np.random.Generator) -> Iterator[Fold]:
    """Moments in the past, the latest first. Without times, random parts of the visits."""
    if has_times(snapshot):
        for step in range(1, FOLDS + 1):
            share = 1 - step * TIME_STEP
            start, end = np.nanquantile(snapshot.first_times, [share, min(share + TIME_WINDOW, 1)])
            hidden = (snapshot.first_times > start) & (snapshot.first_times <= end)
            yield Fold(_as_of(snapshot, start), _select(snapshot.counts, hidden))
    else:
        parts = random.permutation(snapshot.counts.nnz) % FOLDS
        for fold in range(FOLDS):
            yield Fold(_keep(snapshot, parts != fold), _select(snapshot.counts, parts == fold))


def _as_of(snapshot: Snapshot, moment: float) -> Snapshot:
    """Only a pair's first and last times are known, so its check-ins are taken to be evenly spaced."""
    first, last, counts = snapshot.first_times, snapshot.last_times, snapshot.counts.copy()
    ongoing = (first <= moment) & (last > moment)
    gap = (last - first)[ongoing] / np.maximum(counts.data[ongoing] - 1, 1)
    returns = (moment - first[ongoing]) // gap
    counts.data[ongoing] = 1 + returns
    last_times: Floats = last.copy()
    last_times[ongoing] = first[ongoing] + returns * gap
    return _keep(replace(snapshot, counts=counts, last_times=last_times), ~(first > moment))


def _keep(snapshot: Snapshot, pairs: Mask) -> Snapshot:
    return replace(
        snapshot,
        counts=_select(snapshot.counts, pairs),
        first_times=snapshot.first_times[pairs],
        last_times=snapshot.last_times[pairs],
    )


def _select(counts: Sparse, pairs: Mask) -> Sparse:
    selected = counts.copy()
    selected.data[~pairs] = 0
    selected.eliminate_zeros()
    return selected
