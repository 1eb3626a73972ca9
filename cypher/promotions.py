"""Promotions, which users know as rules. A write touches the catalogue, so every worker reads them again."""

from collections.abc import Iterable
from typing import NamedTuple

from venuerec.cypher.aliases import locked_aliases
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import lock_everyone
from venuerec.cypher.store import touch_catalogue
from venuerec.domain.errors import ConflictError, InputError, NotFoundError

MOST_PROMOTIONS = 200


class StoredPromotion(NamedTuple):
    name: str
    terms: str  # JSON, of all but the venues' ids
    venues: list[str] | None  # None if filters alone name them


def unknown_promotion(name: str) -> NotFoundError:
    return NotFoundError(f"There is no rule {name!r}.", "`venuerec rule list` names them.")


def list_promotions(graph: Graph) -> list[StoredPromotion]:
    """By name."""
    return list(map(StoredPromotion._make, graph.run_on_leader("promotions/list")))


def save_promotion(graph: Graph, promotion: StoredPromotion, *, restoring: bool = False) -> StoredPromotion:
    """Replaces any of that name. A backup may name a venue that was deleted while it was taken."""

    def work(transaction: Transaction) -> StoredPromotion:
        aliases = locked_aliases(transaction, promotion.venues or ())
        venues = promotion.venues and list(dict.fromkeys(map(aliases.venue, promotion.venues)))
        saved = promotion._replace(venues=venues)
        ((unknown, count),) = transaction.run("promotions/save", promotion=saved._asdict())
        if unknown and not restoring:
            raise InputError(f"There is no venue {unknown[0]!r}.", "Add the venue before its rule.")
        if count > MOST_PROMOTIONS and not restoring:
            raise ConflictError(
                f"There may be at most {MOST_PROMOTIONS} rules.", "Delete those that have ended."
            )
        touch_catalogue(transaction)
        return saved

    return graph.write(work)


def delete_promotion(graph: Graph, name: str) -> None:
    def work(transaction: Transaction) -> None:
        lock_everyone(transaction)
        if not transaction.run("promotions/delete", name=name)[0]["deleted"]:
            raise unknown_promotion(name)
        touch_catalogue(transaction)

    graph.write(work)


def replace_promoted(transaction: Transaction, old: Iterable[str], new: Iterable[str] = ()) -> None:
    """For venues that are merged or removed. The caller holds every lock, and touches the catalogue."""
    transaction.run("promotions/replace_venues", batch={"old": list(old), "new": list(new)})
