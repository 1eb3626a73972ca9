"""What only a backup reads or writes: the records beside users and venues, and the state of a restore."""

from collections.abc import Iterator, Sequence

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.scan import Properties, pages
from venuerec.cypher.store import only_row
from venuerec.domain.errors import ConflictError


def scan_records(graph: Graph, kind: str) -> Iterator[Properties]:
    """Nodes that stand alone, and from which nothing is derived."""
    return (record for page in pages(graph, f"backup/{kind}") for _, record in page)


def put_records(graph: Graph, kind: str, records: Sequence[Properties]) -> None:
    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        transaction.run(f"backup/put_{kind}", batch={"rows": records})

    graph.write(work)


def begin_restore(graph: Graph, backup: str) -> bool:
    """Claims a database with no users or venues, or resumes. False if it holds just this backup already."""

    def work(transaction: Transaction) -> bool:
        lock_everyone(transaction)
        last = only_row(transaction.run("backup/read_restore"))
        if last["backup"] == backup and (not last["done"] or last["untouched"]):
            return not last["done"]
        if last["occupied"] or last["done"] is False:
            raise ConflictError(
                "The database already has other users or venues, and was left as it is.",
                "Restore into an empty one (--dataset NAME), or empty this one with `venuerec reset`.",
            )
        transaction.run("backup/save_restore", backup=backup, done=False)
        return True

    return graph.write(work)


def finish_restore(graph: Graph, backup: str) -> None:
    graph.write(lambda transaction: transaction.run("backup/save_restore", backup=backup, done=True))


def restore_is_unfinished(graph: Graph) -> bool:
    return only_row(graph.run_on_leader("backup/read_restore"))["done"] is False
