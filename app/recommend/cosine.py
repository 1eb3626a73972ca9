"""`cosine`: where the most similar users go. Cypher does the work, on the live graph."""

from dataclasses import replace

from app.recommend.strategy import Ask, Ranking, SimilarUser, Standing, Strategy
from cypher.cosine import CosineResult, CosineRule, cosine

NARROW_DEPTH = 3000  # a deep list costs less than asking twice


class Cosine(Strategy):
    def rank(self, ask: Ask, depth: int) -> Ranking:
        depth = max(depth, NARROW_DEPTH) if ask.filters.narrow else depth
        found = _run(ask, ask.options.cosine_rule(ask.settings), depth)
        return Ranking(
            found.venues, found.scores, found.complete, lambda ids: [*map(found.contributions, ids)]
        )

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        rule = ask.options.cosine_rule(ask.settings)
        wanted = ask.options.neighbours if isinstance(ask.options.neighbours, int) else limit
        found = _run(ask, replace(rule, neighbours=min(limit, wanted)), depth=0)
        return [SimilarUser(user, round(score, 9), common) for user, score, common, _ in found.neighbours]


def _run(ask: Ask, rule: CosineRule, depth: int) -> CosineResult:
    found = cosine(ask.graph, ask.subject.user_id, ask.subject.counts, rule, depth, been_to=ask.away)
    ask.subject.standing = Standing(found.known, found.visited, found.dismissed)
    return found
