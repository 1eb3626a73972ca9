"""Who may ask what: keys, other sites' pages, and the size of a request."""

import re
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from venuerec.app.api.responses import problem
from venuerec.app.settings import Settings

MAX_BODY_BYTES = 2 << 20
MAX_QUERY_BYTES = 60_000
PROTECTED = ("/v1/", "/metrics")
READING_POSTS = ("/v1/recommendations", "/v1/similarity/")  # they take a body, but store nothing
FULL_KEY_ONLY = re.compile(r"/v1/venues/[^/]+/audience")  # it lists users
_TOO_LARGE = f"A body may have at most {MAX_BODY_BYTES >> 20} MB. Send it in parts."


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._full_key, self._read_key = (
            key.get_secret_value().encode() if key else None for key in (settings.api_key, settings.read_key)
        )
        self._hosts = {host.lower() for host in settings.allowed_hosts}
        self._origins = {origin.encode() for origin in settings.cors_origins}
        self._last_good_host = b"localhost"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        keyed = self._full_key or self._read_key
        refusal = self._check_key(scope, headers) if keyed else self._check_site(scope, headers)
        if refusal := refusal or _check_size(scope, headers):
            return await refusal(scope, receive, send)
        return await self._app(scope, _limited(receive) if b"transfer-encoding" in headers else receive, send)

    def _check_key(self, scope: Scope, headers: dict[bytes, bytes]) -> Response | None:
        if not scope["path"].startswith(PROTECTED):
            return None
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        key = key.strip() if scheme.lower() == b"bearer" else b""
        if self._full_key and compare_digest(key, self._full_key):
            return None
        if not (self._read_key and compare_digest(key, self._read_key)):
            return problem(
                401, "Send a valid key as `Authorization: Bearer KEY`.", {"WWW-Authenticate": "Bearer"}
            )
        scope["read_only"] = True
        if FULL_KEY_ONLY.fullmatch(scope["path"]):
            return problem(403, "Only the full key may list a venue's audience.")
        reads = scope["method"] in ("GET", "HEAD") or scope["path"].startswith(READING_POSTS)
        reads |= scope["path"] == "/v1/feed"  # as a prefix, it would let /v1/feedback in
        return None if reads else problem(403, "This key may only read.")

    def _check_site(self, scope: Scope, headers: dict[bytes, bytes]) -> Response | None:
        """With no key, being on this machine is the credential, so a browser must not lend it to a page."""
        host = headers.get(b"host", b"")
        if host != self._last_good_host:
            if not self._is_ours(host):
                return problem(403, "This host name is not the service's. Add it to VENUEREC_ALLOWED_HOSTS.")
            self._last_good_host = host
        origin = headers.get(b"origin")
        if (
            not scope["path"].startswith(PROTECTED)
            or origin in self._origins
            or (origin and b"*" in self._origins)
        ):
            return None
        foreign = origin.partition(b"://")[2] != host if origin else False
        if foreign or headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site"):
            return problem(403, "Pages of other origins are refused. Add yours to VENUEREC_CORS_ORIGINS.")
        return None

    def _is_ours(self, host: bytes) -> bool:
        try:
            name = urlsplit("//" + host.decode()).hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or name in self._hosts


def _check_size(scope: Scope, headers: dict[bytes, bytes]) -> Response | None:
    if len(scope["query_string"]) > MAX_QUERY_BYTES:
        return problem(
            414, f"A query may have at most {MAX_QUERY_BYTES:,} bytes. Send the options in a body."
        )
    return problem(413, _TOO_LARGE) if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES else None


def _limited(receive: Receive) -> Receive:
    """For a body that does not state its length."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
