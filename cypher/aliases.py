"""Looking up aliases. Each is kept on its own tombstone, which a writer reads anyway."""

from collections.abc import Callable, Iterable

from venuerec.cypher.graph import Row, Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.domain.aliases import Aliases

Run = Callable[..., list[Row]]  # a transaction's `run`, or a graph's `run_on_leader`


def all_aliases(run: Run) -> Aliases:
    return _found(run("merges/all_aliases"))


def aliases_among(run: Run, ids: Iterable[str | None]) -> Aliases:
    return _found(run("merges/aliases_among", batch={"ids": list(filter(None, ids))}))


def locked_aliases(transaction: Transaction, ids: Iterable[str | None]) -> Aliases:
    """Takes every lock first, so that they hold until the transaction ends."""
    lock_everyone(transaction)
    return aliases_among(transaction.run, ids)


def aliases_of(run: Run, ids: Iterable[str]) -> Aliases:
    """Those that stand for these users or venues."""
    return _found(run("merges/aliases_of", batch={"ids": list(ids)}))


def _found(rows: list[Row]) -> Aliases:
    aliases = Aliases()
    for of, alias, merged_into in rows[0]["aliases"]:
        (aliases.users if of == "user" else aliases.venues)[alias] = merged_into
    return aliases
