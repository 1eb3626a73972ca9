"""The strategies, their models, and how well they did."""

from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.evaluation.report import Report, latest_report
from venuerec.app.recommend.status import Strategies, strategies_status
from venuerec.app.training.folder import Cluster

router = APIRouter(tags=["strategies"])


class Clusters(TypedDict):
    items: list[Cluster]


@router.get("/v1/strategies", responses={200: {"model": Strategies}})
async def get_strategies(request: Request) -> Response:
    """Each strategy and whether it can answer, the trained models, and what automatic training is doing."""
    service = service_of(request)
    status = await service.run_long(strategies_status, service.recommender)
    return json_response({**status, "training": status["training"].model_dump()})


@router.get("/v1/clusters", responses={200: {"model": Clusters}})
async def get_clusters(request: Request) -> Response:
    """Where users are, as `als-cluster` grouped them, the largest first. Empty until it is trained."""
    service = service_of(request)
    release = await service.run_long(service.recommender.models.release, "als-cluster")
    return json_response({"items": [cluster.model_dump() for cluster in release.clusters] if release else []})


@router.get("/v1/evaluation", responses={200: {"model": Report}})
async def get_evaluation(request: Request) -> Response:
    """The latest report of `venuerec evaluate` on this database's own data."""
    service = service_of(request)
    report = await service.run(lambda: latest_report(service.recommender.models.folder))
    return json_response(report.model_dump(mode="json"))
