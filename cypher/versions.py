"""What has been written, as the leader sees it: the facts that cached answers are checked against."""

from venuerec.cypher.graph import Graph
from venuerec.cypher.store import only_row


def read_user_versions(graph: Graph, users: list[str]) -> tuple[str, list[int | None]]:
    """The catalogue's token, and for each user the number of their lock's write that last changed them."""
    catalogue, versions = only_row(graph.run_on_leader("store/versions", ask={"users": users}))
    return catalogue, versions


def read_catalogue(graph: Graph) -> str:
    """A token that changes with any venue's facts, and with any erasure or load."""
    return read_user_versions(graph, [])[0]


def read_write_counts(graph: Graph) -> tuple[str, list[int]]:
    """The catalogue's token, and the number of writes under each lock."""
    catalogue, writes = only_row(graph.run_on_leader("store/writes"))
    return catalogue, writes
