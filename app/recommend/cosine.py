"""`cosine`: where the most similar users go. Cypher does the work, on the live graph."""

from dataclasses import replace

from cachetools.func import ttl_cache

from venuerec.app.recommend.strategy import Ask, Ranking, SimilarUser, Standing, Strategy
from venuerec.cypher.cosine import CosineResult, CosineRule, Wanted, cosine
from venuerec.cypher.eligibility import Listed
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import count_nodes

NARROW_DEPTH = 3000  # a deep list costs less than asking twice
# A small graph has few crowds, and can afford to search them all; a large one has many.
LARGE_GRAPH_USERS, EXACT_CROWD, EXACT_CROWD_IF_LARGE = 100_000, 100_000, 30_000


class Cosine(Strategy):
    def rank(self, ask: Ask, depth: int) -> Ranking:
        filters = ask.filters
        if (filters.categories or filters.attributes) and filters.candidates is None:
            depth = max(depth, NARROW_DEPTH)
        wanted = Wanted(
            depth,
            described=ask.options.end,
            reasons=ask.reasons,
            include_visited=ask.options.include_visited,
            filters=filters,
            been_to=ask.away,
        )
        crowd = None if ask.options.exact else ask.settings.exact_crowd or _exact_crowd(ask.graph)
        found = _run(ask, replace(ask.options.cosine_rule(ask.settings), crowd=crowd), wanted)
        return Ranking(
            found.venues,
            found.scores,
            complete=len(found.venues) < depth,
            contributions=found.contributions,
            approximate=found.crowded,
            public={venue.venue_id: venue for venue in map(Listed._make, found.public)},
        )

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        if isinstance(ask.options.neighbours, int):
            limit = min(limit, ask.options.neighbours)
        rule = replace(ask.options.cosine_rule(ask.settings), neighbours=limit)
        found = _run(ask, rule, Wanted(depth=0))
        return [SimilarUser(user, round(score, 9), common) for user, score, common, _ in found.neighbours]


@ttl_cache(maxsize=1, ttl=60)
def _exact_crowd(graph: Graph) -> int:
    users, _ = count_nodes(graph)
    return EXACT_CROWD_IF_LARGE if users > LARGE_GRAPH_USERS else EXACT_CROWD


def _run(ask: Ask, rule: CosineRule, wanted: Wanted) -> CosineResult:
    found = cosine(ask.graph, ask.subject.user_id, ask.subject.counts, rule, wanted)
    ask.subject.standing = Standing(found.known, [venue for venue, _ in found.history], found.dismissed)
    return found
