"""The database as a whole: its marker, schema, format version and totals."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from zlib import crc32

from tenacity import retry, retry_if_exception, stop_after_attempt, wait_random

from venuerec.cypher.address import Address
from venuerec.cypher.driver_errors import code_of
from venuerec.cypher.graph import Graph, Row, Transaction, query_text
from venuerec.cypher.locks import RANGE, STRIPES
from venuerec.domain.categories import CategoryRules
from venuerec.domain.counting import plain_number
from venuerec.domain.errors import ConflictError, UnavailableError

FORMAT = 2
OLDEST_SERVER = (5, 26)


@dataclass(frozen=True)
class Stats:
    users: int
    venues: int
    visits: int
    checkins: float
    travel_venues: int
    feedback: int  # pairs that have any, other than having been shown
    dislikes: int  # pairs


@contextmanager
def open_store(address: Address, query_seconds: float | None = None) -> Iterator[Graph]:
    with Graph(address, query_seconds) as graph:
        prepare(graph)
        yield graph


def prepare(graph: Graph) -> None:
    """Sets an empty database up, and migrates an older one. A foreign or newer one is refused untouched."""
    from venuerec.cypher.migrations import STEPS, migrate  # its steps build on this module

    server = graph.verify()
    if tuple(map(int, re.findall(r"\d+", server)[1:3])) < OLDEST_SERVER:
        raise ConflictError(f"The server is {server}.", "venuerec needs Neo4j 5.26 or later.")
    (found,) = graph.run_on_leader("store/inspect")
    if found["format"] is None and found["occupied"]:
        raise ConflictError(
            "The database has User or Venue nodes that venuerec did not write, and was left as it is.",
            "Name an empty database in NEO4J_URI and NEO4J_DATABASE, or unset them to use the local one.",
        )
    if (found["format"] or FORMAT) > FORMAT:
        raise ConflictError(
            f"The database is in format {found['format']}, and this venuerec reads up to {FORMAT}.",
            "Upgrade venuerec. The database was left as it is.",
        )
    schema = crc32(query_text("store/indexes").encode())
    if found["indexed"] != schema:
        _create(graph, schema, list(STEPS))
    if found["format"] and STEPS.keys() - found["steps"]:
        migrate(graph)


# Two commands that find the database empty race to create the same indexes.
@retry(
    retry=retry_if_exception(lambda error: ".Schema." in code_of(error.__cause__)),
    stop=stop_after_attempt(5),
    wait=wait_random(0.1, 0.5),
    reraise=True,
)
def _create(graph: Graph, schema: int, steps: list[str]) -> None:
    graph.write(lambda transaction: transaction.run_script("store/indexes"))
    graph.run_on_leader("store/await_indexes")
    marker = {"format": FORMAT, "steps": steps, "schema": schema, "rules": CategoryRules().to_json()}
    graph.write(lambda transaction: transaction.run("store/create", stripes=STRIPES, range=RANGE, **marker))


def only_row(rows: list[Row]) -> Row:
    """The answer of a query that starts from one of the store's own nodes."""
    if not rows:
        raise UnavailableError("The database was emptied while in use.", "Run the command again.")
    return rows[0]


def touch_catalogue(transaction: Transaction) -> None:
    transaction.run("store/touch_catalogue")


def count_nodes(graph: Graph) -> tuple[int, int]:
    """Users and venues, at no cost."""
    users, venues = graph.run_on_leader("store/size")[0]
    return users, venues


def holds_anything(graph: Graph) -> bool:
    """Whether there is any node, ours or not, beyond those of a new store."""
    return bool(graph.run_on_leader("store/holds_anything")[0][0])


def read_stats(graph: Graph) -> Stats:
    ((users, venues, visits, checkins, *rest),) = graph.stream("store/stats")
    return Stats(users, venues, visits, plain_number(round(checkins, 9)), *rest)
