"""`blend`: candidates from graph filters, put in order by a model that learned from held-out visits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import Field
from scipy.special import softmax

from venuerec.app.models.arrays import Floats, Ints, Mask, best
from venuerec.app.models.base import Model, ModelSettings, Progress
from venuerec.app.models.blend.evidence import Evidence
from venuerec.app.models.blend.folds import Fold, folds, has_times
from venuerec.app.models.blend.timeline import Timeline
from venuerec.app.models.ranker import Example, Ranker
from venuerec.app.models.snapshot import History, Snapshot

MIN_EXAMPLES = 50
EXAMPLES_SHARE = 0.75  # about the share of training time that goes into making examples


class BlendSettings(ModelSettings):
    candidates: int = Field(default=200, ge=10, le=2000)
    rehearsals: int = Field(default=14_000, ge=0)  # the most histories to learn from


@dataclass(frozen=True, eq=False)
class Blend(Model):
    settings: BlendSettings
    evidence: Evidence
    ranker: Ranker | None  # none if there was too little to learn from
    timeline: Timeline | None = None

    @classmethod
    def fit(cls, snapshot: Snapshot, settings: BlendSettings, progress: Progress) -> Self:
        random, timeline = np.random.default_rng(settings.seed), Timeline.fit(snapshot)
        if timeline:
            snapshot = timeline.adjust_snapshot(snapshot)
        else:
            unknown = np.full(snapshot.counts.nnz, np.nan)
            snapshot = replace(snapshot, first_times=unknown, last_times=unknown)
        timed = has_times(snapshot)
        examples = list(_examples(snapshot, timed, settings, random, progress))
        progress("Learning to rank", EXAMPLES_SHARE)
        ranker = Ranker.fit(examples, settings.seed) if len(examples) >= MIN_EXAMPLES else None
        progress("Filtering the whole graph", 0.9)
        evidence = Evidence.fit(snapshot, timed, settings.seed)
        return cls(snapshot.catalogue, settings, evidence, ranker, timeline)

    def scores(self, history: History, allowed: Mask, limit: int) -> Floats:
        if not len(history.venues) or not allowed.any():
            return np.zeros(len(allowed))
        if self.timeline:
            history = self.timeline.adjust_history(history)
        first_pass = self.evidence.first_pass(history)
        if self.ranker is None:
            return first_pass.scores
        candidates = best(first_pass.scores, allowed, self.settings.candidates)
        features = self.evidence.describe(history, candidates, first_pass)
        learned = softmax(self.ranker.score(features).astype(np.float64))
        if limit > len(candidates):  # the rest follow them, in the order of the first pass
            scores: Floats = first_pass.scores * (learned.min() / first_pass.scores[candidates[-1]] / 2)
        else:
            scores = np.zeros(len(allowed))
        scores[candidates] = learned
        return scores

    def reasons(self, history: History, venues: Ints) -> Floats:
        """The ranker is not linear, so these split the first pass's links from each own venue instead."""
        return self.evidence.contributions(history, venues)


def _examples(
    snapshot: Snapshot, timed: bool, settings: BlendSettings, random: np.random.Generator, progress: Progress
) -> Iterator[Example]:
    done = 0
    for fold in folds(snapshot, random):
        testable = (np.diff(fold.known.counts.indptr) > 0) & (np.diff(fold.hidden.indptr) > 0)
        users = random.permutation(np.flatnonzero(testable))[: settings.rehearsals - done]
        if not len(users):
            continue
        evidence = Evidence.fit(fold.known, timed, settings.seed)
        for user in users:
            progress("Predicting held-out visits", EXAMPLES_SHARE * done / settings.rehearsals)
            done += 1
            if example := _example(evidence, fold, user, settings.candidates):
                yield example


def _example(evidence: Evidence, fold: Fold, user: int, count: int) -> Example | None:
    """None where the first pass found no hidden visit, which leaves nothing to put in order."""
    history = fold.known.history(user)
    hidden = fold.hidden.indices[slice(*fold.hidden.indptr[user : user + 2])]
    first_pass = evidence.first_pass(history)
    unvisited = np.ones(len(first_pass.scores), dtype=np.bool_)
    unvisited[history.venues] = False
    candidates = best(first_pass.scores, unvisited, count)
    found = np.isin(candidates, hidden)
    if not found.any():
        return None
    # The square root keeps busy users from drowning out the rest.
    return Example(evidence.describe(history, candidates, first_pass), found / np.sqrt(len(hidden)))
