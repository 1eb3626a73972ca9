"""Brings a graph that an earlier release stored up to this format, when it is opened.

Each transaction holds every lock, does one batch of one step, and notes on the marker how far it came.
So a killed migration goes on where it stopped, and two processes share the work and repeat none of it.
"""

from collections.abc import Callable

from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import RANGE, lock_everyone
from venuerec.cypher.rules import read_rules, save_rules
from venuerec.cypher.store import FORMAT, only_row, touch_catalogue
from venuerec.cypher.venues import rederive
from venuerec.domain.privacy import Withheld
from venuerec.domain.records import Origin

BATCH = 5000

# Does the batch after the given id ("" at first). Returns the last id that it did, or None when it is done.
Step = Callable[[Transaction, str], str | None]


def _lock_ranges(transaction: Transaction, _: str) -> None:
    transaction.run("migrations/lock_ranges", range=RANGE)


def _venue_origins(transaction: Transaction, after: str) -> str | None:
    values = {"unknown": Origin.UNKNOWN.value, "regular_gone": Withheld.REGULAR_GONE.value}
    found = transaction.run("migrations/venue_origins", page={"after": after, "size": BATCH}, **values)
    last: str | None = found[0]["last"]
    return last


def _venue_sums(transaction: Transaction, after: str) -> str | None:
    last: str | None = transaction.run("migrations/venue_sums", page={"after": after, "size": BATCH})[0][
        "last"
    ]
    return last


def _derive_again(transaction: Transaction, after: str) -> str | None:
    """For a release that knows more categories, or reads them differently."""
    if not after:
        save_rules(transaction, read_rules(transaction).with_built_in())
    ids: list[str] = transaction.run("migrations/categorised", page={"after": after, "size": BATCH})[0]["ids"]
    rederive(transaction, ids)
    return ids[-1] if ids else None


# Add a step at the end, and never rename one: the graph lists those that it has had. An index needs no step.
STEPS: dict[str, Step] = {
    "lock ranges": _lock_ranges,
    "venue origins": _venue_origins,
    "categories of 0.3.0": _derive_again,
    "venue sums": _venue_sums,
    "groups and everyday venues": _derive_again,
}


def migrate(graph: Graph) -> None:
    while graph.write(_next_batch):
        pass


def _next_batch(transaction: Transaction) -> bool:
    """False if there was none."""
    lock_everyone(transaction)
    done, after = only_row(transaction.run("migrations/progress", format=FORMAT))
    name = next((name for name in STEPS if name not in done), None)
    if name is None:
        return False
    after = STEPS[name](transaction, after)
    transaction.run("migrations/save_progress", done=[*done, name] if after is None else done, after=after)
    transaction.run("changes/start_again")
    touch_catalogue(transaction)
    return True
