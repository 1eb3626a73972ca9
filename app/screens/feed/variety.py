"""An order that lists each chain once and spreads the categories."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from venuerec.app.screens.feed.context import FeedRequest
from venuerec.app.screens.feed.scoring import Scored
from venuerec.cypher.index import VenueRow
from venuerec.domain.chains import chain_of, namesakes_of

IN_VIEW = 9  # a venue is compared with so many above it
SAME_CATEGORY = 0.8  # the factor for each of those in its category
NAMESAKE = 0.05  # and for each that may be a branch of the same chain


class Variety:
    """Remembers what is listed so far."""

    def __init__(self, feed: FeedRequest) -> None:
        self._rows = feed.index.venues.rows
        self._most = feed.options.max_per_category
        self._chains: set[str | int] = set()
        self._in_view: deque[VenueRow] = deque(maxlen=IN_VIEW)
        self._categories: Counter[str | None] = Counter()

    def has_room(self, venue: int) -> bool:
        return self._chain(venue) not in self._chains and not self._round(self._rows[venue])

    def reserve(self, venue: int) -> None:
        self._chains.add(self._chain(venue))

    def note(self, venue: int) -> None:
        self.reserve(venue)
        self._in_view.append(self._rows[venue])
        self._categories[self._rows[venue].category] += 1

    def spread(self, batches: Iterable[list[Scored]]) -> Iterator[Scored]:
        """Each batch comes best first, and is used up before the next."""
        for batch in batches:
            left = batch.copy()
            while (place := self._best(left)) is not None:
                self.note(left[place].pick.venue)
                yield left.pop(place)

    def _best(self, left: list[Scored]) -> int | None:
        best, to_beat = None, (0, 0.0)
        for place, one in enumerate(left):
            if best is not None and (0, one.score) <= to_beat:
                break  # the rest score less even before they are marked down
            if self._chain(one.pick.venue) not in self._chains:
                row = self._rows[one.pick.venue]
                merit = -self._round(row), one.score * self._repetition(row)
                if best is None or merit > to_beat:
                    best, to_beat = place, merit
        return best

    def _round(self, row: VenueRow) -> int:
        """With `max_per_category`, so many of each category come before any more."""
        return self._categories[row.category] // self._most if self._most and row.category else 0

    def _repetition(self, row: VenueRow) -> float:
        factor = 1.0
        for other in self._in_view:
            if row.category and other.category == row.category:
                name = namesakes_of(row.name, row.category)
                factor *= (
                    NAMESAKE if name and name == namesakes_of(other.name, row.category) else SAME_CATEGORY
                )
        return factor

    def _chain(self, venue: int) -> str | int:
        row = self._rows[venue]
        return chain_of(row.name, row.attributes) or venue
