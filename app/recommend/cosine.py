"""`cosine`: where the most similar users go. Cypher does the work, on the live graph."""

from dataclasses import replace

from app.recommend.strategy import Ask, Ranking, SimilarUser, Standing, Strategy
from cypher.cosine import CosineResult, CosineRule, Wanted, cosine

NARROW_DEPTH = 3000  # a deep list costs less than asking twice


class Cosine(Strategy):
    def rank(self, ask: Ask, depth: int) -> Ranking:
        filters = ask.filters
        if filters.narrow and filters.candidates is None:
            depth = max(depth, NARROW_DEPTH)
        wanted = Wanted(
            depth,
            ask.reasons,
            ask.options.include_visited,
            filters.include_travel,
            filters.candidates,
            ask.away,
        )
        found = _run(ask, ask.options.cosine_rule(ask.settings), wanted)
        return Ranking(
            found.venues,
            found.scores,
            complete=len(found.venues) < depth,
            contributions=lambda venues: list(map(found.contributions, venues)),
            approximate=found.crowded,
        )

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        if isinstance(ask.options.neighbours, int):
            limit = min(limit, ask.options.neighbours)
        rule = replace(ask.options.cosine_rule(ask.settings), neighbours=limit, crowd=None)
        found = _run(ask, rule, Wanted(depth=0))
        return [SimilarUser(user, round(score, 9), common) for user, score, common, *_ in found.neighbours]


def _run(ask: Ask, rule: CosineRule, wanted: Wanted) -> CosineResult:
    found = cosine(ask.graph, ask.subject.user_id, ask.subject.counts, rule, wanted)
    ask.subject.standing = Standing(found.known, found.visited, found.dismissed)
    return found
