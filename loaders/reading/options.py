"""What a person can say about their files, where the files themselves leave it open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

LayoutName = Literal["tsmc", "snap", "mahout", "lightgcn"]


@dataclass(frozen=True)
class ReadOptions:
    """None means "tell from the file"."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: str | None = None

    columns: Mapping[str, str] = field(default_factory=dict)  # role: a heading, a position from 1, or "none"
    user: str | None = None  # of check-ins that name nobody
    layout: LayoutName | None = None
    timezone: str = "UTC"  # of times that name no zone
    day_first: bool | None = None

    event_weights: Mapping[str, float] = field(default_factory=dict)
    min_rating: float | None = None
    skip_bad_rows: bool = False
    geoip: Path | None = None


DEFAULTS = ReadOptions()
