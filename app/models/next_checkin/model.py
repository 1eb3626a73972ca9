"""`next`: a first estimate of the next check-in, corrected by a ranker that has learned from past ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field

from venuerec.app.habits.chances import VenueFigures
from venuerec.app.habits.routine import Routine
from venuerec.app.models.arrays import Floats, Ints
from venuerec.app.models.base import ModelSettings, Progress
from venuerec.app.models.next_checkin.crowd import Crowd
from venuerec.app.models.next_checkin.features import describe
from venuerec.app.models.next_checkin.rehearsals import choose_checkins, rehearse
from venuerec.app.models.ranker import Ranker
from venuerec.app.models.snapshot import Snapshot

MIN_EXAMPLES = 200
MOST_WORK = 4 * 10**9  # rehearsals × venues, since each rehearsal looks at every venue
EXAMPLES_SHARE = 0.4  # about the share of training time that goes into making examples


class NextSettings(ModelSettings):
    candidates: int = Field(default=50, ge=10, le=500)
    rehearsals: int = Field(default=100_000, ge=0)  # the most check-ins to learn from


@dataclass(frozen=True, eq=False)
class NextCheckin:
    """It holds no user's id or history: each request brings its own."""

    settings: NextSettings
    venue_ids: tuple[str, ...]  # by column
    crowd: Crowd
    ranker: Ranker | None  # none if there was too little to learn from

    @classmethod
    def fit(cls, snapshot: Snapshot, settings: NextSettings, progress: Progress) -> Self:
        catalogue, checkins, examples = snapshot.catalogue, snapshot.checkins, []
        most = min(settings.rehearsals, MOST_WORK // len(catalogue.venue_ids))
        chosen = choose_checkins(checkins, most, np.random.default_rng(settings.seed))
        for done, example in enumerate(rehearse(snapshot, checkins, chosen, settings.candidates)):
            progress("Foreseeing past check-ins", EXAMPLES_SHARE * done / len(chosen))
            if example:
                examples.append(example)
        progress("Learning to rank", EXAMPLES_SHARE)
        enough = len(examples) >= MIN_EXAMPLES
        ranker = Ranker.fit(examples, settings.seed, epochs=10, dropout=0.2) if enough else None
        return cls(settings, catalogue.venue_ids, Crowd.of(checkins, catalogue.categories), ranker)

    def corrected(
        self, candidates: Ints, chances: Floats, routine: Routine, venues: VenueFigures, columns: Ints
    ) -> Floats:
        """The candidates' chances, shared out anew. `columns` is each venue's here, or -1 if it is newer."""
        if not self.ranker:
            return chances
        features = describe(candidates, chances, routine, venues, self.crowd, columns)
        shared: Floats = self.ranker.chances(features) * chances.sum()
        return shared
