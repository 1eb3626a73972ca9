"""Why one venue is, or is not, in a user's list."""

from dataclasses import replace
from typing import Literal

import numpy as np
from typing_extensions import TypedDict

from venuerec.app.index.eligibility import Filters, Objection, objections
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.pipeline import local_request, select
from venuerec.app.strategies.base import ListRequest, Ranking, Strategy
from venuerec.domain.arrays import TIE_DECIMALS

Status = Literal["recommended", "outscored", "no_neighbour"] | Objection

_MESSAGES: dict[Status, str] = {
    "recommended": "It is in the list.",
    "outscored": "Other venues score higher.",
    "no_neighbour": "No similar user has been there, so it has no score.",
    "visited": "The user has already been there.",
    "disliked": "The user dislikes it.",
    "travel": "It is a travel venue.",
    "everyday": "It is an everyday venue, such as an office or a bank.",
    "dormant": "Its check-ins have stopped.",
    "private": "It is a private venue.",
    "hidden": "It has been hidden.",
    "closed": "It has closed.",
    "dismissed": "The user has dismissed it.",
    "filtered": "A filter of the request or of the service leaves it out.",
}


class Share(TypedDict):
    """What one of the user's own venues adds to the score. A hidden one goes unnamed."""

    venue_id: str | None
    title: str | None
    name: str | None
    contribution: float


class Explanation(TypedDict):
    user_id: str | None
    venue_id: str
    title: str | None  # None for a private or hidden venue
    strategy: str
    recommended: bool
    status: Status
    message: str
    rank: int | None
    source: str | None
    score: float | None
    lowest_listed_score: float | None
    contributions: list[Share]


def explain(
    name: str, strategy: Strategy, request: ListRequest, options: RecommendationOptions, venue_id: str
) -> Explanation:
    venue = request.index.venue(venue_id)
    raised = [
        why for why, refused in objections(request.index, request.filters, np.array([venue])) if refused
    ]
    picks = select(name, strategy, request, options)
    rank, pick = next(((i, p) for i, p in enumerate(picks, 1) if p.venue == venue), (None, None))
    # Filling has no score to split.
    ranking, score = (pick.ranking if pick.score else None, pick.score) if pick else (None, None)
    withheld = request.index.private[venue] or request.index.venues.columns.hidden[venue]
    # A private venue's score would tell who goes there, and a shortlist keeps no contributions.
    if not {"private", "hidden"}.intersection(raised) and (
        not pick or (ranking and ranking.reasons is not None)
    ):
        ranking, score = _scored(strategy, request, options, venue) or (None, score)
    unscored: Status = "no_neighbour" if score is None and strategy.personal else "outscored"
    status: Status = "recommended" if pick else raised[0] if raised else unscored
    return Explanation(
        user_id=request.profile.user_id,
        venue_id=venue_id,
        title=None if withheld else request.index.venues.rows[venue].title,
        strategy=name,
        recommended=pick is not None,
        status=status,
        message=_MESSAGES[status],
        rank=rank,
        source=pick.source if pick else None,
        score=score,
        lowest_listed_score=picks[-1].score if picks else None,
        contributions=_shares(request, ranking, venue) if ranking else [],
    )


def _scored(
    strategy: Strategy, request: ListRequest, options: RecommendationOptions, venue: int
) -> tuple[Ranking, float] | None:
    unfiltered = replace(request, filters=Filters(include_everyday=True, include_dormant=True))
    for attempt in filter(None, (local_request(strategy, request, options), request, unfiltered)):
        for ranking in strategy.rankings(attempt):
            if ranking.reasons is None and len(found := ranking.scores[ranking.venues == venue]):
                return ranking, found.item()
    return None


def _shares(request: ListRequest, ranking: Ranking, venue: int) -> list[Share]:
    if not ranking.contributions:
        return []
    index, own = request.index, request.profile.venues
    amounts, shares = ranking.contributions(np.array([venue]))[0], []
    for place in index.best(own, amounts.round(TIE_DECIMALS), len(own)).tolist():
        row = index.venues.rows[own[place]]
        id_, title, name = (None, None, None) if row.hidden else (row.venue_id, row.title, row.name)
        if amounts[place]:
            shares.append(Share(venue_id=id_, title=title, name=name, contribution=amounts.item(place)))
    return shares
