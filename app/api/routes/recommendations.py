"""Lists for a user, for a history, and for many users; and the reasons for one venue."""

from collections import Counter
from functools import partial
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import USER
from venuerec.app.api.responses import json_response
from venuerec.app.api.routes.feedback import KindName
from venuerec.app.api.service import service_of
from venuerec.app.fields import MAX_HISTORY, Count, Id, Model, PathId, checked
from venuerec.app.index.index import Index
from venuerec.app.index.profile import PostedHistory
from venuerec.app.listing import in_format
from venuerec.app.recommend.answers import Recommendations
from venuerec.app.recommend.explanation import Explanation
from venuerec.app.recommend.history import posted_history
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import Feedback

MAX_BATCH = 100

router = APIRouter(tags=["recommendations"])
Options = Annotated[RecommendationOptions, Query()]


class PostedVisit(BaseModel, extra="forbid"):
    venue_id: Id
    count: Count = 1


class HistoryFeedback(BaseModel, extra="forbid"):
    venue_id: Id
    kind: KindName
    value: float | None = Field(None, strict=True, allow_inf_nan=False)


class HistoryRequest(RecommendationOptions):
    """Options may stand here or in the query; those here win."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"visits": [{"venue_id": "v02", "count": 3}, {"venue_id": "v03"}]}]},
    )
    visits: list[PostedVisit] = Field([], max_length=MAX_HISTORY)
    feedback: list[HistoryFeedback] = Field([], max_length=MAX_HISTORY, description="The oldest first.")

    @model_validator(mode="after")
    def _has_a_history(self) -> Self:
        if not {"visits", "feedback"} & self.model_fields_set:
            raise ValueError("give visits, feedback or both")
        return self

    def weighed(self, graph: Graph) -> PostedHistory:
        counts: Counter[str] = Counter()
        for visit in self.visits:
            counts.update({visit.venue_id: visit.count})
        feedback = [(one.venue_id, Feedback(one.kind, value=one.value)) for one in self.feedback]
        return posted_history(graph, counts, feedback)


class Batch(RecommendationOptions):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"user_ids": ["007", "12"], "n": 5}]}
    )
    user_ids: list[Id] = Field(max_length=MAX_BATCH)


class Batched(TypedDict):
    items: list[Recommendations]


@router.get(USER + "/recommendations", responses=or_geojson(Recommendations))
async def recommend(request: Request, user_id: PathId, options: Options) -> Response:
    """Venues that the user has not been to, best first. An unknown user gets the popular ones."""
    answer, reused = await service_of(request).recommend(user_id, options)
    response = json_response(in_format(answer, options))
    if reused:
        response.raw_headers.append((b"x-cache", b"hit"))
    return response


@router.get(USER + "/recommendations/{venue_id:id}", responses={200: {"model": Explanation}})
async def explain(request: Request, user_id: PathId, venue_id: PathId, options: Options) -> Response:
    """Why the venue is, or is not, in the list that the same options give."""
    service = service_of(request)
    work = partial(service.recommender.explain, user_id, venue_id, options)
    return json_response(await service.read_with_strategy(work, options))


@router.post("/v1/recommendations", responses=or_geojson(Recommendations))
async def recommend_for_history(request: Request, history: HistoryRequest, query: Options) -> Response:
    """A list for someone who is not in the graph. Nothing is stored."""
    service, options = service_of(request), combined(query, history)

    def work(index: Index) -> Recommendations:
        return service.recommender.recommend(history.weighed(service.graph), options, index)

    return json_response(in_format(await service.read_with_strategy(work, options), options))


@router.post("/v1/recommendations/batch", responses={200: {"model": Batched}})
async def recommend_for_many(request: Request, batch: Batch, query: Options) -> Response:
    """One list for each user, in the order given."""
    service, options = service_of(request), combined(query, batch)
    if options.format != "json":
        raise InputError("A batch cannot be given as GeoJSON.", "Ask for each user by themselves.")
    answers = await service.read(
        lambda index: list(service.recommender.recommend_each(batch.user_ids, options, index)), long=True
    )
    return json_response(Batched(items=answers))


def combined(query: Model, body: BaseModel) -> Model:
    """The query's options, overruled by those that the body states."""
    stated = body.model_fields_set & type(query).model_fields.keys()
    return checked(type(query), query.model_dump() | body.model_dump(include=stated))
