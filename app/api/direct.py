"""Takes the busiest routes past FastAPI, whose routing and parsing take as long as their answers do."""

from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from fastapi import FastAPI, Request, Response
from fastapi.routing import APIRoute
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from venuerec.app.api.query import parse_path_id, parser_of

Endpoint = Callable[[Request, str, Any], Awaitable[Response]]  # takes `request`, `user_id` and `options`


class Direct:
    """The routes are also FastAPI's, which documents them and refuses other methods than GET."""

    def __init__(self, api: FastAPI, routes: list[APIRoute]) -> None:
        self._app = api
        handlers = dict(api.exception_handlers)
        unforeseen = handlers.pop(Exception)
        self._apps = [
            (route, ServerErrorMiddleware(ExceptionMiddleware(_app_of(route.endpoint), handlers), unforeseen))
            for route in routes
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route, app in self._apps if scope.get("method") == "GET" else ():
            if found := route.path_regex.match(scope["path"]):
                user = route.param_convertors["user_id"].convert(found["user_id"])
                scope.update(app=self._app, route=route, path_params={"user_id": user})
                return await app(scope, receive, send)
        return await self._app(scope, receive, send)


def _app_of(endpoint: Endpoint) -> ASGIApp:
    parse_options = parser_of(get_type_hints(endpoint)["options"])

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        user, options = parse_path_id(request, "user_id"), parse_options(scope["query_string"])
        response = await endpoint(request, user, options)
        await response(scope, receive, send)

    return app
