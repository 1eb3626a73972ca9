"""The content security policy of the served pages: our own files, and tiles if they are shown or offered."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256

from venuerec.app.api.web.assets import asset_text


def content_security_policy(image_origin: str) -> str:
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-hashes' {_plotly_styles()}; "
        f"img-src 'self' data: {image_origin}; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


@cache
def _plotly_styles() -> str:
    """Plotly inserts one fixed style sheet, and empty styles that it then fills by script. No others pass."""
    styles = ["", *re.findall(r"textContent=`(\.maplibregl-[^`]*)`", asset_text("lib/plotly.js"))]
    return " ".join(f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" for style in styles)
