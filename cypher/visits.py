"""The one path by which check-ins and totals are written, from a file or from a request."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from venuerec.cypher.graph import Transaction
from venuerec.cypher.pairs import Changes, OpenedPairs, VenueHandles, aliases_met, open_pairs
from venuerec.cypher.privacy import Loss, keep_private, keep_private_without
from venuerec.domain.counting import MAX_POSTED, PairHistory, PairUpdate, Source
from venuerec.domain.errors import ConflictError
from venuerec.domain.privacy import REGULAR_CHECKINS

PairUpdates = Mapping[str, Mapping[str, PairUpdate]]  # by user, then by venue


@dataclass
class Outcome:
    """What became of the rows, and what a load held back."""

    new: int = 0
    repeated: int = 0
    erased: int = 0
    zero: int = 0  # totals of 0 for pairs that were not stored
    deleted: int = 0  # at venues that were deleted since
    outdated: int = 0  # feedback older than all that its pair keeps
    held_values: int = 0
    held_venues: int = 0
    catalogue: Counter[str] = field(default_factory=Counter)  # see `venues.Described`

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(**{name: rows + getattr(other, name) for name, rows in vars(self).items()})


def record(
    transaction: Transaction, updates: PairUpdates, source: Source, handles: VenueHandles | None = None
) -> Outcome:
    """Counts each check-in once, creating users and venues as needed.

    A load passes the `handles` of venues that it has created, and must call `venues.release` at its end.
    """
    in_bulk = handles is not None
    visited = _visited_venues(updates)
    stored = open_pairs(transaction, updates, () if in_bulk else visited)
    locked = dict.fromkeys(updates, ())
    if handles is None:
        handles = stored.venues
    elif handles.catalogue != stored.venues.catalogue or not visited <= handles.by_id.keys():
        handles = open_pairs(transaction, locked, visited, loading=True).venues
    outcome, changes, losses = Outcome(), Changes(awaited=not in_bulk), []
    refused: list[Loss] = []
    if stored.tombstones or handles.tombstones:
        if aliases := aliases_met(stored, handles, visited):
            renamed = aliases.renamed(updates, PairUpdate.joined)
            return record(transaction, renamed, source, handles if in_bulk else None)
        updates, refused = _survivors(updates, source, stored, handles, outcome)
        if not (visited := _visited_venues(updates)) <= handles.by_id.keys():
            handles = open_pairs(transaction, locked, visited, kept=True, loading=in_bulk).venues

    @cache  # most pairs in a file of totals are alike
    def first_visit(update: PairUpdate) -> tuple[int, float, int, int]:
        visit = PairHistory()
        news = visit.absorb(update, source)
        changes.properties.append(visit.properties())
        return len(changes.properties) - 1, visit.count, news, update.rows

    for user, by_venue in updates.items():
        steps = []  # the strengths before and after, of the pairs that bear on the user's norms
        for venue, update in by_venue.items():
            handle, properties = stored.pair(user, venue)
            if handle or (user, venue) in stored.feedback:
                visit = PairHistory.from_properties(properties)
                count = visit.count
                news, rows = visit.absorb(update, source), update.rows
                if not (handle or visit.count):
                    outcome.zero += rows
                    continue
                before, after = changes.renew(
                    stored, (user, venue), visit, stored.feedback_of(user, venue), handles
                )
                if visit.count < count:
                    losses.append(Loss(user, venue, count, visit.count))
                if news and source is Source.REQUEST and len(visit.times) > MAX_POSTED:
                    raise _too_busy(user, venue)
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
        changes.adjust_user(user, steps)
    keep_private(transaction, losses)
    changes.save(transaction)
    keep_private_without(transaction, refused)
    return outcome


def _survivors(
    updates: PairUpdates, source: Source, stored: OpenedPairs, handles: VenueHandles, outcome: Outcome
) -> tuple[PairUpdates, list[Loss]]:
    """Without what was erased or deleted, which is counted in `outcome`; and the regulars lost that way."""
    refused = []
    kept = {user: dict(by_venue) for user, by_venue in updates.items()}
    for user, by_venue in kept.items():
        of_user = stored.tombstones.get(user)
        for venue in by_venue if of_user else filter(handles.tombstones.__contains__, by_venue):
            update, pair = by_venue[venue], stored.visit_of(user, venue)
            of_venue = handles.tombstones.get(venue)
            users, venues = (stone.aliases if stone else () for stone in (of_user, of_venue))
            left = of_user.survivors(venue, update, source, pair, venues) if of_user else update
            by_venue[venue] = of_venue.survivors(user, left, source, pair, users) if of_venue else left
            outcome.erased += update.rows - left.rows
            outcome.deleted += left.rows - by_venue[venue].rows
            if left.rows < update.rows:
                told = of_venue.survivors(user, update, source, pair, users) if of_venue else update
                before, after = (
                    _count_with(stored, user, venue, one, source) for one in (told, by_venue[venue])
                )
                if after < REGULAR_CHECKINS <= before:
                    refused.append(Loss(user, venue, before, after))
    return kept, refused


def _count_with(stored: OpenedPairs, user: str, venue: str, update: PairUpdate, source: Source) -> float:
    visit = stored.visit_of(user, venue)
    visit.absorb(update, source)
    return visit.count


def _too_busy(user: str, venue: str) -> ConflictError:
    return ConflictError(
        f"User {user!r} would have more than {MAX_POSTED:,} check-ins at venue {venue!r}, the most that "
        "can be posted. Nothing was recorded.",
        "Look for a client that posts in a loop. `venuerec load` takes any number from a file.",
    )


def _visited_venues(updates: PairUpdates) -> set[str]:
    return {
        venue
        for by_venue in updates.values()
        for venue, update in by_venue.items()
        if update.times or update.total or update.added
    }
