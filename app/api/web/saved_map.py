"""The explorer's first view as one file, with its scripts, styles and data inside."""

import json
import posixpath
import re
from base64 import b64encode
from pathlib import Path
from secrets import token_hex

from venuerec.app.api.history import visited_venues
from venuerec.app.api.web.assets import asset_text, page
from venuerec.app.api.web.tiles import origin_of, shown_tiles
from venuerec.app.index.eligibility import most_visited
from venuerec.app.index.index import Index
from venuerec.app.index.profile import profile_of
from venuerec.app.listing import VenueOptions, venue_fields
from venuerec.app.recommend.answers import Recommendations
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.settings import Settings
from venuerec.domain.arrays import Positions
from venuerec.loaders.atomic import replacing

ENTRY = "saved.js"
STYLES = ("lib/leaflet.css", "styles/base.css", "styles/controls.css", "styles/parts.css", "styles/maps.css")
UNSTATED = {
    "n",
    "offset",
    "format",
    "strategy",
    "ip",
}  # the list shows these, but for the private `ip`
BACKDROP_VENUES = 1000
BACKDROP_KM = 25
_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


def save_map(
    path: Path, index: Index, settings: Settings, answer: Recommendations, options: RecommendationOptions
) -> None:
    visits = visited_venues(index, profile_of(index, answer["user_id"] or ""))
    data = {
        "answer": {**answer, "offset": options.offset},
        "options": options.model_dump(mode="json", exclude_defaults=True, exclude=UNSTATED),
        "visits": [{**visit, "last_time": None} for visit in visits],
        "others": venue_fields(index, _backdrop(index, settings, answer)),
        "tiles": shown_tiles(settings),
    }
    html = page(
        "saved.html",
        nonce=token_hex(16),
        tile_origin=origin_of(shown_tiles(settings)),
        styles="\n".join(map(asset_text, STYLES)),
        leaflet=_as_url(asset_text("lib/leaflet.js")),
        modules=json.dumps({"imports": _with_imports(ENTRY, {})}),
        entry=ENTRY,
        data=json.dumps(data).replace("<", r"\u003c"),  # so that no name can end its script element
    )
    with replacing(path) as file:
        file.write(html.encode())


def _backdrop(index: Index, settings: Settings, answer: Recommendations) -> Positions:
    """The most visited venues around the first recommendation that has a place."""
    places = (
        f"{item['latitude']:f},{item['longitude']:f}"
        for item in answer["items"]
        if item["latitude"] is not None
    )
    near = next(places, None)
    around = VenueOptions(near=near, radius_km=BACKDROP_KM if near else None, include_travel=True)
    return most_visited(index, around.filters(settings), BACKDROP_VENUES)


def _with_imports(name: str, modules: dict[str, str]) -> dict[str, str]:
    """An import map. A module in a data URL has no folder, so relative imports become names in the map."""

    def resolved(relative: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0]))
        _with_imports(imported, modules)
        return imported

    if name not in modules:
        modules[name] = _as_url(_IMPORT.sub(resolved, asset_text(name)))
    return modules


def _as_url(script: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + b64encode(script.encode()).decode()
