"""Puts one worker together."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from fastapi import Depends, FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from venuerec.app.api.direct import Direct
from venuerec.app.api.guard import Guard
from venuerec.app.api.logs import AccessLog
from venuerec.app.api.observation import Observed
from venuerec.app.api.openapi import DESCRIPTION, PROBLEMS, complete_document
from venuerec.app.api.paths import PathAsSent
from venuerec.app.api.query import refuse_unknown_parameters
from venuerec.app.api.responses import answer_errors_with_problems
from venuerec.app.api.routes import BUSIEST, ROUTERS
from venuerec.app.api.service import Service
from venuerec.app.api.warm_up import warm_up
from venuerec.app.api.web import routes as pages
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import UnavailableError
from venuerec.loaders.garbage import rare_garbage_collection


def create_app(address: Address, settings: Settings) -> ASGIApp:
    """For a database that `open_store` has accepted."""
    service = Service(Graph(address, settings.query_seconds), settings)
    access_log = AccessLog()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with suppress(UnavailableError):  # a worker restarted during an outage must still come up
            await asyncio.to_thread(warm_up, service.recommender)
        following = asyncio.create_task(service.freshness.keep_following())
        gc.freeze()  # what is loaded by now stays, and need not be searched for cycles
        with rare_garbage_collection():
            yield
        following.cancel()
        service.close()
        access_log.flush()

    api = FastAPI(
        title="venuerec",
        version=version("venuerec"),
        description=DESCRIPTION,
        responses=PROBLEMS,
        lifespan=lifespan,
        dependencies=[Depends(refuse_unknown_parameters)],
        docs_url=None,  # served with the pages, from our own files
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for router in (*ROUTERS, pages.router):
        api.include_router(router)
    answer_errors_with_problems(api)
    complete_document(api, keyed=settings.keyed)
    api.state.service = service
    app: ASGIApp = Guard(Direct(api, BUSIEST), settings)
    if settings.cors_origins:
        exposed = ["Retry-After", "X-Request-ID"]
        app = CORSMiddleware(app, settings.cors_origins, ["*"], ["*"], expose_headers=exposed)
    return Observed(PathAsSent(app), access_log if settings.access_log else None)
