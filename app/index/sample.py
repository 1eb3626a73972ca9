"""The users whose check-ins stand for everyone's when dormancy is measured.

They are chosen by the checksums of their ids, so every worker has the same ones, and so has a command
that reads only an excerpt.
"""

from collections.abc import Collection, Iterable
from heapq import nsmallest
from itertools import chain

import numpy as np

from venuerec.app.index.ids import Ids
from venuerec.app.index.visits import VisitTable
from venuerec.cypher.changes import checksum
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import read_lifetimes, read_user_rows, users_with_checkins
from venuerec.domain.arrays import Mask
from venuerec.domain.dormancy import Activity

SAMPLE_USERS = 500


def updated_sample(sample: set[str], changed: Collection[str], users: Ids, visits: VisitTable) -> set[str]:
    staying = _with_checkins(changed, users, visits)
    if sample.intersection(changed) - staying:
        return _chosen(_with_checkins(users.positions, users, visits))
    return sample if staying <= sample else _chosen(sample | staying)


def sampled_activity(sample: set[str], users: Ids, visits: VisitTable) -> Activity | None:
    columns, entries = visits.columns, visits.of_users(users.locate(sorted(sample)))
    entries = entries[columns.counts[entries] > 0]
    first, last = columns.first_times[entries], columns.last_times[entries]
    return Activity.of(columns.users[entries], columns.counts[entries], first, last)


def read_dormant(graph: Graph, venues: list[str]) -> Mask:
    """Which of these venues are dormant, without reading the whole graph."""
    rows = read_user_rows(graph, sorted(_chosen(users_with_checkins(graph))))
    activity = Activity.of(
        np.arange(len(rows)).repeat([len(row.counts) for row in rows]),
        np.fromiter(chain.from_iterable(row.counts for row in rows), float),
        np.fromiter(chain.from_iterable(row.first_times for row in rows), np.int64),
        np.fromiter(chain.from_iterable(row.last_times for row in rows), np.int64),
    )
    if not activity:
        return np.zeros(len(venues), np.bool_)
    return activity.dormant(read_lifetimes(graph, venues, silent_since=activity.silent_since))


def _chosen(users: Iterable[str]) -> set[str]:
    return {user for _, user in nsmallest(SAMPLE_USERS, ((checksum(user), user) for user in users))}


def _with_checkins(ids: Iterable[str], users: Ids, visits: VisitTable) -> set[str]:
    columns, entries = visits.columns, visits.of_users(users.find(ids))
    return set(users.at(np.unique(columns.users[entries[columns.counts[entries] > 0]])))
