"""From a strategy's ranking to a list: filter before the cut, then fill. The same for every strategy."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from venuerec.app.listing import distances
from venuerec.app.recommend.strategy import Ask, Ranking, Strategy, Subject
from venuerec.app.recommend.taste import Taste
from venuerec.cypher.areas import Circle, Place
from venuerec.cypher.eligibility import Filters, Listed, eligible, most_visited

NEARBY_KM = 25
SPREAD_OVER = 100  # the best so many are reordered; fixed, so that pages fit together
FIRST_CHUNK = 100
DEEPER = 8


class Pick(NamedTuple):
    venue: Listed
    score: float
    source: str
    ranking: Ranking | None  # holds the reasons; None for filling


def select(name: str, strategy: Strategy, ask: Ask) -> list[Pick]:
    """The list from its start to the end of the page asked for."""
    end, per_category = ask.options.end, ask.options.max_per_category
    selection = _Selection(max(end, SPREAD_OVER) if per_category else end, strategy.only_fills)
    if local := local_ask(strategy, ask):
        selection.take(name, strategy, local)
        if local.away:
            selection.take("taste", Taste(), local)
        selection.fill(local)
    if not (local and ask.options.radius_km):
        selection.take(name, strategy, ask)
        if selection.room and not local and (centre := ask.near or usual_place(ask.subject)):
            selection.fill(_within(ask, Circle(centre, NEARBY_KM)))
        selection.fill(ask)
    picks = selection.picks
    return (_spread(picks[:SPREAD_OVER], per_category) + picks[SPREAD_OVER:] if per_category else picks)[:end]


def local_ask(strategy: Strategy, ask: Ask) -> Ask | None:
    """The request confined to the area around `near`, if that area is to come first: for a visitor from
    afar, whose best venues are all at home, and for strategies that know nothing of the user."""
    if not ask.near or strategy.only_fills:
        return None
    area = Circle(ask.near, ask.options.radius_km or NEARBY_KM)
    if not strategy.personal:
        return _within(ask, area)
    been = [venue for venue in ask.subject.profile.history if not venue.travel]
    nearest = min((km for km in distances(been, ask.near) if km is not None), default=0)
    return replace(_within(ask, area), away=area) if nearest > max(area.km, NEARBY_KM) else None


def usual_place(subject: Subject) -> Place | None:
    """The most visited venue that has a location, or else the user's home, or else where their address is."""
    if not subject.standing.known and not subject.standing.visited:
        return subject.ip_place
    for venue in subject.profile.history:
        if venue.latitude is not None and venue.longitude is not None:
            return venue.latitude, venue.longitude
    return subject.profile.home or subject.ip_place


def personal_filters(ask: Ask) -> Filters:
    standing = ask.subject.standing
    visited = () if ask.options.include_visited else standing.visited
    return replace(ask.filters, visited=visited, dismissed=standing.dismissed)


def _within(ask: Ask, area: Circle) -> Ask:
    return replace(ask, filters=replace(ask.filters, circles=[*ask.filters.circles, area]))


class _Selection:
    def __init__(self, wanted: int, score_filling: bool) -> None:
        self.picks: list[Pick] = []
        self._wanted = wanted
        # Under another strategy, a count of visitors would sort above the scores that it follows.
        self._score_filling = score_filling

    @property
    def room(self) -> int:
        return self._wanted - len(self.picks)

    def take(self, source: str, strategy: Strategy, ask: Ask) -> None:
        depth, judged = 2 * self._wanted + 5, {pick.venue.venue_id for pick in self.picks}
        while self.room:
            ranking = strategy.rank(ask, depth)
            filters = personal_filters(ask)
            judged.update(filters.visited, filters.dismissed)
            scores = {
                id_: score
                for id_, score in zip(ranking.venues, ranking.scores, strict=True)
                if id_ not in judged
            }
            for venue in _passing(ask, ranking, list(scores), self.room):
                self.picks.append(Pick(venue, scores[venue.venue_id], source, ranking))
            if ranking.complete:
                break
            judged.update(scores)
            depth = max(depth, len(ranking.venues)) * DEEPER

    def fill(self, ask: Ask) -> None:
        if not self.room:
            return
        taken = [pick.venue.venue_id for pick in self.picks]
        filters = replace(personal_filters(ask), exclude=[*ask.filters.exclude, *taken])
        for venue in most_visited(ask.graph, filters, self.room):
            self.picks.append(Pick(venue, venue.visitors if self._score_filling else 0, "popular", None))


def _passing(ask: Ask, ranking: Ranking, waiting: list[str], wanted: int) -> list[Listed]:
    """The first of these venues that the request's filters pass, judged in ever larger chunks."""
    passed = [ranking.public[id_] for id_ in takewhile(ranking.public.__contains__, waiting[:wanted])]
    waiting, chunk = waiting[len(passed) :], max(FIRST_CHUNK, 2 * wanted)
    while waiting and len(passed) < wanted:
        passed += eligible(ask.graph, ask.filters, waiting[:chunk], wanted - len(passed))
        waiting, chunk = waiting[chunk:], chunk * DEEPER
    return passed


def _spread(picks: list[Pick], per_category: int) -> list[Pick]:
    """In rounds, each with at most `per_category` venues of a category."""
    seen: Counter[str | None] = Counter()
    rounds = {}
    for pick in picks:
        category = pick.venue.category
        rounds[pick.venue.venue_id] = seen[category] // per_category if category else 0
        seen[category] += 1
    return sorted(picks, key=lambda pick: rounds[pick.venue.venue_id])
