"""Venues: finding, editing, hiding and deleting them."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.api.venue_changes import VenueChange
from venuerec.app.fields import NewPathId, PathId, Text
from venuerec.app.listing import VenueFields, VenueOptions, in_format, venue_fields
from venuerec.cypher.eligibility import most_visited
from venuerec.cypher.venues import delete_venue, edit_venue, read_venues, unknown_venue

router = APIRouter(tags=["venues"])


class Search(VenueOptions):
    q: Text = Field("", description="Part of the name, in any case and with or without accents; or the id.")
    include_travel: bool = True
    offset: int = Field(0, ge=0, le=10**9)


class VenueSummary(VenueFields):
    travel: bool
    visitors: int
    checkins: float


class Venue(VenueSummary):
    categories: list[str]
    hidden: bool
    attributes: dict[str, Any]


class Venues(TypedDict):
    items: list[VenueSummary]


@router.get("/v1/venues", responses=or_geojson(Venues))
async def find_venues(request: Request, search: Annotated[Search, Query()]) -> Response:
    """Venues that may be listed, those with the most visitors first."""
    service = service_of(request)
    filters = replace(search.filters(service.settings), search=search.q)
    found = (await service.run(most_visited, service.graph, filters, search.end))[search.offset :]
    items = [
        VenueSummary(**fields, travel=venue.travel, visitors=venue.visitors, checkins=venue.checkins)
        for fields, venue in zip(venue_fields(found, search.point), found, strict=True)
    ]
    return json_response(in_format(Venues(items=items), search))


@router.get(VENUE, responses={200: {"model": Venue}})
async def get_venue(request: Request, venue_id: PathId) -> Response:
    """Any venue by its id, even a hidden or private one."""
    service = service_of(request)
    for venue in await service.run(read_venues, service.graph, [venue_id]):
        facts = venue.facts
        latitude, longitude = facts.location or (None, None)
        return json_response(
            Venue(
                venue_id=facts.id,
                name=facts.name,
                category=venue.category,
                categories=list(facts.categories),
                latitude=latitude,
                longitude=longitude,
                travel=venue.travel,
                hidden=bool(facts.hidden),
                visitors=venue.visitors,
                checkins=venue.checkins,
                attributes=facts.attributes,
            )
        )
    raise unknown_venue(venue_id)


@router.put(VENUE, responses={200: {"model": Venue}})
async def put_venue(request: Request, venue_id: NewPathId, change: VenueChange) -> Response:
    """Creates the venue if need be, and sets the fields given. Empty or null ones erase nothing."""
    service = service_of(request)
    await service.run_long(edit_venue, service.graph, venue_id, change.add_to, create=True)
    return await get_venue(request, venue_id)


@router.patch(VENUE, responses={200: {"model": Venue}})
async def patch_venue(request: Request, venue_id: PathId, change: VenueChange) -> Response:
    """Sets the fields given. Null removes a field or an attribute."""
    service = service_of(request)
    await service.run_long(edit_venue, service.graph, venue_id, change.patch, create=False)
    return await get_venue(request, venue_id)


@router.delete(VENUE, status_code=204)
async def remove_venue(request: Request, venue_id: PathId) -> None:
    """Deletes the venue and all visits to it. To keep them, hide it instead."""
    service = service_of(request)
    await service.run_long(delete_venue, service.graph, venue_id)
