"""A/B experiments and their reports, and conversions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from typing_extensions import TypedDict

from venuerec.app.api.responses import json_response
from venuerec.app.api.service import service_of
from venuerec.app.experiments.conversions import Conversions, Period, conversions
from venuerec.app.experiments.definition import Definition, start_experiment
from venuerec.app.experiments.report import ExperimentReport, report_on
from venuerec.app.settings import Name
from venuerec.cypher.experiments import delete_experiment, list_experiments, read_experiment, stop_experiment

EXPERIMENT = "/v1/experiments/{name:id}"

router = APIRouter(tags=["experiments"])


class Experiments(TypedDict):
    items: list[ExperimentReport]


@router.get("/v1/conversions", responses={200: {"model": Conversions}})
async def get_conversions(request: Request, period: Annotated[Period, Query()]) -> Response:
    """Visits per venue shown, by source and by day, from `shown` feedback."""
    service = service_of(request)
    report = await service.run_long(conversions, service.graph, service.settings, period)
    return json_response(report.model_dump())


@router.get("/v1/experiments", responses={200: {"model": Experiments}})
async def get_experiments(request: Request) -> Response:
    """Every experiment with its report, by name."""
    service = service_of(request)
    graph = service.graph
    reports = await service.run_long(lambda: [report_on(graph, one) for one in list_experiments(graph)])
    return json_response({"items": [report.model_dump() for report in reports]})


@router.get(EXPERIMENT, responses={200: {"model": ExperimentReport}})
async def get_experiment(request: Request, name: Name) -> Response:
    """Each variant's rate of visits, with intervals over users, and how it compares with the control."""
    service = service_of(request)
    report = await service.run_long(lambda: report_on(service.graph, read_experiment(service.graph, name)))
    return json_response(report.model_dump())


@router.put(EXPERIMENT, responses={200: {"model": ExperimentReport}})
async def put_experiment(request: Request, name: Name, definition: Definition) -> Response:
    """Starts an experiment. Requests for recommendations or the feed join it with `experiment=NAME`."""
    service = service_of(request)
    await service.run_long(
        start_experiment, service.graph, name, definition, service.recommender.require_ready
    )
    return await get_experiment(request, name)


@router.post(EXPERIMENT + "/stop", responses={200: {"model": ExperimentReport}})
async def end_experiment(request: Request, name: Name) -> Response:
    """Requests that name it are answered as asked from now on. Lists already shown still earn credit."""
    service = service_of(request)
    await service.run(stop_experiment, service.graph, name)
    return await get_experiment(request, name)


@router.delete(EXPERIMENT, status_code=204)
async def remove_experiment(request: Request, name: Name) -> None:
    """Deletes the experiment and its exposures."""
    service = service_of(request)
    await service.run_long(delete_experiment, service.graph, name)
