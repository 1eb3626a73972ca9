"""The numbering of users, or of venues."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from venuerec.domain.arrays import Floats, Mask, Positions


@dataclass(frozen=True, eq=False)
class Ids:
    """An id keeps its position for as long as it exists, and a deleted one leaves a gap."""

    names: list[str] = field(default_factory=list)  # by position, with "" in the gaps
    positions: dict[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.names)

    def including(self, ids: Iterable[str]) -> "Ids":
        if not (new := sorted(set(ids).difference(self.positions))):
            return self
        return Ids(self.names + new, self.positions | {id_: n for n, id_ in enumerate(new, len(self))})

    def excluding(self, ids: Collection[str]) -> "Ids":
        if not ids:
            return self
        names, positions = self.names.copy(), self.positions.copy()
        for id_ in ids:
            names[positions.pop(id_)] = ""
        return Ids(names, positions)

    def locate(self, ids: Iterable[str]) -> Positions:
        """-1 for an id that does not exist."""
        get = self.positions.get
        return np.array([get(id_, -1) for id_ in ids], np.intp)

    def find(self, ids: Iterable[str]) -> Positions:
        """The positions of those that exist."""
        found = self.locate(ids)
        return found[found >= 0]

    def at(self, positions: Positions) -> list[str]:
        return list(map(self.names.__getitem__, positions.tolist()))

    def best(self, positions: Positions, scores: Floats | Positions, limit: int) -> Positions:
        """Which of these positions score highest, as places among them, best first. Ties go by id."""
        if not 0 < limit < len(scores):
            return np.lexsort((self.order[positions], -scores))[:limit]
        reach: Positions = (scores >= np.partition(scores, -limit)[-limit]).nonzero()[0]
        return reach[np.lexsort((self.order[positions[reach]], -scores[reach]))[:limit]]

    @cached_property
    def exists(self) -> Mask:
        return np.fromiter(map(bool, self.names), np.bool_, len(self))

    @cached_property
    def in_order(self) -> Positions:
        """The positions that are no gaps, in the order of their ids as text."""
        return np.array(sorted(self.positions.values(), key=self.names.__getitem__), np.intp)

    @cached_property
    def order(self) -> Positions:
        """Each position's place in `in_order`, by which ties are broken."""
        order = np.zeros(len(self), np.intp)
        order[self.in_order] = np.arange(len(self.in_order))
        return order
