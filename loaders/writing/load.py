"""Writes a planned load. Every step can be repeated, so running a killed load again finishes it."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import TypeVar

from more_itertools import chunked

from venuerec.cypher.files import begin_file, claim_batch, finish_file
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.pairs import VenueHandles
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.users import save_users
from venuerec.cypher.venues import BATCH, change_rules, create_venues, describe_venues, recount
from venuerec.cypher.visits import Outcome, PairUpdates, record
from venuerec.domain.counting import Source
from venuerec.loaders.garbage import rare_garbage_collection
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.batches import ADDED_BATCH_PAIRS, BATCH_PAIRS, LANES
from venuerec.loaders.writing.plan import Choice, Part, Plan, plan_load

SMALLEST_SHARE = 500

Advance = Callable[[float], None]  # told of each batch's pairs
Job = TypeVar("Job")
Result = TypeVar("Result")


def load_dataset(graph: Graph, dataset: Dataset, choice: Choice | None = None) -> Outcome:
    return write_load(graph, dataset, plan_load(graph, dataset.activities, choice), lambda _: None)


def write_load(graph: Graph, dataset: Dataset, plan: Plan, advance: Advance) -> Outcome:
    with running_job(graph), rare_garbage_collection():
        return _write_load(graph, dataset, plan, advance)


def _write_load(graph: Graph, dataset: Dataset, plan: Plan, advance: Advance) -> Outcome:
    # Venues come before visits, so that norms leave out the travel venues from the start.
    if dataset.taxonomy:
        change_rules(graph, lambda rules: rules.with_taxonomy(dataset.taxonomy))
    for venues in chunked(dataset.venues, BATCH):
        describe_venues(graph, venues)
    for users in chunked(dataset.users, BATCH):
        save_users(graph, users, unless_erased=True)

    outcome = Outcome(repeated=plan.rows_loaded_before)
    touched = {venue.id for venue in dataset.venues}
    for part in plan.parts:
        if part.tallied:
            begin_file(graph, part.pairs.digest, adds=part.source is Source.LOG)
        outcome += _write_part(graph, part, advance)
        touched.update(part.pairs.venue_ids)
    finish_venues(graph, touched, changed=outcome.new > 0)
    for part in plan.parts:
        if part.tallied:
            finish_file(graph, part.pairs.digest)
    return outcome


def resolve_venues(graph: Graph, ids: Sequence[str]) -> VenueHandles:
    """Creates the venues that are missing, and returns the handles of all."""
    found = side_by_side(partial(create_venues, graph), _shares(ids))
    catalogues = {handles.catalogue for handles in found}
    by_id = {id_: handle for handles in found for id_, handle in handles.by_id.items()}
    travel = frozenset().union(*(handles.travel for handles in found))
    return VenueHandles(catalogues.pop() if len(catalogues) == 1 else "changed meanwhile", by_id, travel)


def finish_venues(graph: Graph, ids: Iterable[str], *, changed: bool) -> None:
    """Brings the venues' sums up to date, and has running services drop their cached answers."""
    recounts = [partial(recount, ids=batch) for batch in _shares(sorted(ids))]
    if sum(side_by_side(graph.write, recounts)) or changed:
        graph.write(touch_catalogue)


def _shares(ids: Sequence[str]) -> Iterable[list[str]]:
    """Batches, with enough of them to keep every lane busy."""
    return chunked(ids, min(BATCH, max(len(ids) // LANES + 1, SMALLEST_SHARE)))


def _write_part(graph: Graph, part: Part, advance: Advance) -> Outcome:
    handles = resolve_venues(graph, part.pairs.visited_venue_ids)
    stopping = Event()

    def write_batch(transaction: Transaction, updates: PairUpdates, number: int) -> Outcome:
        if part.source is Source.LOG and not claim_batch(transaction, part.pairs.digest, number):
            rows = sum(update.rows for by_venue in updates.values() for update in by_venue.values())
            return Outcome(repeated=rows)
        return record(transaction, updates, part.source, handles)

    def write_lane(lane: list[slice]) -> Outcome:
        outcome = Outcome()
        for pairs in lane:
            if stopping.is_set():
                break
            updates = part.pairs.by_user(part.pairs.batch(pairs))
            outcome += graph.write(partial(write_batch, updates=updates, number=pairs.start))
            advance(pairs.stop - pairs.start)
        return outcome

    lanes = part.pairs.lanes(ADDED_BATCH_PAIRS if part.source is Source.LOG else BATCH_PAIRS)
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
