"""Serves the explorer and the API's reference. The pages hold no data, so they need no key."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from venuerec.app.api.service import service_of
from venuerec.app.api.web.assets import MEDIA_TYPES, assets, compressed, edition, page
from venuerec.app.api.web.policy import content_security_policy
from venuerec.app.api.web.tiles import offered_tiles, origin_of, shown_tiles

_FOR_GOOD = "public, max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)


@router.get("/")
def explorer(request: Request) -> Response:
    settings = service_of(request).settings
    images = origin_of(shown_tiles(settings) or offered_tiles(settings))
    return _page("explorer.html", images=images, keyed=str(settings.keyed).lower())


@router.get("/docs")
def reference() -> Response:
    return _page("reference.html")


@router.get("/static/{wanted_edition}/{name:path}")
def asset(request: Request, wanted_edition: str, name: str) -> Response:
    if not (path := assets().get(name)):
        raise HTTPException(404)
    # During an upgrade another replica's page may ask for its edition, under which ours must not be kept.
    caching = _FOR_GOOD if wanted_edition == edition() else "no-store"
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(
            compressed(name), 200, headers | {"Content-Encoding": "gzip"}, MEDIA_TYPES[path.suffix]
        )
    return Response(path.read_bytes(), 200, headers, MEDIA_TYPES[path.suffix])


def _page(name: str, images: str = "", **markup: str) -> Response:
    headers = {
        "Content-Security-Policy": content_security_policy(images),
        "Referrer-Policy": "strict-origin",
        "Cache-Control": "no-cache",
    }
    return HTMLResponse(page(name, static=f"static/{edition()}", **markup), headers=headers)
