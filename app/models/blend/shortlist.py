"""One user's candidates, with the parts of the graph that every kind of evidence about them needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from venuerec.app.models.arrays import Floats, Ints, Sparse, shares
from venuerec.app.models.snapshot import History

# Named columns for the ranker: a value for each candidate, or one for them all.
# Most are logs, whose small added constants say how little is as good as none.
Features = dict[str, Floats | float]

LEAST_SUPPORT = 1e-4


@dataclass(frozen=True, eq=False)
class Shortlist:
    history: History
    venues: Ints
    visitors: Sparse  # candidates × users, of ones
    user_degrees: Floats

    def support(self, similarity: Floats) -> Floats:
        """The log of the share of other users, weighted by similarity, who went to each candidate.

        Someone who goes everywhere says less about each place.
        """
        votes = self.history.without_self(similarity / self._root_degrees)
        return np.log(self.visitors @ shares(votes) + LEAST_SUPPORT)

    @cached_property
    def _root_degrees(self) -> Floats:
        return np.sqrt(self.user_degrees)
