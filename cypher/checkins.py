"""Check-ins one by one, as requests bring and show them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from venuerec.cypher.aliases import aliases_among
from venuerec.cypher.graph import Graph
from venuerec.cypher.users import require_user
from venuerec.cypher.visits import Outcome, record
from venuerec.domain.counting import PairHistory, PairUpdate, Source
from venuerec.domain.values import now


class Checkin(NamedTuple):
    user: str
    venue: str
    id: str | None = None
    time: int | None = None


def record_checkins(graph: Graph, checkins: Sequence[Checkin]) -> Outcome:
    """All or nothing. One without a time happened now."""
    pairs: dict[str, dict[str, list[Checkin]]] = defaultdict(lambda: defaultdict(list))
    for checkin in checkins:
        pairs[checkin.user][checkin.venue].append(checkin)
    moment = now()
    updates = {
        user: {venue: _update(same, moment) for venue, same in by_venue.items()}
        for user, by_venue in pairs.items()
    }
    outcome = graph.write(lambda transaction: record(transaction, updates, Source.REQUEST))
    return replace(outcome, erased=outcome.erased + outcome.deleted, deleted=0)


def _update(checkins: list[Checkin], moment: int) -> PairUpdate:
    # Made-up times differ, or a check-in with no id would be taken for its neighbour in the list.
    times = tuple(moment + row if one.time is None else one.time for row, one in enumerate(checkins))
    stamped = (time for time, one in zip(times, checkins, strict=True) if one.time is None)
    return PairUpdate(times, tuple(one.id or "" for one in checkins), tuple(stamped))


def list_checkins(graph: Graph, user: str) -> list[Checkin]:
    """The latest first."""
    user = aliases_among(graph.read, [user]).user(user)
    visits = graph.read("visits/of_user", user=user)
    if not visits:
        require_user(graph, user)
    rows = [
        (-time, venue, checkin_id)
        for venue, stored, hidden in visits
        if not hidden
        for checkin_id, time in PairHistory.from_properties(stored).checkins()
    ]
    return [Checkin(user, venue, checkin_id or None, -time) for time, venue, checkin_id in sorted(rows)]
