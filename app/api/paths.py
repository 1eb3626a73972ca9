"""Ids in paths. One may hold a slash, so routes match the path as it was sent, and decode ids afterwards."""

from urllib.parse import quote, unquote

from starlette.convertors import Convertor, register_url_convertor
from starlette.types import ASGIApp, Receive, Scope, Send


class _Id(Convertor[str]):
    regex = "[^/]+"

    def convert(self, value: str) -> str:
        return unquote(value)

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("id", _Id())

USER = "/v1/users/{user_id:id}"
VENUE = "/v1/venues/{venue_id:id}"


class PathAsSent:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["path"] = scope["raw_path"].decode(errors="replace")
        await self._app(scope, receive, send)
