"""Health, readiness, metrics and totals."""

import asyncio
from dataclasses import asdict

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from typing_extensions import TypedDict

from venuerec.app.api.model_metrics import model_metrics
from venuerec.app.api.observation import metrics_text
from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.cypher.store import Stats

router = APIRouter(tags=["operations"])


class Health(TypedDict):
    status: str


@router.get("/healthz")
async def health() -> Health:
    """The process is alive, whether or not Neo4j is."""
    return Health(status="ok")


@router.get("/readyz")
async def readiness(request: Request) -> Health:
    """Neo4j answers, and the index is up to date with it."""
    await service_of(request).index()
    return Health(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """For Prometheus, summed over all workers."""
    service = service_of(request)
    parts = await asyncio.gather(
        asyncio.to_thread(metrics_text),
        asyncio.to_thread(model_metrics, service.recommender.models),
        service.conversion_metrics.text(),
    )
    return Response(b"".join(parts), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/stats", responses={200: {"model": Stats}})
async def get_stats(request: Request) -> Response:
    """What is loaded. `visits` counts pairs of user and venue, and `checkins` sums their counts."""
    return json_response(asdict((await service_of(request).index()).stats()))
