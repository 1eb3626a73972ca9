"""Keeps a private venue private when it loses the check-ins that showed it to be so."""

from collections.abc import Sequence
from typing import NamedTuple

from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.domain.privacy import DECISIVE_VISITORS, PrivacyFacts, Withheld


class Loss(NamedTuple):
    """A pair's count, which is about to fall."""

    user: str
    venue: str
    before: float
    after: float


def read_privacy_facts(transaction: Transaction, venues: Sequence[str]) -> dict[str, PrivacyFacts]:
    found = transaction.run("venues/privacy_facts", batch={"ids": list(venues), "enough": DECISIVE_VISITORS})
    return {
        venue: PrivacyFacts(residence, categorised, Withheld(withheld), visitors, most)
        for venue, residence, categorised, withheld, visitors, most in found[0]["venues"]
    }


def keep_private(transaction: Transaction, losses: Sequence[Loss]) -> None:
    """Call it under the users' locks, before their counts are changed."""
    if not losses:
        return
    privacy = read_privacy_facts(transaction, sorted({loss.venue for loss in losses}))
    rows = {}
    for user, venue, before, after in losses:
        facts = privacy[venue]
        if (withheld := facts.withheld_after(before, after)) != facts.withheld:
            privacy[venue] = facts._replace(withheld=withheld)
            rows[venue] = {"id": venue, "withheld": withheld.value, "stripe": stripe_of(user)}
    if rows:
        transaction.run("venues/withhold", batch={"venues": [rows[venue] for venue in sorted(rows)]})
