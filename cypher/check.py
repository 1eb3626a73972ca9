"""Confirms that all derived values follow from the facts, and repairs those that do not."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from more_itertools import chunked

from venuerec.cypher.graph import Graph, Row, Transaction
from venuerec.cypher.jobs import job_is_running
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.mismatches import Mismatch, user_mismatches, venue_mismatches
from venuerec.cypher.pairs import Changes
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import pages, scan_users
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.venues import rederive, release
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import PairHistory, Source

EXAMPLES = 20
BATCH = 500  # of users or venues, for whom every writer waits
POLL_SECONDS = 0.5


@dataclass
class Findings:
    """False if nothing is wrong."""

    mismatches: Counter[str] = field(default_factory=Counter)  # by kind, such as "visit.count"
    examples: list[Mismatch] = field(default_factory=list)
    users: dict[str, set[str]] = field(default_factory=dict)  # each with the venues of their wrong pairs
    venues: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.mismatches)

    def add(self, mismatches: Iterable[Mismatch]) -> None:
        for mismatch in mismatches:
            self.mismatches[mismatch.kind] += 1
            if len(self.examples) < EXAMPLES:
                self.examples.append(mismatch)
            venues = (
                self.venues if mismatch.user_id is None else self.users.setdefault(mismatch.user_id, set())
            )
            if mismatch.venue_id is not None:
                venues.add(mismatch.venue_id)


def find_mismatches(graph: Graph, advance: Callable[[float], None] = lambda _: None) -> Findings:
    """Changes nothing, and is right while writes go on. `advance` is told of each user and venue."""
    findings = Findings()
    for user in scan_users(graph):
        findings.add(user_mismatches(user))
        advance(1)
    rules = graph.write(read_rules)
    for page in pages(graph, "scan/venue_ids"):
        ids = [venue for (venue,) in page]
        suspects = _judge(graph.run_on_leader("venues/read", batch={"ids": ids}), rules)
        for batch in chunked(sorted({str(mismatch.venue_id) for mismatch in suspects}), BATCH):
            findings.add(_confirm(graph, batch))
        advance(len(page))
    return findings


def _judge(found: list[Row], rules: CategoryRules) -> list[Mismatch]:
    meaning = cache(rules.meaning)
    venues = (venue for venue in found[0]["venues"] if "id" in venue)  # unless deleted as it was read
    return [mismatch for stored in venues for mismatch in venue_mismatches(stored, meaning)]


def _confirm(graph: Graph, ids: list[str]) -> list[Mismatch]:
    """A venue may have been read in the middle of a write, or belong to a load that is still running."""

    def work(transaction: Transaction) -> list[Mismatch] | None:
        lock_everyone(transaction)
        if job_is_running(graph):
            return None
        return _judge(transaction.run("venues/read", batch={"ids": ids}), read_rules(transaction))

    while job_is_running(graph) or (mismatches := graph.write(work)) is None:
        time.sleep(POLL_SECONDS)
    return mismatches


def repair_mismatches(graph: Graph, findings: Findings) -> None:
    """Derives anew, through the write path, whatever belongs to the users and venues found wrong."""
    for users in chunked(findings.users.items(), BATCH):
        graph.write(partial(_repair_users, users=dict(users)))
    for venues in chunked(sorted(findings.venues), BATCH):
        graph.write(partial(_repair_venues, ids=venues))


def _repair_users(transaction: Transaction, users: dict[str, set[str]]) -> None:
    lock_everyone(transaction)
    changes = Changes()
    for user in transaction.run("check/users", batch={"ids": list(users)})[0]["ids"]:
        changes.touch(user)
    pairs = [[user, venue] for user, venues in users.items() for venue in venues]
    for user, _, copies in transaction.run("check/visits_of", batch={"pairs": pairs}):
        visit = PairHistory()
        for _, stored in copies:
            visit.absorb(PairHistory.from_properties(stored).restated(), Source.BACKUP)
        if visit.count > 0:  # or else the fact itself is lost, and deleting the pair would hide that
            kept, *others = (handle for handle, _ in copies)
            changes.replace(user, kept, visit)
            changes.removed += others
    changes.save(transaction)
    touch_catalogue(transaction)


def _repair_venues(transaction: Transaction, ids: Sequence[str]) -> None:
    rederive(transaction, ids)
    release(transaction, ids)
    touch_catalogue(transaction)
