"""Recording, listing and erasing ratings, likes and other feedback."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import AfterValidator, BaseModel, Discriminator, Field, Tag
from typing_extensions import TypedDict

from venuerec.app.api.paths import USER
from venuerec.app.api.responses import json_response
from venuerec.app.api.routes.checkins import Recorded
from venuerec.app.api.service import service_of
from venuerec.app.fields import MAX_LIST, NewCheckinId, NewId, NewLabel, PastMoment, PathId
from venuerec.app.listing import LongPage
from venuerec.cypher.erasure import erase_feedback
from venuerec.cypher.feedback import PairFeedback, list_feedback, post_feedback
from venuerec.domain.counting import plain_number
from venuerec.domain.feedback import BUILT_IN, Feedback
from venuerec.domain.feedback_tombstones import Selection
from venuerec.domain.values import NO_TIME, to_moment, to_time

router = APIRouter(tags=["feedback"])

KindName = Annotated[PathId, AfterValidator(str.lower)]


class PostedFeedback(BaseModel, extra="forbid"):
    user_id: NewId
    venue_id: NewId
    kind: KindName = Field(description=f"{', '.join(BUILT_IN)}, or a kind that the data set has been given.")
    value: float | None = Field(
        None, strict=True, allow_inf_nan=False, description="A rating's, on the data set's scale."
    )
    id: NewCheckinId | None = Field(None, description="With an id or a time, a retry counts once.")
    time: PastMoment | None = Field(None, description="UTC unless it names a zone. Left out, it is now.")
    source: NewLabel | None = Field(
        None, description="Where it came from, such as the screen that showed it."
    )

    def as_stored(self) -> PairFeedback:
        time = to_time(self.time) if self.time else NO_TIME
        feedback = Feedback(self.kind, time, self.value, self.id or "", self.source or "")
        return PairFeedback(self.user_id, self.venue_id, feedback)


class ListedFeedback(TypedDict):
    venue_id: str
    kind: str
    value: float | None
    id: str | None
    time: datetime | None
    source: str | None


class FeedbackList(TypedDict):
    items: list[ListedFeedback]


class WhichFeedback(BaseModel):
    venue_id: PathId | None = None
    kind: KindName | None = None
    id: PathId | None = None

    def selection(self) -> Selection:
        return Selection(self.venue_id, self.kind, self.id)


class FeedbackListOptions(WhichFeedback, LongPage):
    pass


OneOrMore = Annotated[
    Annotated[PostedFeedback, Tag("feedback")]
    | Annotated[list[PostedFeedback], Field(max_length=MAX_LIST), Tag("list")],
    Discriminator(lambda body: "list" if isinstance(body, list) else "feedback"),
]
_EXAMPLE: Any = {"user_id": "007", "venue_id": "v02", "kind": "rating", "value": 5, "id": "r1"}


@router.post("/v1/feedback", responses={200: {"model": Recorded}})
async def give_feedback(request: Request, body: Annotated[OneOrMore, Body(examples=[_EXAMPLE])]) -> Response:
    """One object or a list, all or nothing. Users and venues are created as needed, and no count changes."""
    service = service_of(request)
    posted = [one.as_stored() for one in (body if isinstance(body, list) else [body])]
    outcome = await service.write(post_feedback, service.graph, posted)
    return json_response(Recorded(recorded=outcome.new, duplicates=outcome.repeated, erased=outcome.erased))


@router.get(USER + "/feedback", responses={200: {"model": FeedbackList}})
async def get_feedback(
    request: Request, user_id: PathId, asked: Annotated[FeedbackListOptions, Query()]
) -> Response:
    """The user's feedback, the latest first, with the ratings that later ones have replaced."""
    service = service_of(request)
    found = await service.run(list_feedback, service.graph, user_id, asked.selection())
    items = [
        ListedFeedback(
            venue_id=venue,
            kind=one.kind,
            value=None if one.value is None else plain_number(one.value),
            id=one.id or None,
            time=to_moment(one.time),
            source=one.source or None,
        )
        for _, venue, one in found[asked.offset : asked.end]
    ]
    return json_response(FeedbackList(items=items))


@router.delete(USER + "/feedback", status_code=204)
async def delete_feedback(
    request: Request, user_id: PathId, which: Annotated[WhichFeedback, Query()]
) -> None:
    """Erases what the same GET would list, so all of it if nothing is named. No file brings it back."""
    service = service_of(request)
    await service.run_long(erase_feedback, service.graph, user_id, which.selection())
