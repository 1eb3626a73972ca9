"""Emptying the store."""

from cypher.categories import CategoryRules
from cypher.graph import Graph, Transaction
from cypher.rules import save_rules
from cypher.store import touch_catalogue


def reset_store(graph: Graph) -> None:
    """Leaves it as new. Nodes with labels that are not ours stay."""
    graph.run_on_leader("store/delete_visits")
    graph.run_on_leader("store/delete_nodes")

    def start_afresh(transaction: Transaction) -> None:
        save_rules(transaction, CategoryRules())
        touch_catalogue(transaction)

    graph.write(start_afresh)
