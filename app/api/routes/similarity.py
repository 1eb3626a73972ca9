"""How alike venues are: one venue's list, a matrix, distance, the walk-through and maps.

SciPy and pandas are slow to import and large, so the modules that need them load on first use, in a thread.
"""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from venuerec.app.api.openapi import or_geojson
from venuerec.app.api.paths import VENUE
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.fields import PathId
from venuerec.app.index.index import Index
from venuerec.app.listing import in_format
from venuerec.app.similarity.answers import ByDistance, Matrix, SimilarityMap, SimilarVenues, Steps
from venuerec.app.similarity.options import (
    MatrixOptions,
    PairOptions,
    SimilarOptions,
    TableMapOptions,
    VenueMapOptions,
    WalkthroughOptions,
)
from venuerec.domain.errors import InputError

_FILE = {"schema": {"type": "string", "format": "binary"}}
_FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}}

router = APIRouter(tags=["similarity"])


@router.get(VENUE + "/similar", responses=or_geojson(SimilarVenues))
async def find_similar_venues(
    request: Request, venue_id: PathId, options: Annotated[SimilarOptions, Query()]
) -> Response:
    """Venues with the same visitors or, for one that has none yet, with the same features."""
    service = service_of(request)

    def work(index: Index) -> SimilarVenues:
        from venuerec.app.similarity.similar import similar_venues

        return similar_venues(index, service.settings, venue_id, options)

    return json_response(in_format(await service.read(work, long=True), options))


@router.get("/v1/similarity/matrix", responses={200: {"model": Matrix}})
async def get_matrix(request: Request, options: Annotated[MatrixOptions, Query()]) -> Response:
    """Each of the chosen venues against each other."""
    service = service_of(request)

    def work(index: Index) -> Matrix:
        from venuerec.app.similarity.venue_matrix import venue_matrix

        return venue_matrix(index, service.settings, options)

    return json_response(await service.read(work, long=True))


@router.get("/v1/similarity/distance", responses={200: {"model": ByDistance}})
async def get_similarity_by_distance(request: Request, options: Annotated[PairOptions, Query()]) -> Response:
    """Every pair of the chosen venues, the mean similarity by distance, and Spearman's correlation."""
    service = service_of(request)

    def work(index: Index) -> ByDistance:
        from venuerec.app.similarity.venue_matrix import venues_by_distance

        return venues_by_distance(index, service.settings, options)

    return json_response(await service.read(work, long=True))


@router.post("/v1/similarity/walkthrough", responses={200: {"model": Steps}})
async def walk_through(request: Request, options: WalkthroughOptions) -> Response:
    """Item-based recommendation step by step: A, then AᵀA, then (AᵀA)·u. Nothing is stored."""
    service = service_of(request)

    def work(index: Index) -> Steps:
        from venuerec.app.analysis.steps import steps

        return steps(index, service.settings, options)

    return json_response(await service.read(work, long=True))


@router.get("/v1/similarity/map", responses={200: {"model": SimilarityMap}})
async def get_venue_map(request: Request, options: Annotated[VenueMapOptions, Query()]) -> Response:
    """The chosen venues on a plane, where similar ones lie close together."""
    service = service_of(request)

    def work(index: Index) -> SimilarityMap:
        from venuerec.app.analysis.maps import map_venues

        return map_venues(index, service.settings, options)

    return json_response(await service.read(work, long=True))


@router.post("/v1/similarity/map", responses={200: {"model": SimilarityMap}}, openapi_extra=_FILE_BODY)
async def map_sent_table(request: Request, options: Annotated[TableMapOptions, Query()]) -> Response:
    """The same for the rows of any table. The body is the file itself, and is not stored."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("The body is a form.", "Send the file itself, as `curl --data-binary @FILE` does.")
    data = await request.body()

    def work() -> SimilarityMap:
        from venuerec.app.analysis.maps import map_table

        return map_table(data, options)

    return json_response(await service_of(request).run_long(work))
