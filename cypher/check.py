"""Confirms that all derived values follow from the facts, and repairs those that do not."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from more_itertools import chunked

from cypher.categories import CategoryRules
from cypher.counting import Source, Visit
from cypher.faults import Fault, user_faults, venue_faults
from cypher.graph import Graph, Row, Transaction
from cypher.jobs import job_is_running
from cypher.locks import lock_everyone
from cypher.pairs import Changes
from cypher.rules import read_rules
from cypher.scan import pages, scan_users
from cypher.store import touch_catalogue
from cypher.venues import recount, rederive

EXAMPLES = 20
BATCH = 500  # of users or venues, for whom every writer waits
POLL_SECONDS = 0.5


@dataclass
class Findings:
    """False if nothing is wrong."""

    faults: Counter[str] = field(default_factory=Counter)  # by kind, such as "visit.count"
    examples: list[Fault] = field(default_factory=list)
    users: dict[str, set[str]] = field(default_factory=dict)  # each with the venues of their faulty pairs
    venues: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.faults)

    def add(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            self.faults[fault.kind] += 1
            if len(self.examples) < EXAMPLES:
                self.examples.append(fault)
            venues = self.venues if fault.user_id is None else self.users.setdefault(fault.user_id, set())
            if fault.venue_id is not None:
                venues.add(fault.venue_id)


def find_faults(graph: Graph, advance: Callable[[float], None] = lambda _: None) -> Findings:
    """Changes nothing, and is right while writes go on. `advance` is told of each user and venue."""
    findings = Findings()
    for user in scan_users(graph):
        findings.add(user_faults(user))
        advance(1)
    rules = graph.write(read_rules)
    for page in pages(graph, "check/venue_ids"):
        ids = [venue for (venue,) in page]
        suspects = _judge(graph.run_on_leader("check/venues", batch={"ids": ids}), rules)
        for batch in chunked(sorted({str(fault.venue_id) for fault in suspects}), BATCH):
            findings.add(_confirm(graph, batch))
        advance(len(page))
    return findings


def _judge(found: list[Row], rules: CategoryRules) -> list[Fault]:
    meaning = cache(rules.meaning)
    venues = (venue for venue in found[0]["venues"] if "id" in venue[0])  # unless deleted as it was read
    return [fault for stored, sums in venues for fault in venue_faults(stored, sums, meaning)]


def _confirm(graph: Graph, ids: list[str]) -> list[Fault]:
    """A venue may have been read in the middle of a write, or of a load, which sums it up at its end."""

    def work(transaction: Transaction) -> list[Fault] | None:
        lock_everyone(transaction)
        if job_is_running(graph):
            return None
        return _judge(transaction.run("check/venues", batch={"ids": ids}), read_rules(transaction))

    while job_is_running(graph) or (faults := graph.write(work)) is None:
        time.sleep(POLL_SECONDS)
    return faults


def repair_faults(graph: Graph, findings: Findings) -> None:
    """Derives anew, through the write path, whatever belongs to the users and venues found faulty."""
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
        visit = Visit()
        for _, stored in copies:
            visit.absorb(Visit.from_properties(stored).restated(), Source.FILE)
        if visit.count > 0:  # or else the fact itself is lost, and deleting the pair would hide that
            kept, *others = (handle for handle, _ in copies)
            changes.replace(user, kept, visit)
            changes.removed += others
    changes.save(transaction)
    recount(transaction, list(set().union(*users.values())))
    touch_catalogue(transaction)


def _repair_venues(transaction: Transaction, ids: Sequence[str]) -> None:
    rederive(transaction, ids)
    recount(transaction, ids)
    touch_catalogue(transaction)
