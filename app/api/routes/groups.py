"""One list for several users, and the users for one venue."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.routes.recommendations import combined
from venuerec.app.api.service import service_of
from venuerec.app.fields import Id, PathId
from venuerec.app.listing import Page, in_format
from venuerec.app.screens.audience import Audience, audience
from venuerec.app.screens.group import MOST_MEMBERS, GroupList, GroupOptions, group_list

router = APIRouter(tags=["screens"])


class Group(GroupOptions):
    """Options may stand here or in the query; those here win."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"user_ids": ["007", "12"], "near": "50.94,6.96"}]}
    )
    user_ids: list[Id] = Field(min_length=1, max_length=MOST_MEMBERS)


@router.post("/v1/recommendations/group", responses=or_geojson(GroupList))
async def recommend_for_group(
    request: Request, group: Group, query: Annotated[GroupOptions, Query()]
) -> Response:
    """One list that has something for each of these users, and nothing that one of them dislikes."""
    service, options = service_of(request), combined(query, group)
    answer = await service.read(partial(group_list, service.recommender, group.user_ids, options), long=True)
    return json_response(in_format(answer, options))


@router.get(VENUE + "/audience", responses={200: {"model": Audience}})
async def get_audience(request: Request, venue_id: PathId, page: Annotated[Page, Query()]) -> Response:
    """Users who have not been and would like it, the likeliest first. For the full key only."""
    return json_response(await service_of(request).read(partial(audience, venue_id, page), long=True))
