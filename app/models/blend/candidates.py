"""One user's candidates, with the parts of the graph that every kind of evidence about them needs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.models.arrays import TINY, Floats, Ints, Sparse, row_cells, totals
from venuerec.app.models.snapshot import History

LEAST_SUPPORT = 1e-4
DENSE_CELLS = 500_000  # up to here, filling in the zeros is quicker than stepping over them


class Support(NamedTuple):
    """Stands for the share of other users, weighted by their similarity, who went to each candidate."""

    similarity: Floats


# Named columns for the ranker: a value for each candidate, or one for them all.
# Most are logs, whose small added constants say how little is as good as none.
Features = dict[str, Floats | float | Support]


@dataclass(frozen=True, eq=False)
class Candidates:
    """A "pair" is a position in the `data` of any venues × users matrix, as all have the same cells."""

    history: History
    venues: Ints
    user_degrees: Floats
    visitors: Sparse  # candidates × users, of ones
    pairs: Ints  # one for each of `visitors.data`
    own_pairs: Ints  # every visit to one of the user's own venues,
    own_users: Ints  # who made it,
    own_venues: Ints  # and where, as a position in the history

    @classmethod
    def of(cls, history: History, venues: Ints, visitors: Sparse, user_degrees: Floats) -> Self:
        """`visitors` is all venues × users, of ones."""
        pairs, lengths = row_cells(visitors, venues)
        starts = np.concatenate([[0], lengths.cumsum()], dtype=lengths.dtype)
        parts = np.ones(len(pairs), dtype=np.float32), visitors.indices.take(pairs), starts
        theirs = csr_array(parts, shape=(len(venues), len(user_degrees)))
        own_pairs, lengths = row_cells(visitors, history.venues)
        own_users = visitors.indices.take(own_pairs).astype(np.intp)
        own_venues = np.arange(len(lengths)).repeat(lengths)
        return cls(history, venues, user_degrees, theirs, pairs, own_pairs, own_users, own_venues)

    def by_user(self, values: Floats) -> Floats:
        """Each other user's sum of a value given for each of `own_pairs`."""
        return self.history.without_self(totals(self.own_users, values, len(self.user_degrees)))

    def shared_visitors(self, votes: Floats) -> Floats:
        """Candidates × own venues: the votes of the other users who went to both."""
        values = self.history.without_self(votes).take(self.own_users)
        users, size = len(votes), len(self.history.venues)
        if users * size > DENSE_CELLS:
            own = csr_array((values, (self.own_users, self.own_venues)), shape=(users, size))
            return (self.visitors @ own).toarray()
        dense = np.zeros((users, size), dtype=np.float32)
        dense[self.own_users, self.own_venues] = values
        return self.visitors @ dense

    def support(self, similarities: list[Floats]) -> Floats:
        """For each `Support`, in one product: the log of the weighted share who went to each candidate."""
        # Someone who goes everywhere says less about each place.
        votes = np.array(similarities, dtype=np.float32)
        votes *= self.history.without_self(1 / np.sqrt(self.user_degrees))
        support = self.visitors @ votes.T / np.maximum(votes.sum(axis=1), TINY)
        logs: Floats = np.log(support.T + LEAST_SUPPORT)
        return logs
