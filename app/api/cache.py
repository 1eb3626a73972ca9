"""Repeats a user's list without computing it again, for as long as `Freshness` says that it holds."""

from typing import Any, NamedTuple

from cachetools import LRUCache
from fastapi import Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from venuerec.app.api.freshness import Freshness, Stamp
from venuerec.app.api.responses import problem_for
from venuerec.domain.errors import UnavailableError

OVERHEAD_BYTES = 700  # of an entry, beyond its key and body


class _Entry(NamedTuple):
    user: str
    stamp: Stamp
    route: Any
    headers: list[tuple[bytes, bytes]]
    body: bytes
    size: int


class AnswerCache:
    """Stands in front of FastAPI, whose routing and parsing cost more than all the rest of a hit."""

    def __init__(self, app: ASGIApp, freshness: Freshness, megabytes: int) -> None:
        self.freshness = freshness
        self._app = app
        self._entries: LRUCache[tuple[str, bytes], _Entry] = LRUCache(
            megabytes << 20, lambda entry: entry.size
        )

    def keep(self, request: Request, user: str, stamp: Stamp, response: Response) -> None:
        path, query = key = _key(request.scope)
        size = len(path) + len(query) + len(response.body) + OVERHEAD_BYTES
        if size <= self._entries.maxsize:
            headers = [*response.raw_headers, (b"x-cache", b"hit")]
            # orjson's buffer is several times the size of its text; a copy is not.
            body = bytes(memoryview(response.body))
            self._entries[key] = _Entry(user, stamp, request.scope["route"], headers, body, size)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        entry = self._entries.get(_key(scope)) if scope.get("method") == "GET" else None
        if entry:
            scope["route"] = entry.route
            try:
                holds = await self.freshness.holds(entry.user, entry.stamp)
            except UnavailableError as error:
                return await problem_for(error)(scope, receive, send)
            if holds:
                await send({"type": "http.response.start", "status": 200, "headers": list(entry.headers)})
                return await send({"type": "http.response.body", "body": entry.body})
        return await self._app(scope, receive, send)


def _key(scope: Scope) -> tuple[str, bytes]:
    return scope["path"], scope["query_string"]
