"""Check-ins, feedback and venues as tables that load back."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from venuerec.cypher.graph import Graph
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.scan import Properties, scan_users, scan_venues
from venuerec.cypher.venue_properties import from_properties
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import PairHistory
from venuerec.domain.privacy import Withheld
from venuerec.domain.values import NO_TIME
from venuerec.loaders.exporting.attributes import AttributeColumns
from venuerec.loaders.exporting.tables import TEXTS, TIME, Format
from venuerec.loaders.spreadsheet import FOOTER

Advance = Callable[[float], None]  # told of each user, or each venue, that has been read
Rows = Iterator[Sequence[Any]]

_PAIR = {"user_id": pa.string(), "venue_id": pa.string()}
_COUNT = {"count": pa.float64()}
_PLACE = {"latitude": pa.float64(), "longitude": pa.float64()}
_CHECKINS = _PAIR | {"checkin_id": pa.string(), "time": TIME} | _COUNT
_FEEDBACK = _PAIR | {
    "kind": pa.string(), "value": pa.float64(), "feedback_id": pa.string(), "time": TIME,
    "source": pa.string(),
}  # fmt: skip
_VENUES = (
    {"venue_id": pa.string(), "name": pa.string(), "category": TEXTS, "category_id": TEXTS}
    | _PLACE
    | {"travel": pa.bool_(), "hidden": pa.bool_(), "closed": pa.bool_(), "everyday": pa.bool_()}
    | {"hours": pa.string()}
)
_built_in_meaning = lru_cache(10_000)(CategoryRules().meaning)


class ExportTable(NamedTuple):
    schema: pa.Schema
    rows: Rows


def checkins_table(graph: Graph, format_: Format, advance: Advance) -> ExportTable:
    """A row for each check-in and each stated total; for Mahout, one for each pair."""

    def rows() -> Rows:
        for user in scan_users(graph):
            for venue, _, stored in user.visits:
                if format_ == "mahout":
                    yield user.id, venue, stored["count"]
                else:
                    yield from _history(user.id, venue, PairHistory.from_properties(stored))
            advance(1)

    return ExportTable(pa.schema(_PAIR | _COUNT if format_ == "mahout" else _CHECKINS), rows())


def _history(user: str, venue: str, visit: PairHistory) -> Rows:
    """A total replaces the check-ins above it, and those below add to it."""
    checkins = ((user, venue, id_ or None, _known(time), None) for id_, time in visit.checkins())
    yield from islice(checkins, visit.covered)
    if visit.total is not None or visit.added:
        yield user, venue, None, _known(visit.total_time), (visit.total or 0) + visit.added
    yield from checkins


def feedback_table(graph: Graph, _: Format, advance: Advance) -> ExportTable:
    """A row for each piece that is kept. A pair's run in the order that decides their ties."""

    def rows() -> Rows:
        for user in scan_users(graph):
            for venue, history in user.all_feedback().items():
                for kind, time, value, id_, source, _ in history:
                    yield user.id, venue, kind, value, id_ or None, _known(time), source or None
            advance(1)

    return ExportTable(pa.schema(_FEEDBACK), rows())


def _known(time: int) -> int | None:
    return None if time == NO_TIME else time


def venues_table(graph: Graph, format_: Format, advance: Advance) -> ExportTable:
    """Every venue, with what was stated of it and nothing derived."""
    attributes = AttributeColumns(graph, _VENUES, format_, loads_back=True)

    def rows() -> Rows:
        for stored in scan_venues(graph):
            venue = from_properties(stored)
            described = venue.id, venue.name, venue.categories, venue.category_ids
            hidden = venue.hidden or _would_turn_public(graph, stored) or _not_a_footer(venue.id)
            flags = venue.travel, hidden, venue.closed, venue.everyday
            place = venue.location or (None, None)
            yield *described, *place, *flags, venue.hours, *attributes.cells(venue.attributes)
            advance(1)

    return ExportTable(pa.schema(_VENUES | attributes.columns), rows())


def _not_a_footer(venue: str) -> bool | None:
    """A flag that is written out tells a bare venue called "Total" from a row of sums."""
    return False if re.fullmatch(FOOTER, venue) else None


def _would_turn_public(graph: Graph, stored: Properties) -> bool | None:
    """The tables hold neither erasures nor taxonomies, and a venue may be private through them alone."""
    if not (stored.get("withheld") or stored.get("residence")):
        return None
    facts = from_properties(stored)
    if _built_in_meaning(facts.categories, facts.category_ids).residence:
        return None
    found = graph.write(lambda transaction: read_privacy_facts(transaction, [facts.id])).values()
    return (
        any(one.private and not one._replace(residence=False, withheld=Withheld.NO).private for one in found)
        or None
    )
