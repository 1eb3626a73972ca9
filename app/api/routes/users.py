"""Users: finding, editing and erasing them; their visits, neighbours and dismissals."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from venuerec.app.api.history import VisitedVenue, visited_venues
from venuerec.app.api.paths import USER
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.fields import Latitude, Longitude, NewPathId, PathId, Text, place
from venuerec.app.index.profile import known_profile
from venuerec.app.listing import LongPage, Page
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.strategies.options import StrategyOptions
from venuerec.cypher.erasure import erase_user
from venuerec.cypher.users import change_dismissals, save_users, search_users
from venuerec.domain.counting import plain_number
from venuerec.domain.records import UserFacts

router = APIRouter(tags=["users"])


class UserSearch(Page):
    q: Text = Field("", description="The start of the id.")
    offset: int = Field(0, ge=0, le=10**9)


class SimilarUsersOptions(StrategyOptions, Page):
    pass


class Home(
    BaseModel, extra="forbid", json_schema_extra={"examples": [{"latitude": 50.94, "longitude": 6.96}]}
):
    latitude: Latitude | None = None
    longitude: Longitude | None = None


class UserSummary(TypedDict):
    user_id: str
    visits: int


class User(UserSummary):
    checkins: float
    latitude: float | None
    longitude: float | None


class Users(TypedDict):
    items: list[UserSummary]


class Visits(TypedDict):
    items: list[VisitedVenue]


class Neighbour(TypedDict):
    user_id: str
    similarity: float
    common: int


class SimilarUsers(TypedDict):
    items: list[Neighbour]


class Dismissal(TypedDict):
    venue_id: str


class Dismissals(TypedDict):
    items: list[Dismissal]


@router.get("/v1/users", responses={200: {"model": Users}})
async def find_users(request: Request, search: Annotated[UserSearch, Query()]) -> Response:
    """Users in the order of their ids."""
    service = service_of(request)
    found = await service.run(search_users, service.graph, search.q, search.offset, search.n)
    return json_response(Users(items=[UserSummary(user_id=user, visits=visits) for user, visits in found]))


@router.get(USER, responses={200: {"model": User}})
async def get_user(request: Request, user_id: PathId) -> Response:
    """The user's totals, and their home if it is known."""
    profile = known_profile(await service_of(request).index(), user_id)
    latitude, longitude = profile.details.home or (None, None)
    checkins = plain_number(round(float(profile.counts.sum()), 9))
    return json_response(
        User(
            user_id=profile.user_id or user_id,
            visits=int((profile.counts > 0).sum()),
            checkins=checkins,
            latitude=latitude,
            longitude=longitude,
        )
    )


@router.put(USER, responses={200: {"model": User}})
async def put_user(request: Request, user_id: NewPathId, home: Home | None = None) -> Response:
    """Creates the user if need be, and sets their home if one is given."""
    service = service_of(request)
    facts = UserFacts(user_id, place(home.latitude, home.longitude) if home else None)
    await service.write(save_users, service.graph, [facts], unless_erased=False)
    return await get_user(request, user_id)


@router.delete(USER, status_code=204)
async def delete_user(request: Request, user_id: PathId) -> None:
    """Erases the user and their history. Loading an old export does not bring them back."""
    service = service_of(request)
    await service.run_long(erase_user, service.graph, user_id)


@router.get(USER + "/visits", responses={200: {"model": Visits}})
async def get_visits(request: Request, user_id: PathId, page: Annotated[LongPage, Query()]) -> Response:
    """Where the user has been, the most visited first."""
    index = await service_of(request).index()
    items = visited_venues(index, known_profile(index, user_id), slice(page.offset, page.end))
    return json_response(Visits(items=items))


@router.get(USER + "/similar", responses={200: {"model": SimilarUsers}})
async def get_similar_users(
    request: Request, user_id: PathId, asked: Annotated[SimilarUsersOptions, Query()]
) -> Response:
    """The most similar users, with the number of non-travel venues in common."""
    service, options = service_of(request), RecommendationOptions(**asked.model_dump())
    found = await service.read_with_strategy(
        partial(service.recommender.similar_users, user_id, options), options
    )
    return json_response({"items": [user._asdict() for user in found]})


@router.get(USER + "/dismissals", responses={200: {"model": Dismissals}})
async def get_dismissals(request: Request, user_id: PathId) -> Response:
    """The venues that the user never wants recommended."""
    profile = known_profile(await service_of(request).index(), user_id)
    return json_response(Dismissals(items=[Dismissal(venue_id=venue) for venue in profile.details.dismissed]))


@router.put(USER + "/dismissals/{venue_id:id}", status_code=204)
async def dismiss(request: Request, user_id: PathId, venue_id: PathId) -> None:
    """Keeps the venue out of the user's lists."""
    service = service_of(request)
    await service.write(change_dismissals, service.graph, user_id, add=[venue_id])


@router.delete(USER + "/dismissals/{venue_id:id}", status_code=204)
async def undo_dismissal(request: Request, user_id: PathId, venue_id: PathId) -> None:
    """Lets the venue be recommended again."""
    service = service_of(request)
    await service.write(change_dismissals, service.graph, user_id, remove=[venue_id])
