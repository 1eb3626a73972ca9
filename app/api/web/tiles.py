"""The map's background, which is the only thing that a page may fetch from elsewhere."""

from urllib.parse import urlsplit

from typing_extensions import TypedDict

from venuerec.app.settings import Settings


class Tiles(TypedDict):
    url: str
    credit: str


def tiles_of(settings: Settings) -> Tiles | None:
    return Tiles(url=settings.tile_url, credit=settings.tile_credit) if settings.tile_url else None


def tile_origin(settings: Settings) -> str:
    """As a source in a content security policy; empty with no tiles."""
    if not settings.tile_url:
        return ""
    url = urlsplit(settings.tile_url)
    return f"{url.scheme}://{url.netloc.replace('{s}', '*')}"
