"""Reading the whole graph in order of id, a page at a time, while writes go on."""

from collections.abc import Iterator
from typing import Any

from cypher.graph import Graph

PAGE = 5000


def pages(graph: Graph, query: str) -> Iterator[list[list[Any]]]:
    """Of a query whose rows each start with an id."""
    after = ""
    while rows := graph.run_on_leader(query, page={"after": after, "size": PAGE})[0]["rows"]:
        yield rows
        after = rows[-1][0]


def user_ids(graph: Graph) -> Iterator[str]:
    return (user for page in pages(graph, "scan/user_sizes") for user, _ in page)
