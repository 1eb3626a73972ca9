"""The feed, and the hours of a venue."""

from functools import partial
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, model_validator

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import USER, VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.routes.recommendations import HistoryRequest, combined
from venuerec.app.api.service import service_of
from venuerec.app.fields import PathId
from venuerec.app.index.index import Index
from venuerec.app.listing import in_format
from venuerec.app.screens.busy_hours import VenueHours, venue_hours
from venuerec.app.screens.feed.answer import Feed
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.screens.options import ScreenOptions

router = APIRouter(tags=["screens"])
Options = Annotated[FeedOptions, Query()]


class FeedHistory(FeedOptions, HistoryRequest):
    """Options may stand here or in the query; those here win."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"liked_categories": ["Food", "Park"], "near": "50.94,6.96"}]},
    )

    @model_validator(mode="after")
    def _has_a_history(self) -> Self:
        """A feed needs none."""
        return self


@router.get(USER + "/feed", responses=or_geojson(Feed))
async def get_feed(request: Request, user_id: PathId, options: Options) -> Response:
    """What to show this user here and now: near, open, right for the hour, and varied."""
    service = service_of(request)
    work = partial(service.recommender.feed, user_id, options)
    answer = await service.read(work, long=True, early=not options.experiment)
    return json_response(in_format(answer, options))


@router.post("/v1/feed", responses=or_geojson(Feed))
async def feed_for_history(request: Request, history: FeedHistory, query: Options) -> Response:
    """For someone who is not in the graph, from a history or only `liked_categories`. Nothing is stored."""
    service, options = service_of(request), combined(query, history)

    def work(index: Index) -> Feed:
        return service.recommender.feed(history.weighed(service.graph), options, index)

    return json_response(in_format(await service.read(work, long=True), options))


@router.get(VENUE + "/hours", responses={200: {"model": VenueHours}})
async def get_hours(
    request: Request, venue_id: PathId, options: Annotated[ScreenOptions, Query()]
) -> Response:
    """Its time zone, whether it is open, and how busy it is at each hour of the week."""
    return json_response(await service_of(request).read(partial(venue_hours, venue_id, options.moment)))
