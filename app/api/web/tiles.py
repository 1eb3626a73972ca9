"""The map's background, which is the only thing that a page may fetch from elsewhere."""

from urllib.parse import urlsplit

from typing_extensions import TypedDict

from venuerec.app.settings import Settings


class Tiles(TypedDict):
    url: str
    credit: str


OPEN_STREET_MAP = Tiles(
    url="https://tile.openstreetmap.org/{z}/{x}/{y}.png", credit="© OpenStreetMap contributors"
)


def shown_tiles(settings: Settings) -> Tiles | None:
    """Those that a map fetches unasked."""
    return _named(settings) if settings.tiles == "auto" else None


def offered_tiles(settings: Settings) -> Tiles | None:
    """Those that a map fetches once its viewer has agreed."""
    if settings.tiles == "off" or shown_tiles(settings):
        return None
    return _named(settings) or OPEN_STREET_MAP


def origin_of(tiles: Tiles | None) -> str:
    """As a source in a content security policy."""
    if not tiles:
        return ""
    url = urlsplit(tiles["url"])
    return f"{url.scheme}://{url.netloc.replace('{s}', '*')}"


def _named(settings: Settings) -> Tiles | None:
    return Tiles(url=settings.tile_url, credit=settings.tile_credit) if settings.tile_url else None
