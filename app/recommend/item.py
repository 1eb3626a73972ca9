"""`item`: the venues most like those that the user goes to."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from venuerec.app.recommend.strategy import Ask, Ranking, Strategy
from venuerec.cypher.cosine import Contribution, Weighting
from venuerec.cypher.eligibility import EVERYTHING
from venuerec.domain.counting import log_weight

if TYPE_CHECKING:
    from venuerec.app.similarity.mirror import Mirror

LEAST_DEPTH = 1000  # a deep list costs less than scoring twice
WEIGHTS: dict[Weighting, Callable[[float], float]] = {"log": log_weight, "raw": float, "binary": lambda _: 1}


class Item(Strategy):
    """Its libraries are slow to import and large, so they wait for the first request."""

    cacheable = False  # other users' visits may be up to a minute old already
    slow_at_first = True  # until the graph has been copied

    @cached_property
    def _mirror(self) -> "Mirror":
        from venuerec.app.similarity.mirror import Mirror

        return Mirror()

    def rank(self, ask: Ask, depth: int) -> Ranking:
        from venuerec.app.similarity.item_scores import ItemScores

        history = ask.subject.profile.history
        own = {venue.venue_id: venue for venue in history if not venue.travel}
        if not own:
            return Ranking([], [])
        weigh = WEIGHTS[ask.options.weighting or ask.settings.weighting]
        scores = ItemScores(
            self._mirror.covering(ask.graph, list(own)),
            {id_: weigh(venue.checkins) for id_, venue in own.items()},
            ask.options.measure,
        )

        def contributions(venues: Sequence[str]) -> list[list[Contribution]]:
            return [
                [Contribution(id_, own[id_].name, own[id_].hidden, amount) for id_, amount in parts]
                for parts in scores.parts(venues)
            ]

        depth = EVERYTHING if ask.filters.narrow else max(depth + len(history), LEAST_DEPTH)
        venues, values = scores.best(depth)
        return Ranking(venues, values, len(venues) < depth, contributions)
