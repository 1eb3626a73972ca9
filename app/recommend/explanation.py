"""Why one venue is, or is not, in a user's list."""

from dataclasses import replace
from typing import Literal

from typing_extensions import TypedDict

from venuerec.app.recommend.answers import largest_first
from venuerec.app.recommend.selection import local_ask, personal_filters, select
from venuerec.app.recommend.strategy import Ask, Ranking, Strategy
from venuerec.cypher.eligibility import EVERYTHING, Filters, Objection, judge
from venuerec.cypher.venues import unknown_venue

Status = Literal["recommended", "outscored", "no_neighbour"] | Objection

_MESSAGES: dict[Status, str] = {
    "recommended": "It is in the list.",
    "outscored": "Other venues score higher.",
    "no_neighbour": "No similar user has been there, so it has no score.",
    "visited": "The user has already been there.",
    "travel": "It is a travel venue.",
    "private": "It is a private venue.",
    "hidden": "It has been hidden.",
    "dismissed": "The user has dismissed it.",
    "filtered": "A filter of the request or of the service leaves it out.",
}


class Share(TypedDict):
    """What one of the user's own venues adds to the score. A hidden one goes unnamed."""

    venue_id: str | None
    name: str | None
    contribution: float


class Explanation(TypedDict):
    user_id: str | None
    venue_id: str
    strategy: str
    recommended: bool
    status: Status
    message: str
    rank: int | None
    source: str | None
    score: float | None
    lowest_listed_score: float | None
    contributions: list[Share]


def explain(name: str, strategy: Strategy, ask: Ask, venue: str) -> Explanation:
    # Filters are left out of the first look, lest a box drawn round a private venue give its place away.
    plain = judge(
        ask.graph, Filters(include_travel=True, include_private=ask.filters.include_private), [venue]
    )
    judged = judge(ask.graph, personal_filters(ask), [venue])
    if not plain or not judged:
        raise unknown_venue(venue)
    unlisted = plain[0].objection
    objection = judged[0].objection if judged[0].objection == "visited" else unlisted or judged[0].objection
    picks = select(name, strategy, ask)
    rank, pick = next(((i, p) for i, p in enumerate(picks, 1) if p.venue.venue_id == venue), (None, None))
    ranking, score = (pick.ranking, pick.score) if pick else (None, None)
    if not pick and not unlisted:
        ranking, score = _scored(strategy, ask, venue)
    unscored: Status = "no_neighbour" if score is None and strategy.personal else "outscored"
    status = "recommended" if pick else objection or unscored
    return Explanation(
        user_id=ask.subject.user_id,
        venue_id=venue,
        strategy=name,
        recommended=pick is not None,
        status=status,
        message=_MESSAGES[status],
        rank=rank,
        source=pick.source if pick else None,
        score=score,
        lowest_listed_score=picks[-1].score if picks else None,
        contributions=[
            Share(
                venue_id=None if part.hidden else part.venue_id,
                name=None if part.hidden else part.name,
                contribution=part.amount,
            )
            for part in largest_first(ranking.contributions([venue])[0] if ranking else ())
        ],
    )


def _scored(strategy: Strategy, ask: Ask, venue: str) -> tuple[Ranking | None, float | None]:
    unfiltered = replace(ask, filters=Filters(include_travel=ask.filters.include_travel))
    for attempt in filter(None, (local_ask(strategy, ask), ask, unfiltered if ask.filters.narrow else None)):
        ranking = strategy.rank(attempt, EVERYTHING)
        if venue in ranking.venues:
            return ranking, ranking.scores[ranking.venues.index(venue)]
    return None, None
