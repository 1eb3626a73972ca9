"""The shape of a recommendation list."""

from itertools import groupby
from typing import Any, NotRequired

import numpy as np
from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from venuerec.app.listing import VenueFields, venue_fields
from venuerec.app.recommend.pipeline import ListedVenue
from venuerec.app.strategies.base import ListRequest
from venuerec.cypher.index import VenueRow
from venuerec.domain.arrays import Floats


class Reason(TypedDict):
    venue_id: str
    title: str
    name: str | None


class Recommendation(VenueFields):
    score: float
    source: str
    because: list[Reason]


_EXAMPLE = {
    "user_id": "007", "known_user": True, "strategy": "cosine",
    "items": [{
        "venue_id": "v10", "title": "Stadtgarten", "name": "Stadtgarten", "category": "Outdoors & Recreation",
        "latitude": 50.944, "longitude": 6.936, "score": 0.926, "source": "cosine",
        "because": [{"venue_id": "v02", "title": "Café Löwenzahn", "name": "Café Löwenzahn"}],
    }],
}  # fmt: skip


@with_config(ConfigDict(json_schema_extra={"examples": [_EXAMPLE]}))  # type: ignore[list-item]
class Recommendations(TypedDict):
    user_id: str | None
    known_user: bool
    strategy: str
    approximate: NotRequired[bool]  # the search for neighbours was bounded
    variant: NotRequired[str]  # in a running experiment
    message: NotRequired[str]  # a filter names a category or an attribute that no venue has
    items: list[Recommendation]


def items(
    request: ListRequest, picks: list[ListedVenue], centre: Floats | None, *, reasons: bool = True
) -> list[Recommendation]:
    because: list[list[int]] = []
    for _, run in groupby(picks, key=lambda pick: id(pick.ranking)):
        same = list(run)
        if reasons and (ranking := same[0].ranking):
            because += ranking.reasons_for(request, np.array([pick.place for pick in same])).tolist()
        else:
            because += [[]] * len(same)
    rows = request.index.venues.rows
    found: list[Any] = venue_fields(request.index, np.array([pick.venue for pick in picks], np.intp), centre)
    for item, pick, own in zip(found, picks, because, strict=True):
        item["score"], item["source"] = pick.score, pick.source
        item["because"] = [_reason(rows[n]) for n in own if n >= 0]
    return found


def _reason(row: VenueRow) -> Reason:
    return {"venue_id": row.venue_id, "title": row.title, "name": row.name}
