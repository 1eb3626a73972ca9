"""For a visitor to another city: its popular venues, in the categories that they favour at home."""

from collections.abc import Iterator

import numpy as np

from venuerec.app.index.eligibility import most_visited
from venuerec.app.index.index import Index
from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.domain.arrays import TIE_DECIMALS, Floats, Positions
from venuerec.domain.categories import category_key
from venuerec.domain.weights import weigh

POOL = 200  # fixed, so that every page is cut from the same list


class Taste(Strategy):
    """A venue scores its category's share of the user's history, times ln(2 + its visitors)."""

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        index, own = request.index, request.profile.venues
        weights = weigh(request.profile.strengths) * ~index.venues.columns.travel[own]
        kinds = _categories(index, own)
        if not (liked := sorted(set(kinds[weights > 0].tolist()) - {""})):
            return

        def contributions(venues: Positions) -> Floats:
            alike = (_categories(index, venues)[:, None] == kinds) & (kinds != "")
            amounts: Floats = (
                alike * (weights / weights.sum()) * np.log(2 + index.totals.popularity[venues, None])
            )
            return amounts

        filters = request.filters._replace(
            categories=request.filters.categories or liked, visited=own[:0], disliked=own[:0], dismissed=()
        )
        pool = most_visited(index, filters, POOL)
        scores = contributions(pool).sum(axis=1)
        yield Ranking(pool[scores > 0], scores[scores > 0].round(TIE_DECIMALS), contributions)


def _categories(index: Index, venues: Positions) -> np.typing.NDArray[np.object_]:
    return np.array([category_key(index.venues.rows[n].category or "") for n in venues.tolist()], object)
