"""What a trained model is checked against: which database it is of, and what has changed since."""

from datetime import datetime
from typing import NamedTuple

from venuerec.cypher.changes import Head, read_head
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import GraphSize, read_size
from venuerec.cypher.store import only_row
from venuerec.domain.values import to_moment


class Erasures(NamedTuple):
    """Differs after any erasure, of a user or of a check-in."""

    latest_user: int  # when, or 0
    checkins: int


class GraphState(NamedTuple):
    erasures: Erasures
    head: Head
    size: GraphSize


def read_state(graph: Graph) -> GraphState:
    return GraphState(read_erasures(graph), read_head(graph), read_size(graph))


def read_identity(graph: Graph) -> str:
    """Tells this database from any other, under whatever address it is reached."""
    return str(only_row(graph.read("snapshot/identity"))["identity"])


def read_erasures(graph: Graph) -> Erasures:
    return Erasures._make(graph.run_on_leader("snapshot/erasures")[0])


def erased_since(graph: Graph, erasures: Erasures) -> list[str]:
    """The fingerprints of the users erased since, including any who have come back."""
    return list(graph.read("snapshot/erased_since", since=erasures.latest_user)[0]["fingerprints"])


def first_erased_since(graph: Graph, erasures: Erasures) -> datetime | None:
    """When the first of those users was erased."""
    return to_moment(graph.run_on_leader("snapshot/first_erased_since", since=erasures.latest_user)[0][0])
