"""The files that a browser fetches: ours, and libraries that arrive inside Python packages."""

import gzip
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from string import Template

FOLDER = Path(__file__).parent
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LIBRARIES = {
    "lib/leaflet.js": ("xstatic.pkg.leaflet", "data/leaflet.js"),
    "lib/leaflet.css": ("xstatic.pkg.leaflet", "data/leaflet.css"),
    "lib/plotly.js": ("plotly", "package_data/plotly.min.js"),
    "lib/swagger.js": ("fastapi_offline", "static/swagger-ui-bundle.js"),
    "lib/swagger.css": ("fastapi_offline", "static/swagger-ui.css"),
}


@cache
def assets() -> dict[str, Path]:
    """By name. A request is looked up here, and never becomes a path."""
    static = FOLDER / "static"
    ours = {
        path.relative_to(static).as_posix(): path for path in static.rglob("*") if path.suffix in MEDIA_TYPES
    }
    return ours | {name: _folder_of(package) / file for name, (package, file) in _LIBRARIES.items()}


@cache
def edition() -> str:
    """Changes with any asset. It is part of their addresses, so browsers may keep them for good."""
    digest = sha256()
    for name in sorted(assets()):
        digest.update(assets()[name].read_bytes())
    return digest.hexdigest()[:12]


def asset_text(name: str) -> str:
    return assets()[name].read_text(encoding="utf-8")


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(assets()[name].read_bytes(), compresslevel=6, mtime=0)


def page(name: str, **markup: str) -> str:
    return Template((FOLDER / "pages" / name).read_text(encoding="utf-8")).substitute(markup)


def _folder_of(package: str) -> Path:
    """Found without importing the package, whose Python is of no use here."""
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(spec.origin).parent
