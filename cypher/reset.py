"""Emptying the store."""

from venuerec.cypher.feedback_rules import save_feedback_rules
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.rules import save_rules
from venuerec.cypher.store import touch_catalogue
from venuerec.domain.categories import CategoryRules
from venuerec.domain.feedback import FeedbackRules

BATCH = 10_000


def reset_store(graph: Graph) -> None:
    """Leaves it as new. Nodes with labels that are not ours stay."""
    while not graph.write(_delete_batch):
        pass


def _delete_batch(transaction: Transaction) -> bool:
    """Whether it was the last. Writers wait for each, so none of their writes is deleted in part."""
    lock_everyone(transaction)
    touch_catalogue(transaction)
    transaction.run("changes/start_again")
    for query in ("store/delete_pairs", "store/delete_nodes"):
        if transaction.run(query, most=BATCH)[0]["deleted"] == BATCH:
            return False
    save_rules(transaction, CategoryRules())
    save_feedback_rules(transaction, FeedbackRules(), applied=True)
    return True
