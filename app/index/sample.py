"""The users whose check-ins stand for everyone's when dormancy is measured.

They are chosen by the checksums of their ids, so every worker has the same ones, and so has a command
that reads only an excerpt.
"""

import math
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from venuerec.app.index.ids import Ids
from venuerec.app.index.visits import VisitTable
from venuerec.cypher.changes import checksum
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import read_lifetimes, read_user_rows, users_with_checkins
from venuerec.domain.arrays import Mask
from venuerec.domain.dormancy import DailyCheckins

SAMPLE_USERS = 500


class Sample(NamedTuple):
    users: frozenset[str] = frozenset()
    daily: DailyCheckins | None = None  # None if no check-in of theirs has a time
    highest: float = math.inf  # of their checksums, once there are enough of them

    def updated(self, changed: Collection[str], users: Ids, visits: VisitTable) -> "Sample":
        if not (changed := [user for user in changed if checksum(user) <= self.highest]):
            return self
        candidates = _with_checkins(changed, users, visits)
        if self.users.intersection(changed) - candidates:
            chosen = _chosen(_with_checkins(users.positions, users, visits))
        else:
            chosen = self.users if candidates <= self.users else _chosen(self.users | candidates)
        if chosen == self.users and chosen.isdisjoint(changed):
            return self
        columns, entries = visits.columns, visits.of_users(users.locate(sorted(chosen)))
        entries = entries[columns.counts[entries] > 0]
        first, last = columns.first_times[entries], columns.last_times[entries]
        daily = DailyCheckins.of(columns.users[entries], columns.counts[entries], first, last)
        return Sample(chosen, daily, max(map(checksum, chosen)) if len(chosen) == SAMPLE_USERS else math.inf)


def read_dormant(graph: Graph, venues: list[str]) -> Mask:
    """Which of these venues are dormant, without reading the whole graph."""
    rows = read_user_rows(graph, sorted(_chosen(users_with_checkins(graph))))
    daily = DailyCheckins.of(
        np.arange(len(rows)).repeat([len(row.counts) for row in rows]),
        np.fromiter(chain.from_iterable(row.counts for row in rows), float),
        np.fromiter(chain.from_iterable(row.first_times for row in rows), np.int64),
        np.fromiter(chain.from_iterable(row.last_times for row in rows), np.int64),
    )
    if not daily:
        return np.zeros(len(venues), np.bool_)
    return daily.dormant(read_lifetimes(graph, venues, silent_since=daily.silent_since))


def _chosen(users: Iterable[str]) -> frozenset[str]:
    return frozenset(user for _, user in sorted((checksum(user), user) for user in users)[:SAMPLE_USERS])


def _with_checkins(ids: Iterable[str], users: Ids, visits: VisitTable) -> set[str]:
    columns, entries = visits.columns, visits.of_users(users.find(ids))
    return set(users.at(np.unique(columns.users[entries[columns.counts[entries] > 0]])))
