"""Request ids, a log line for each request, and Prometheus metrics."""

import logging
import os
import re
import time
from functools import cache
from http import HTTPMethod
from random import getrandbits
from typing import Any

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from venuerec.app.api.logs import AccessLog

_REQUESTS = Counter("venuerec_requests", "Requests answered.", ["method", "route", "status", "cache"])
_SECONDS = Histogram(
    "venuerec_request_seconds",
    "Time to answer.",
    ["method", "route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
_GIVEN_ID = re.compile(rb"[\w.:-]{1,128}")
_METHODS = frozenset(HTTPMethod)
_log = logging.getLogger("venuerec")


def metrics_text() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)


class Observed:
    """Logs a request by its route alone: paths and queries hold users' ids, places and addresses."""

    def __init__(self, app: ASGIApp, access_log: AccessLog | None) -> None:
        self._app = app
        self._access_log = access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began = time.perf_counter()
        given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
        request_id = given if _GIVEN_ID.fullmatch(given) else b"%016x" % getrandbits(64)
        status, cached = 500, False

        async def send_with_id(message: Message) -> None:
            nonlocal status, cached
            if message["type"] == "http.response.start":
                headers = message["headers"]
                status, cached = message["status"], (b"x-cache", b"hit") in headers
                message["headers"] = [
                    *headers,
                    (b"x-request-id", request_id),
                    (b"x-content-type-options", b"nosniff"),
                ]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            _log.exception("request failed", extra={"fields": {"request_id": request_id.decode()}})
        finally:
            self._record(scope, request_id.decode(), status, cached, time.perf_counter() - began)

    def _record(self, scope: Scope, request_id: str, status: int, cached: bool, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path_format", "other")
        requests, durations = _series(method, route, status, cached)
        requests.inc()
        durations.observe(seconds)
        if self._access_log:
            request = {"request_id": request_id, "method": method, "route": route, "status": status}
            self._access_log.add(request | {"cached": cached, "ms": round(seconds * 1000, 2)})


@cache
def _series(method: str, route: str, status: int, cached: bool) -> tuple[Any, Any]:
    return _REQUESTS.labels(method, route, status, "hit" if cached else "miss"), _SECONDS.labels(
        method, route
    )
