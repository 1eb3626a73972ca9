"""Merging users, and merging venues."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from venuerec.app.api.paths import USER, VENUE
from venuerec.app.api.routes.users import User, get_user
from venuerec.app.api.routes.venues import VenueDetails, get_venue
from venuerec.app.api.service import service_of
from venuerec.app.fields import Id, NewPathId, PathId
from venuerec.cypher.merges import merge_users, merge_venues

router = APIRouter()


class Merge(BaseModel, extra="forbid"):
    old: Id = Field(
        alias="from",
        examples=["visitor-17"],
        description="From then on, this id stands for the one in the path.",
    )


@router.post(USER + "/merge", tags=["users"], responses={200: {"model": User}})
async def merge_user(request: Request, user_id: NewPathId, merge: Merge) -> Response:
    """Moves all of another user into this one, who is created if need be. It cannot be undone."""
    service = service_of(request)
    await service.run_long(merge_users, service.graph, merge.old, user_id)
    return await get_user(request, user_id)


@router.post(VENUE + "/merge", tags=["venues"], responses={200: {"model": VenueDetails}})
async def merge_venue(request: Request, venue_id: PathId, merge: Merge) -> Response:
    """Moves all of a duplicate into this venue. It cannot be undone."""
    service = service_of(request)
    await service.run_long(merge_venues, service.graph, merge.old, venue_id)
    return await get_venue(request, venue_id)
