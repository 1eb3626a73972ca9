"""`blend`: candidates from graph filters, put in order by a model that learned from held-out visits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import Field

from venuerec.app.models.arrays import Floats, Ints, Mask, best
from venuerec.app.models.base import Model, ModelSettings, Progress, TopVenues, by_score
from venuerec.app.models.blend.evidence import Evidence
from venuerec.app.models.blend.folds import Fold, folds, has_times
from venuerec.app.models.blend.timeline import Timeline
from venuerec.app.models.ranker import Example, Ranker
from venuerec.app.models.snapshot import History, Snapshot

MIN_EXAMPLES = 50
MOST_WORK = 45 * 10**9  # walks × the size of the graph: about two minutes
FEWEST_WALKS = 3000
FEATURE_WALKS = 2  # describing a user's candidates takes as long as so many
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

    def rankings(self, history: History, allowed: Mask) -> Iterator[TopVenues]:
        if not len(history.venues) or not allowed.any():
            return
        if self.timeline:
            history = self.timeline.adjust_history(history)
        first_pass = self.evidence.first_pass(history)
        if self.ranker is None:
            yield from by_score(first_pass.scores, allowed)
            return
        candidates = best(first_pass.scores, allowed, self.settings.candidates)
        features = self.evidence.describe(history, candidates, first_pass)
        learned = self.ranker.chances(features)
        order = np.lexsort((candidates, -learned))
        yield TopVenues(candidates[order], learned[order])
        # The rest follow them, in the order of the first pass.
        if len(rest := best(first_pass.scores, allowed, len(allowed))[len(candidates) :]):
            lower = first_pass.scores[rest] * (learned.min() / first_pass.scores[candidates[-1]] / 2)
            yield TopVenues(
                np.concatenate([candidates[order], rest]), np.concatenate([learned[order], lower])
            )

    def rough_scores(self, history: History) -> Floats | None:
        if not len(history.venues):
            return None
        adjusted = self.timeline.adjust_history(history) if self.timeline else history
        return self.evidence.first_pass(adjusted).scores

    def reasons(self, history: History, venues: Ints) -> Floats:
        """The ranker is not linear, so these split the first pass's links from each own venue instead."""
        return self.evidence.contributions(history, venues)


def _examples(
    snapshot: Snapshot, timed: bool, settings: BlendSettings, random: np.random.Generator, progress: Progress
) -> Iterator[Example]:
    """Until there have been enough rehearsals or, on a large graph, enough walks across it."""
    rehearsals, walks, most_walks = 0, 0, _affordable_walks(snapshot)
    for fold in folds(snapshot, random) if settings.rehearsals else ():
        testable = (np.diff(fold.known.counts.indptr) > 0) & (np.diff(fold.hidden.indptr) > 0)
        if not testable.any():
            continue
        evidence = Evidence.fit(fold.known, timed, settings.seed)
        for user in random.permutation(np.flatnonzero(testable)):
            if example := _example(evidence, fold, user, settings.candidates):
                yield example
            rehearsals, walks = rehearsals + 1, walks + 1 + (FEATURE_WALKS if example else 0)
            if (done := max(rehearsals / settings.rehearsals, walks / most_walks)) >= 1:
                return
            progress("Predicting held-out visits", EXAMPLES_SHARE * done)
        del evidence  # or two folds' would be in memory at once


def _affordable_walks(snapshot: Snapshot) -> int:
    """A user or a venue costs a walk about as much as four pairs."""
    return max(MOST_WORK // (snapshot.counts.nnz + 4 * sum(snapshot.counts.shape)), FEWEST_WALKS)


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
