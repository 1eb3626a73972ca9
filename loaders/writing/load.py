"""Writes a planned load. Every step can be repeated, so running a killed load again finishes it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter
from threading import Event
from typing import TypeVar

from more_itertools import chunked, map_reduce

from venuerec.cypher.feedback import record_feedback
from venuerec.cypher.feedback_rules import change_feedback_rules, read_feedback_rules
from venuerec.cypher.files import begin_file, claim_batch, finish_file
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.pairs import VenueHandles, read_user_tombstones
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.users import save_users
from venuerec.cypher.venues import BATCH, Described, change_rules, create_venues, describe_venues, release
from venuerec.cypher.visits import Outcome, PairUpdates, record
from venuerec.domain.counting import Source
from venuerec.domain.records import VenueFacts
from venuerec.domain.tombstones import Tombstone
from venuerec.loaders.garbage import rare_garbage_collection
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.batches import ADDED_BATCH_PAIRS, BATCH_PAIRS, LANES, RowsByPair
from venuerec.loaders.writing.feedback import FeedbackRows
from venuerec.loaders.writing.plan import Choice, LoadPart, Plan, plan_load

SMALLEST_SHARE = 500

Advance = Callable[[float], None]  # told of each batch's pairs
Survives = Callable[[Tombstone, str, slice], bool]  # whether any of a pair's rows outlive an erasure
Job = TypeVar("Job")
Result = TypeVar("Result")


def load_dataset(graph: Graph, dataset: Dataset, choice: Choice | None = None) -> Outcome:
    return write_load(graph, dataset, plan_load(graph, dataset, choice), lambda _: None)


def write_load(graph: Graph, dataset: Dataset, plan: Plan, advance: Advance) -> Outcome:
    with running_job(graph), rare_garbage_collection():
        return _write_load(graph, dataset, plan, advance)


def _write_load(graph: Graph, dataset: Dataset, plan: Plan, advance: Advance) -> Outcome:
    # Venues come before visits, so that norms leave out the travel venues from the start.
    if dataset.taxonomy:
        change_rules(graph, lambda rules: rules.with_taxonomy(dataset.taxonomy))
    if rules := plan.feedback_rules:
        change_feedback_rules(graph, lambda _: rules)
    erased = _erased_venues(graph, plan)
    catalogued = dataset.catalogued if dataset.mentioned or dataset.catalogued else dataset.venues
    mentioned = [venue for venue in dataset.mentioned if plan.aliases.venue(venue.id) not in erased]
    held = _describe(graph, catalogued, mentioned)
    outcome = Outcome(repeated=sum(part.pairs.rows for part in plan.loaded_before))
    outcome += Outcome(held_values=held.held_values, catalogue=held.catalogue)
    for users in chunked(dataset.users, BATCH):
        outcome.held_values += save_users(graph, users, unless_erased=True, source=Source.FILE)

    touched = {venue.id for venue in dataset.venues}
    for part in plan.parts:
        if part.tallied:
            begin_file(graph, part.pairs.digest, adds=part.source is Source.LOG)
        outcome += _write_part(graph, part, erased, advance)
        touched.update(part.pairs.venue_ids)
    if plan.feedback:
        outcome += _write_feedback(graph, plan.feedback, erased, advance)
        touched.update(plan.feedback.venue_ids)
    # A later check-in may have brought a removed venue back.
    held = _describe(
        graph, *([one for one in said if one.id in held.held_venues] for said in (catalogued, mentioned))
    )
    outcome += Outcome(
        held_values=held.held_values, held_venues=len(held.held_venues), catalogue=held.catalogue
    )
    finish_venues(graph, set(map(plan.aliases.venue, touched)), changed=outcome.new > 0)
    for part in plan.parts:
        if part.tallied:
            finish_file(graph, part.pairs.digest)
    return outcome


def _erased_venues(graph: Graph, plan: Plan) -> set[str]:
    """Those whose every row was erased. Such rows neither create a venue nor describe it."""
    doubtful: set[str] = set()
    heard: set[str] = set()
    tables: list[tuple[RowsByPair, Survives]] = [
        (part.pairs, partial(part.pairs.survives, source=part.source))
        for part in [*plan.parts, *plan.loaded_before]
    ]
    if plan.feedback:
        tables.append((plan.feedback, plan.feedback.survives))
    only_seen: set[str] = set()
    for rows, survives in tables:
        if isinstance(rows, FeedbackRows) and (unheard := doubtful - heard):
            only_seen = unheard - rows.venues_been_to(graph.write(read_feedback_rules))
        tombstones: dict[str, Tombstone] = {}
        for users in chunked(rows.user_ids, BATCH):
            tombstones |= graph.write(partial(read_user_tombstones, users=users))
        only_theirs = set()
        for user, venue, pair in rows.pairs_only_of(tombstones):
            only_theirs.add(venue)
            if survives(tombstones[user], venue, pair):
                heard.add(venue)
        doubtful |= only_theirs
        heard.update(venue for venue in rows.venue_ids if venue not in only_theirs)
    return (doubtful - heard) | only_seen  # a view does not vouch for what erased check-ins say


def _describe(graph: Graph, catalogued: Sequence[VenueFacts], mentioned: Sequence[VenueFacts]) -> Described:
    listed, named = (map_reduce(said, attrgetter("id")) for said in (catalogued, mentioned))
    batches = [
        describe_venues(
            graph, *([one for id_ in ids for one in said.get(id_, ())] for said in (listed, named))
        )
        for ids in chunked(sorted({*listed, *named}), BATCH)
    ]
    return Described(
        sum(batch.held_values for batch in batches),
        set().union(*(batch.held_venues for batch in batches)),
        sum((batch.catalogue for batch in batches), Counter()),
    )


def resolve_venues(graph: Graph, ids: Sequence[str]) -> VenueHandles:
    """Creates the venues that are missing and were not removed, and returns the handles of all."""
    return VenueHandles.joined(side_by_side(partial(create_venues, graph), _shares(ids)))


def finish_venues(graph: Graph, ids: Iterable[str], *, changed: bool) -> None:
    """Lets new venues be listed, and has running services catch up with all of the load."""
    releases = [partial(release, ids=batch) for batch in _shares(sorted(ids))]
    if sum(side_by_side(graph.write, releases)) or changed:
        graph.write(touch_catalogue)


def _shares(ids: Sequence[str]) -> Iterable[list[str]]:
    """Batches, with enough of them to keep every lane busy."""
    return chunked(ids, min(BATCH, max(len(ids) // LANES + 1, SMALLEST_SHARE)))


def _write_part(graph: Graph, part: LoadPart, erased: set[str], advance: Advance) -> Outcome:
    handles = resolve_venues(graph, [venue for venue in part.pairs.visited_venue_ids if venue not in erased])

    def write_batch(transaction: Transaction, updates: PairUpdates, number: int) -> Outcome:
        if part.source is Source.LOG and not claim_batch(transaction, part.pairs.digest, number):
            rows = sum(update.rows for by_venue in updates.values() for update in by_venue.values())
            return Outcome(repeated=rows)
        return record(transaction, updates, part.source, handles)

    def write(pairs: slice) -> Outcome:
        updates = part.pairs.by_user(part.pairs.batch(pairs))
        return graph.write(partial(write_batch, updates=updates, number=pairs.start))

    lanes = part.pairs.lanes(ADDED_BATCH_PAIRS if part.source is Source.LOG else BATCH_PAIRS)
    return _write_lanes(write, lanes, advance)


def _write_feedback(graph: Graph, rows: FeedbackRows, erased: set[str], advance: Advance) -> Outcome:
    handles = resolve_venues(graph, [venue for venue in rows.venue_ids if venue not in erased])

    def write(pairs: slice) -> Outcome:
        updates = rows.by_user(pairs)
        return graph.write(partial(record_feedback, updates=updates, source=Source.FILE, handles=handles))

    return _write_lanes(write, rows.lanes(BATCH_PAIRS), advance)


def _write_lanes(write: Callable[[slice], Outcome], lanes: list[list[slice]], advance: Advance) -> Outcome:
    stopping = Event()

    def write_lane(lane: list[slice]) -> Outcome:
        outcome = Outcome()
        for pairs in lane:
            if stopping.is_set():
                break
            outcome += write(pairs)
            advance(pairs.stop - pairs.start)
        return outcome

    return sum(side_by_side(write_lane, lanes, stopping), Outcome())


def side_by_side(
    work: Callable[[Job], Result], jobs: Iterable[Job], stopping: Event | None = None
) -> list[Result]:
    """A failure or Ctrl-C drops the jobs that wait, and tells those that run through `stopping`."""
    pool = ThreadPoolExecutor(min(LANES, max(os.cpu_count() or 1, 2)))
    try:
        return list(pool.map(work, jobs))
    finally:
        if stopping:
            stopping.set()
        pool.shutdown(cancel_futures=True)
