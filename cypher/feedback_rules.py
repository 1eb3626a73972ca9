"""The rating scale and the further kinds that the graph holds, and the pairs that derive from them."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from more_itertools import constrained_batches

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.jobs import running_job
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.pairs import Changes, open_pairs
from venuerec.cypher.scan import PAIRS_AT_ONCE, pages
from venuerec.cypher.store import only_row, touch_catalogue
from venuerec.domain.errors import ConflictError
from venuerec.domain.feedback import RATING, FeedbackRules


class KindInUse(NamedTuple):
    stored: int
    lowest: float  # of ratings
    highest: float


def read_feedback_rules(transaction: Transaction) -> FeedbackRules:
    return FeedbackRules.from_json(only_row(transaction.run("feedback/rules"))["text"])


def rules_are_applied(transaction: Transaction) -> bool:
    """False while a change is under way, and after one that was interrupted."""
    return bool(only_row(transaction.run("feedback/rules"))["applied"])


def save_feedback_rules(transaction: Transaction, rules: FeedbackRules, *, applied: bool) -> None:
    """The caller holds every lock."""
    text = None if rules == FeedbackRules() else rules.to_json()  # as in a store that never had any
    transaction.run("feedback/save_rules", text=text, applied=applied)


def kinds_in_use(graph: Graph) -> dict[str, KindInUse]:
    """It reads all feedback."""
    return {kind: KindInUse(*use) for kind, *use in graph.run_on_leader("feedback/kinds_in_use")}


def change_feedback_rules(graph: Graph, change: Callable[[FeedbackRules], FeedbackRules]) -> int:
    """Returns how many pairs changed with the rules. Running it again finishes an interrupted change."""
    used = kinds_in_use(graph)

    def save(transaction: Transaction) -> FeedbackRules:
        lock_everyone(transaction)
        rules = read_feedback_rules(transaction)
        changed = change(rules)
        _refuse_misfits(used, rules, changed)
        save_feedback_rules(transaction, changed, applied=False)
        return changed

    def finish(transaction: Transaction) -> None:
        lock_everyone(transaction)
        if read_feedback_rules(transaction) == saved:
            save_feedback_rules(transaction, saved, applied=True)
        touch_catalogue(transaction)

    with running_job(graph):
        saved, pairs = graph.write(save), 0
        for page in pages(graph, "feedback/user_sizes"):
            sizes = (row for row in page if row[1])
            for batch in constrained_batches(sizes, PAIRS_AT_ONCE, get_len=itemgetter(1), strict=False):
                pairs += graph.write(partial(_derive_anew, users=[user for user, _ in batch]))
        graph.write(finish)
        return pairs


def _refuse_misfits(used: dict[str, KindInUse], before: FeedbackRules, after: FeedbackRules) -> None:
    if (
        ratings := used.get(RATING)
    ) and not after.scale.low <= ratings.lowest <= ratings.highest <= after.scale.high:
        raise ConflictError(
            f"Stored ratings run from {ratings.lowest:g} to {ratings.highest:g}, "
            f"which does not fit a scale of {after.scale}. Nothing was changed.",
            "Give a scale that holds them.",
        )
    for kind in (before.kinds.keys() - after.kinds.keys()) & used.keys():
        raise ConflictError(
            f"Feedback of the kind {kind!r} is stored. Nothing was changed.",
            f"To have it count for nothing, run `venuerec feedback add {kind} --weight 0`.",
        )


def _derive_anew(transaction: Transaction, users: list[str]) -> int:
    open_pairs(transaction, dict.fromkeys(users, ()))  # for the locks
    venues = dict(transaction.run("feedback/venues_of", batch={"users": users})[0]["venues"])
    stored, changes, changed = open_pairs(transaction, venues), Changes(awaited=False), 0
    for pair in stored.feedback:
        written = len(changes.changed)
        changes.renew(stored, pair, stored.visit_of(*pair), stored.feedback_of(*pair))
        changed += len(changes.changed) > written
    changes.save(transaction)
    return changed
