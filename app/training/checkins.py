"""Check-ins with their times, which only the model of the next check-in learns from."""

import zlib

import numpy as np
from more_itertools import chunked

from venuerec.app.habits.checkins import NO_CHECKINS, TimedCheckins, read_checkins
from venuerec.app.index.index import Index
from venuerec.app.index.reading import BATCH
from venuerec.app.models.snapshot import Catalogue
from venuerec.cypher.checkin_times import UserPeriod
from venuerec.cypher.graph import Graph
from venuerec.domain.values import latest_allowed

MOST_CHECKINS = 2_000_000


def take_checkins(graph: Graph, index: Index, catalogue: Catalogue) -> TimedCheckins:
    """With venues as the catalogue's columns. Of a large graph, only a sample of the users is read."""
    users = sorted(index.users.positions, key=lambda id_: (zlib.crc32(id_.encode()), id_))
    columns = index.venues.ids.locate(catalogue.venue_ids)
    column_of = np.full(len(index.venues.ids), -1)
    column_of[columns] = np.arange(len(columns))
    parts, size = [NO_CHECKINS], 0
    for number, some in enumerate(chunked(users, BATCH)):
        part = read_checkins(graph, index, [UserPeriod(user, end=latest_allowed()) for user in some])
        part = part._replace(users=part.users + number * BATCH, venues=column_of[part.venues])
        parts.append(part.at(part.venues >= 0))
        if (size := size + len(part.users)) >= MOST_CHECKINS:
            break
    return TimedCheckins._make(map(np.concatenate, zip(*parts, strict=True)))
