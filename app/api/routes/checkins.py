"""Recording, listing and erasing check-ins."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Discriminator, Field, Tag
from typing_extensions import TypedDict

from venuerec.app.api.paths import USER
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.fields import MAX_LIST, Moment, NewCheckinId, NewId, PastMoment, PathId
from venuerec.app.listing import LongPage
from venuerec.cypher.checkins import Checkin, list_checkins, record_checkins
from venuerec.cypher.erasure import erase_checkin
from venuerec.domain.errors import InputError
from venuerec.domain.values import to_moment, to_time

router = APIRouter(tags=["check-ins"])


class PostedCheckin(BaseModel, extra="forbid"):
    user_id: NewId
    venue_id: NewId
    id: NewCheckinId | None = Field(None, description="With an id or a time, a retry counts once.")
    time: PastMoment | None = Field(None, description="UTC unless it names a zone. Left out, it is now.")


class Recorded(TypedDict):
    recorded: int
    duplicates: int
    erased: int


class ListedCheckin(TypedDict):
    venue_id: str
    id: str | None
    time: datetime | None


class Checkins(TypedDict):
    items: list[ListedCheckin]


class Which(BaseModel):
    venue_id: PathId
    id: PathId | None = None
    time: Moment | None = None


OneOrMore = Annotated[
    Annotated[PostedCheckin, Tag("checkin")]
    | Annotated[list[PostedCheckin], Field(max_length=MAX_LIST), Tag("list")],
    Discriminator(lambda body: "list" if isinstance(body, list) else "checkin"),
]
_EXAMPLE: Any = {"user_id": "007", "venue_id": "v10", "id": "c900", "time": "2012-06-01T18:30:00Z"}


@router.post("/v1/checkins", responses={200: {"model": Recorded}})
async def check_in(request: Request, body: Annotated[OneOrMore, Body(examples=[_EXAMPLE])]) -> Response:
    """One check-in or a list, all or nothing. Users and venues are created as needed."""
    service = service_of(request)
    checkins = [
        Checkin(posted.user_id, posted.venue_id, posted.id, to_time(posted.time) if posted.time else None)
        for posted in (body if isinstance(body, list) else [body])
    ]
    outcome = await service.write(record_checkins, service.graph, checkins)
    return json_response(Recorded(recorded=outcome.new, duplicates=outcome.repeated, erased=outcome.erased))


@router.get(USER + "/checkins", responses={200: {"model": Checkins}})
async def get_checkins(request: Request, user_id: PathId, page: Annotated[LongPage, Query()]) -> Response:
    """The user's check-ins, the latest first. Counts that a file stated as totals are not among them."""
    service = service_of(request)
    found = (await service.run(list_checkins, service.graph, user_id))[page.offset : page.end]
    items = [ListedCheckin(venue_id=one.venue, id=one.id, time=to_moment(one.time)) for one in found]
    return json_response(Checkins(items=items))


@router.delete(USER + "/checkins", status_code=204)
async def delete_checkin(request: Request, user_id: PathId, which: Annotated[Which, Query()]) -> None:
    """Erases one check-in, named by its venue and its id or time. No file or retry brings it back."""
    if not which.id and not which.time:
        raise InputError("The check-in is not named.", "Give its id or its time.")
    service = service_of(request)
    time = to_time(which.time) if which.time else None
    await service.run_long(erase_checkin, service.graph, user_id, which.venue_id, which.id, time)
