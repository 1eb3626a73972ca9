"""For a visitor to another city: its popular venues, in the categories that they favour at home."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from venuerec.app.recommend.strategy import Ask, Ranking, Strategy
from venuerec.cypher.cosine import Contribution
from venuerec.cypher.eligibility import most_visited
from venuerec.domain.categories import category_key
from venuerec.domain.counting import log_weight

POOL = 200  # fixed, so that every page is cut from the same list


class Taste(Strategy):
    """A venue scores its category's share of the user's history, times ln(2 + its visitors)."""

    def rank(self, ask: Ask, depth: int) -> Ranking:
        history = [venue for venue in ask.subject.profile.history if not venue.travel]
        whole = sum(log_weight(venue.checkins) for venue in history)
        shares: dict[str, list[Contribution]] = defaultdict(list)
        for venue in history:
            if venue.category:
                share = Contribution(
                    venue.venue_id, venue.name, venue.hidden, log_weight(venue.checkins) / whole
                )
                shares[category_key(venue.category)].append(share)
        if not shares:
            return Ranking([], [])
        filters = replace(ask.filters, categories=ask.filters.categories or list(shares))
        parts = {
            venue.venue_id: [own._replace(amount=own.amount * math.log(2 + venue.visitors)) for own in alike]
            for venue in most_visited(ask.graph, filters, POOL)
            if (alike := shares.get(category_key(venue.category or "")))
        }
        scores = {venue: round(sum(part.amount for part in parts[venue]), 9) for venue in parts}
        ranked = sorted(scores, key=lambda venue: (-scores[venue], venue))

        def contributions(venues: Sequence[str]) -> list[list[Contribution]]:
            return [parts[venue] for venue in venues]

        return Ranking(ranked, [scores[venue] for venue in ranked], contributions=contributions)
