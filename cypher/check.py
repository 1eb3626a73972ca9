"""Confirms that all derived values follow from the facts, and repairs those that do not."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from operator import itemgetter

from more_itertools import chunked, map_reduce

from venuerec.cypher.feedback_rules import read_feedback_rules, rules_are_applied
from venuerec.cypher.graph import Graph, Row, Transaction
from venuerec.cypher.jobs import job_is_running
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.mismatches import Mismatch, user_mismatches, venue_mismatches
from venuerec.cypher.pairs import Changes, OpenedPairs, open_pairs
from venuerec.cypher.rules import read_rules
from venuerec.cypher.scan import Properties, pages, scan_users
from venuerec.cypher.store import touch_catalogue
from venuerec.cypher.venues import rederive, release
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import PairHistory, Source
from venuerec.domain.feedback import Feedback
from venuerec.domain.feedback_history import absorb, feedback_in, feedback_properties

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
    findings = _judge_users(graph, advance)
    rules = graph.write(read_rules)
    for page in pages(graph, "scan/venue_ids"):
        ids = [venue for (venue,) in page]
        suspects = _judge(graph.run_on_leader("venues/read", batch={"ids": ids}), rules)
        for batch in chunked(sorted({str(mismatch.venue_id) for mismatch in suspects}), BATCH):
            findings.add(_confirm(graph, batch))
        advance(len(page))
    return findings


def _judge_users(graph: Graph, advance: Callable[[float], None]) -> Findings:
    """Starts again if the rules for feedback change meanwhile."""
    while True:
        rules, findings = graph.write(read_feedback_rules), Findings()
        while not graph.write(rules_are_applied) and job_is_running(graph):
            time.sleep(POLL_SECONDS)
        for user in scan_users(graph):
            findings.add(user_mismatches(user, rules))
            advance(1)
        if graph.write(read_feedback_rules) == rules:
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
    stored = open_pairs(transaction, users)
    pairs = [[user, venue] for user, venues in users.items() for venue in venues]
    for user, venue, copies in transaction.run("check/relationships", batch={"pairs": pairs}):
        by_type = map_reduce(copies, itemgetter(0), itemgetter(1, 2))
        _repair_pair(stored, (user, venue), by_type, changes)
    changes.save(transaction)
    touch_catalogue(transaction)


def _repair_pair(
    stored: OpenedPairs,
    pair: tuple[str, str],
    copies: dict[str, list[tuple[str, Properties]]],
    changes: Changes,
) -> None:
    """Merges the copies of each type of relationship into one."""
    visit = PairHistory()
    for _, properties in copies.get("VISITED", ()):
        visit.absorb(PairHistory.from_properties(properties).restated(), Source.BACKUP)
    if "VISITED" in copies and visit.count <= 0:
        return  # the fact itself is lost, and deleting the pair would hide that

    def merged(type_: str) -> list[Feedback]:
        history: list[Feedback] = []
        for _, properties in copies.get(type_, ()):
            history = absorb(history, feedback_in(properties)).history
        return history

    changes.renew(stored, pair, visit, merged("FEEDBACK"))
    kept = {found[0] for found in (stored.visits.get(pair), stored.feedback.get(pair)) if found}
    if "SHOWN" in copies:
        kept.add(handle := copies["SHOWN"][0][0])
        changes.replace(pair[0], handle, feedback_properties(merged("SHOWN")))
    changes.removed += [handle for same in copies.values() for handle, _ in same if handle not in kept]


def _repair_venues(transaction: Transaction, ids: Sequence[str]) -> None:
    rederive(transaction, ids)
    release(transaction, ids)
    touch_catalogue(transaction)
