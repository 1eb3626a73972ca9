"""Where next: for a user's check-in, among their favourites, and after a venue.

The work counts as long, since a first request may have to load a model or count the usual hours.
"""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import USER, VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.fields import PathId
from venuerec.app.listing import in_format
from venuerec.app.screens.favourites import Favourites, favourite_venues
from venuerec.app.screens.next_checkin import NextCheckins, NextOptions, next_checkins
from venuerec.app.screens.onward import Onward, onward_venues
from venuerec.app.screens.timely import TimelyOptions

router = APIRouter(tags=["screens"])
Options = Annotated[TimelyOptions, Query()]


@router.get(USER + "/next", responses=or_geojson(NextCheckins))
async def foresee_next_checkin(
    request: Request, user_id: PathId, options: Annotated[NextOptions, Query()]
) -> Response:
    """Where the user will check in next, their own home and station included. `near` is where they stand."""
    service = service_of(request)
    answer = await service.read(
        partial(next_checkins, service.recommender, user_id, options), long=True, early=True
    )
    return json_response(in_format(answer, options))


@router.get(USER + "/favourites", responses=or_geojson(Favourites))
async def list_favourites(request: Request, user_id: PathId, options: Options) -> Response:
    """The user's own venues to go to again at this hour. No home, office or station."""
    service = service_of(request)
    answer = await service.read(
        partial(favourite_venues, service.recommender, user_id, options), long=True, early=True
    )
    return json_response(in_format(answer, options))


@router.get(VENUE + "/next", responses=or_geojson(Onward))
async def list_onward_venues(request: Request, venue_id: PathId, options: Options) -> Response:
    """Where people go after this venue. A move is listed only if at least three people made it."""
    service = service_of(request)
    answer = await service.read(partial(onward_venues, service.recommender, venue_id, options), long=True)
    return json_response(in_format(answer, options))
