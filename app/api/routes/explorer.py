"""What the explorer has to know about the service that it runs on."""

from fastapi import APIRouter, Request
from typing_extensions import TypedDict

from venuerec.app.api.paths import USER
from venuerec.app.api.service import service_of
from venuerec.app.api.web.browser_link import browser_link
from venuerec.app.api.web.tiles import Tiles, offered_tiles, shown_tiles
from venuerec.app.evaluation.report import latest_report
from venuerec.app.fields import PathId
from venuerec.domain.errors import NotFoundError

router = APIRouter(tags=["explorer"])


class Explorer(TypedDict):
    tiles: Tiles | None
    offered_tiles: Tiles | None  # to fetch only once the viewer has agreed
    dataset: str | None  # what commands need as --dataset
    may_write: bool  # with the key that was sent
    evaluated: bool


class Link(TypedDict):
    url: str | None


@router.get("/v1/explorer")
async def get_explorer(request: Request) -> Explorer:
    """The maps' tile source, what the key may do, and whether `/v1/evaluation` has a report."""
    service = service_of(request)
    try:
        report = await service.run(lambda: latest_report(service.recommender.models.folder))
    except NotFoundError:
        report = None
    settings = service.settings
    return Explorer(
        tiles=shown_tiles(settings),
        offered_tiles=offered_tiles(settings),
        dataset=None if settings.neo4j_uri or settings.dataset == "default" else settings.dataset,
        may_write="read_only" not in request.scope,
        evaluated=report is not None,
    )


@router.get(USER + "/browser")
async def get_browser_link(request: Request, user_id: PathId) -> Link:
    """Opens the user's visits in Neo4j Browser, which asks for the password. Null with no address."""
    service = service_of(request)
    return Link(url=browser_link(service.settings, (await service.index()).aliases.user(user_id)))
