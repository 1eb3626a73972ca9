"""The shape of a recommendation list."""

from collections.abc import Iterable
from itertools import groupby
from typing import NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from venuerec.app.listing import VenueFields, venue_fields
from venuerec.app.recommend.selection import Pick
from venuerec.cypher.areas import Place
from venuerec.cypher.cosine import Contribution

MOST_REASONS = 3


class Reason(TypedDict):
    venue_id: str
    name: str | None


class Item(VenueFields):
    score: float
    source: str
    because: list[Reason]


_EXAMPLE = {
    "user_id": "007", "known_user": True, "strategy": "cosine",
    "items": [{
        "venue_id": "v10", "name": "Stadtgarten", "category": "Outdoors & Recreation", "latitude": 50.944,
        "longitude": 6.936, "score": 0.926, "source": "cosine",
        "because": [{"venue_id": "v02", "name": "Café Löwenzahn"}],
    }],
}  # fmt: skip


@with_config(ConfigDict(json_schema_extra={"examples": [_EXAMPLE]}))  # type: ignore[list-item]
class Recommendations(TypedDict):
    user_id: str | None
    known_user: bool
    strategy: str
    approximate: NotRequired[bool]  # the search for neighbours was bounded
    variant: NotRequired[str]  # in a running experiment
    items: list[Item]


def largest_first(contributions: Iterable[Contribution]) -> list[Contribution]:
    return sorted(contributions, key=lambda part: (-round(part.amount * 1e9), part.venue_id))


def items(picks: list[Pick], near: Place | None, *, reasons: bool = True) -> list[Item]:
    contributions: list[list[Contribution]] = []
    for _, run in groupby(picks, key=lambda pick: id(pick.ranking)):
        same = list(run)
        ranking = same[0].ranking if reasons else None
        ids = [pick.venue.venue_id for pick in same]
        contributions += ranking.contributions(ids) if ranking else [[] for _ in ids]
    fields = venue_fields([pick.venue for pick in picks], near)
    return [
        Item(**venue, score=pick.score, source=pick.source, because=_because(pick, parts))
        for venue, pick, parts in zip(fields, picks, contributions, strict=True)
    ]


def _because(pick: Pick, parts: list[Contribution]) -> list[Reason]:
    shown = (
        part for part in parts if part.amount > 0 and not part.hidden and part.venue_id != pick.venue.venue_id
    )
    return [Reason(venue_id=part.venue_id, name=part.name) for part in largest_first(shown)[:MOST_REASONS]]
