"""The one path by which check-ins and totals are written, from a file or from a request."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from venuerec.cypher.graph import Transaction
from venuerec.cypher.pairs import Changes, VenueHandles, open_pairs
from venuerec.cypher.venues import recount
from venuerec.domain.counting import PairUpdate, Source, Visit

PairUpdates = Mapping[str, Mapping[str, PairUpdate]]  # by user, then by venue


@dataclass
class Outcome:
    """What became of the rows."""

    new: int = 0
    repeated: int = 0
    erased: int = 0
    zero: int = 0  # totals of 0 for pairs that were not stored

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(**{name: rows + getattr(other, name) for name, rows in vars(self).items()})


def record(
    transaction: Transaction, updates: PairUpdates, source: Source, handles: VenueHandles | None = None
) -> Outcome:
    """Counts each check-in once, creating users and venues as needed.

    A load passes the `handles` of venues that it has created, and must call `venues.recount` at its end:
    adjusting their sums here would make its batches queue for the popular ones.
    """
    in_bulk = handles is not None
    stored = open_pairs(transaction, updates, () if in_bulk else _visited_venues(updates))
    if handles is None:
        handles = stored.venues
    elif handles.catalogue != stored.venues.catalogue:
        handles = open_pairs(transaction, dict.fromkeys(updates, ()), _visited_venues(updates)).venues
    outcome, changes = Outcome(), Changes(awaited=not in_bulk)
    deserted = set()  # a venue that loses a visitor may turn private, which cannot wait for a load's end

    @cache  # most pairs in a file of totals are alike
    def first_visit(update: PairUpdate) -> tuple[int, float, int, int]:
        visit = Visit()
        news = visit.absorb(update, source)
        changes.properties.append(visit.properties())
        return len(changes.properties) - 1, visit.count, news, update.rows

    for user, by_venue in updates.items():
        tombstone = stored.tombstones.get(user)
        steps = []  # the counts before and after, of the pairs that bear on the user's norms
        for venue, update in by_venue.items():
            handle, properties = stored.pair(user, venue)
            if tombstone:
                outcome.erased += update.rows
                update = tombstone.survivors(venue, update, source, Visit.from_properties(properties))
                outcome.erased -= update.rows
            if handle:
                visit = Visit.from_properties(properties)
                before = visit.count
                news, rows = visit.absorb(update, source), update.rows
                after = visit.count
                if visit.properties() != properties:
                    changes.replace(user, handle, visit)
                if not after:
                    deserted.add(venue)
            else:
                before = 0
                row, after, news, rows = first_visit(update)
                if not after:
                    outcome.zero += rows
                    continue
                venues, visits = changes.touch(user)
                venues.append(handles.by_id[venue])
                visits.append(row)
            outcome.new += news
            outcome.repeated += rows - news
            if after != before and venue not in handles.travel:
                steps.append((before, after))
            if after != before and not in_bulk:
                changes.adjust_venue(venue, before, after, max(update.times))
        changes.adjust_user(user, steps)
    changes.save(transaction)
    if deserted:
        recount(transaction, list(deserted))
    if outcome.erased and not in_bulk:  # a venue may have been created for check-ins that were not kept
        recount(transaction, list(_visited_venues(updates)))
    return outcome


def _visited_venues(updates: PairUpdates) -> set[str]:
    return {
        venue
        for by_venue in updates.values()
        for venue, update in by_venue.items()
        if update.times or update.total or update.added
    }
