"""Keeps a private venue private when it loses the check-ins that showed it to be so."""

from collections.abc import Sequence
from typing import NamedTuple

from venuerec.cypher.graph import Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.domain.privacy import DECISIVE_VISITORS, PrivacyFacts, Withheld
from venuerec.domain.tombstones import fingerprint, venue_subject


class Loss(NamedTuple):
    """A pair's count, which is about to fall, or would be higher but for an erasure."""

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
    _withhold(transaction, losses, read_privacy_facts(transaction, sorted({loss.venue for loss in losses})))


def keep_private_without(transaction: Transaction, refused: Sequence[Loss]) -> None:
    """For erased rows that would have made a regular. Call it once the rest have been saved."""
    if not refused:
        return
    venues = {loss.venue for loss in refused}
    privacy = read_privacy_facts(transaction, sorted(venues))
    if absent := sorted(fingerprint(venue_subject(venue)) for venue in venues - privacy.keys()):
        transaction.run(
            "venues/withhold_absent", withheld=Withheld.REGULAR_GONE.value, batch={"tombstones": absent}
        )
    refused = [loss for loss in refused if loss.venue in privacy]
    # Each is judged as if they alone had been erased, so that two erased regulars vouch for no venue.
    for _, venue, before, after in {loss.venue: loss for loss in refused}.values():
        facts = privacy[venue]
        privacy[venue] = facts._replace(visitors=facts.visitors + (not after), most=max(facts.most, before))
    _withhold(transaction, refused, privacy)


def _withhold(transaction: Transaction, losses: Sequence[Loss], privacy: dict[str, PrivacyFacts]) -> None:
    rows = {}
    for user, venue, before, after in losses:
        facts = privacy[venue]
        if (withheld := facts.withheld_after(before, after)) != facts.withheld:
            privacy[venue] = facts._replace(withheld=withheld)
            rows[venue] = {"id": venue, "withheld": withheld.value, "stripe": stripe_of(user)}
    if rows:
        transaction.run("venues/withhold", batch={"venues": [rows[venue] for venue in sorted(rows)]})
