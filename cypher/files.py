"""A register of tallied files by content, so that each is asked about, and added, only once."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from venuerec.cypher.graph import Graph, Transaction


class Registered(NamedTuple):
    adds: bool
    done: bool


def look_up_file(graph: Graph, digest: str) -> Registered | None:
    return next((Registered(*row) for row in graph.run_on_leader("files/read", digest=digest)), None)


def begin_file(graph: Graph, digest: str, *, adds: bool) -> None:
    graph.write(lambda transaction: transaction.run("files/begin", digest=digest, adds=adds))


def claim_batch(transaction: Transaction, digest: str, batch: int) -> bool:
    """False if the batch has been added before."""
    return bool(transaction.run("files/claim_batch", digest=digest, batch=batch))


def finish_file(graph: Graph, digest: str) -> None:
    graph.write(lambda transaction: transaction.run("files/finish", digest=digest))


def first_stored_pair(graph: Graph, pairs: Mapping[str, Iterable[str]]) -> tuple[str, str] | None:
    users = [{"id": user, "venues": list(venues)} for user, venues in pairs.items()]
    found = graph.run_on_leader("files/first_stored_pair", users=users)
    return (found[0]["user"], found[0]["venue"]) if found else None
