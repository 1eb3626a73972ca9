"""Venues: finding, editing, hiding and deleting them."""

from typing import Annotated, Any, NotRequired

import numpy as np
from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.api.venue_changes import VenueChange, VenueEntry
from venuerec.app.fields import MAX_LIST, NewPathId, PathId, Text
from venuerec.app.index.categories import CategorySummary, summarise_categories
from venuerec.app.index.eligibility import Objection, most_visited, status_of
from venuerec.app.index.index import Index
from venuerec.app.listing import LongPage, VenueOptions, in_format
from venuerec.app.similarity.answers import ComparedVenue, compared
from venuerec.cypher.rules import read_rules
from venuerec.cypher.venues import delete_venue, edit_venues

router = APIRouter(tags=["venues"])


class VenueSearch(VenueOptions):
    q: Text = Field("", description="Part of the name, in any case and with or without accents; or the id.")
    # A search must find any place that someone may check in at.
    include_travel: bool = True
    include_everyday: bool = True
    include_dormant: bool = True
    offset: int = Field(0, ge=0, le=10**9)


class VenueDetails(ComparedVenue):
    categories: list[str]
    hours: str | None
    everyday: bool
    dormant: bool
    status: Objection | None  # why lists leave it out by default
    hidden: bool
    closed: bool
    attributes: dict[str, Any]


class Venues(TypedDict):
    message: NotRequired[str]  # a filter names a category or an attribute that no venue has
    items: list[ComparedVenue]


class VenuesPut(TypedDict):
    added: int
    changed: int
    closed: int
    reopened: int


class CategoryPage(LongPage):
    n: int = Field(MAX_LIST, ge=1, le=MAX_LIST)


class CategoryList(TypedDict):
    items: list[CategorySummary]


@router.get("/v1/venues", responses=or_geojson(Venues))
async def find_venues(request: Request, search: Annotated[VenueSearch, Query()]) -> Response:
    """Venues that may be listed, those with the most visitors first."""
    service = service_of(request)

    def work(index: Index) -> Venues:
        found = most_visited(index, search.filters(service.settings)._replace(search=search.q), search.end)
        answer = Venues(items=compared(index, found[search.offset :], search.centre))
        if message := search.message(index, service.settings):
            answer["message"] = message
        return answer

    return json_response(in_format(await service.read(work), search))


@router.put("/v1/venues", responses={200: {"model": VenuesPut}})
async def put_venues(
    request: Request, entries: Annotated[list[VenueEntry], Body(max_length=MAX_LIST)]
) -> Response:
    """A PUT of each venue in the list, all or nothing."""
    service = service_of(request)
    edits = [(entry.venue_id, entry.add_to) for entry in entries]
    counts = await service.run_long(edit_venues, service.graph, edits, create=True)
    return json_response({effect: counts[effect] for effect in VenuesPut.__annotations__})


@router.get("/v1/categories", responses={200: {"model": CategoryList}})
async def get_categories(request: Request, page: Annotated[CategoryPage, Query()]) -> Response:
    """The categories of the venues that a search finds; those with the most venues first."""
    service = service_of(request)
    rules = await service.run(service.graph.write, read_rules)
    filters = VenueSearch().filters(service.settings)
    found = await service.read(lambda index: summarise_categories(index, rules, filters))
    return json_response(CategoryList(items=found[page.offset : page.end]))


@router.get(VENUE, responses={200: {"model": VenueDetails}})
async def get_venue(request: Request, venue_id: PathId) -> Response:
    """Any venue by its id, even a hidden, closed or private one."""
    service = service_of(request)
    index = await service.index()
    venue = index.venue(venue_id)
    row, (fields,) = index.venues.rows[venue], compared(index, np.array([venue]))
    return json_response(
        VenueDetails(
            **fields,
            categories=list(row.categories),
            hours=row.hours,
            everyday=row.everyday,
            dormant=index.dormant.item(venue),
            status=status_of(index, VenueOptions().filters(service.settings), venue),
            hidden=row.hidden,
            closed=row.closed,
            attributes=dict(row.attributes),
        )
    )


@router.put(VENUE, responses={200: {"model": VenueDetails}})
async def put_venue(request: Request, venue_id: NewPathId, change: VenueChange) -> Response:
    """Creates the venue if need be, and sets the fields given. Empty or null ones erase nothing."""
    service = service_of(request)
    await service.run_long(edit_venues, service.graph, [(venue_id, change.add_to)], create=True)
    return await get_venue(request, venue_id)


@router.patch(VENUE, responses={200: {"model": VenueDetails}})
async def patch_venue(request: Request, venue_id: PathId, change: VenueChange) -> Response:
    """Sets the fields given. Null removes a field or an attribute."""
    service = service_of(request)
    await service.run_long(edit_venues, service.graph, [(venue_id, change.patch)], create=False)
    return await get_venue(request, venue_id)


@router.delete(VENUE, status_code=204)
async def remove_venue(request: Request, venue_id: PathId) -> None:
    """Deletes the venue and all visits to it. To keep them, hide it instead."""
    service = service_of(request)
    await service.run_long(delete_venue, service.graph, venue_id)
