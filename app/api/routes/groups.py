"""One list for several users, and the users for one venue."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from venuerec.app.api.paths import VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.fields import PathId
from venuerec.app.listing import Page
from venuerec.app.screens.audience import Audience, audience

router = APIRouter(tags=["screens"])


@router.get(VENUE + "/audience", responses={200: {"model": Audience}})
async def get_audience(request: Request, venue_id: PathId, page: Annotated[Page, Query()]) -> Response:
    """Users who have not been and would like it, the likeliest first. For the full key only."""
    return json_response(await service_of(request).read(partial(audience, venue_id, page), long=True))
