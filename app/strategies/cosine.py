"""`cosine`: where the most similar users go."""

import time
from collections.abc import Hashable, Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from venuerec.app.strategies.base import ListRequest, Ranking, SimilarUser, Strategy
from venuerec.app.strategies.neighbours import Neighbourhood, search_everyone
from venuerec.cypher.neighbours import EVERYONE, NeighbourRule
from venuerec.domain.arrays import TIE_DECIMALS

OTHERS_SECONDS = 55.0  # how long other users' check-ins may go unseen; the promise is a minute
SHORTLIST = 100
ENTRY_BYTES = 4000  # with its shortlist, and without its neighbours


class _Entry(NamedTuple):
    """A user's neighbours, and the best venues that the user has not been to, under any filters."""

    neighbourhood: Neighbourhood
    shortlist: Ranking | None
    rule: Hashable
    own_state: object  # differs after the user's own write, any erasure, and any change of a venue
    writes: int
    made: float


class Cosine(Strategy):
    fills_from_item = True

    def __init__(self, megabytes: int) -> None:
        self._lock = Lock()
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(megabytes << 20, _size)

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        if not len(request.profile.venues):
            return
        rule, whole = request.options.neighbour_rule(request.settings), None
        # A visitor's few neighbours could lie anywhere among those who share venues with them.
        searched = rule._replace(neighbours=EVERYONE) if request.away else rule
        if not (entry := self._reusable(request, searched)):
            entry, whole = self._find(request, searched)
        if request.away:
            yield entry.neighbourhood.who_have_been_to(request, request.away, rule.neighbours).ranking(
                request
            )
            return
        if entry.shortlist and len(request.filters.visited):
            yield entry.shortlist
        yield whole or entry.neighbourhood.ranking(request)

    def may_reuse(self, user: str) -> bool:
        return (user, False) in self._entries or (user, True) in self._entries

    def similar_users(self, request: ListRequest, limit: int) -> list[SimilarUser]:
        if isinstance(request.options.neighbours, int):
            limit = min(limit, request.options.neighbours)
        found = search_everyone(
            request, request.options.neighbour_rule(request.settings)._replace(neighbours=limit)
        )
        return [
            SimilarUser(user, round(similarity, TIE_DECIMALS), common)
            for user, similarity, common in zip(*found, strict=True)
        ]

    def _reusable(self, request: ListRequest, rule: NeighbourRule) -> _Entry | None:
        with self._lock:
            entry = self._entries.get((request.profile.user_id, bool(request.away)))
        if not entry or entry.own_state != _own_state(request) or entry.rule != _whole_rule(request, rule):
            return None
        # An entry from a newer index than the request's may hold venues that this one lacks.
        since = sum(request.index.cursor.writes) - entry.writes
        return entry if since == 0 or (since > 0 and time.monotonic() - entry.made < OTHERS_SECONDS) else None

    def _find(self, request: ListRequest, rule: NeighbourRule) -> tuple[_Entry, Ranking | None]:
        request.connected()
        began, keeping = time.monotonic(), request.profile.known and self._entries.maxsize
        neighbourhood = Neighbourhood.find(request, rule)
        whole = neighbourhood.ranking(request) if keeping and not request.away else None
        state = _whole_rule(request, rule), _own_state(request), sum(request.index.cursor.writes), began
        entry = _Entry(neighbourhood, whole and _shortlist(request, whole), *state)
        if keeping and _size(entry) <= self._entries.maxsize:
            with self._lock:
                self._entries[request.profile.user_id, bool(request.away)] = entry
        return entry, whole


def _whole_rule(request: ListRequest, rule: NeighbourRule) -> Hashable:
    return rule, request.options.aggregate, request.options.exact


def _own_state(request: ListRequest) -> object:
    index, user = request.index, request.profile.position
    return user is not None and (index.numbering, index.cursor.catalogue, index.versions.item(user))


def _shortlist(request: ListRequest, whole: Ranking) -> Ranking:
    unvisited = np.ones(len(request.index.venues.rows), np.bool_)
    unvisited[request.profile.visited] = False
    new = unvisited[whole.venues].nonzero()[0]
    chosen = new[request.index.best(whole.venues[new], whole.scores[new], SHORTLIST)]
    reasons = whole.reasons_for(request, chosen).astype(np.int32)
    return Ranking(whole.venues[chosen], whole.scores[chosen], None, whole.approximate, reasons)


def _size(entry: _Entry) -> int:
    return ENTRY_BYTES + entry.neighbourhood.users.nbytes + entry.neighbourhood.similarities.nbytes
