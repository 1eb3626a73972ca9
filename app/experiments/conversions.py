"""Visits per venue shown, from the app's `shown` feedback. Unlike an experiment, it needs no setting up."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from more_itertools import map_reduce
from pydantic import BaseModel, Field

from venuerec.app.experiments.report import WINDOW
from venuerec.app.settings import Settings
from venuerec.cypher.conversions import DayOfSource, count_conversions, latest_showing
from venuerec.cypher.graph import Graph
from venuerec.domain.values import to_moment, to_time

FILLING = frozenset({"item", "popular"})
MOST_SOURCES = 50  # they are the app's own text, and each is a label in Prometheus
NO_SOURCE, OTHER_SOURCES = "(none)", "(others)"


class Period(BaseModel):
    days: int = Field(28, ge=1, le=366, description="How many days to report on.")
    until: date | None = Field(
        None,
        ge=date(1900, 1, 1),
        le=date(2999, 12, 31),
        description="The last of them, in UTC. By default, the last on which anything was shown.",
    )


class Conversion(BaseModel):
    shown: int = Field(description="Venues shown, each counted once for a user, a source and a day.")
    visited: int = Field(description="Of those, the ones that led to a visit within seven days.")
    rate: float | None = Field(description="Visited over shown.")
    filling_share: float | None = Field(description="The share of `shown` that only filled a short list.")


class SourceConversion(Conversion):
    source: str


class DayConversion(Conversion):
    day: date
    final: bool = Field(description="Whether its seven days are over. Until then, its rate can still rise.")
    sources: list[SourceConversion]


class Conversions(Conversion):
    since: date
    until: date
    sources: list[SourceConversion] = Field(description="The most shown first.")
    days: list[DayConversion] = Field(description="Every day of the period, the earliest first.")


def conversions(graph: Graph, settings: Settings, period: Period) -> Conversions:
    now = datetime.now(UTC)
    until = period.until or (to_moment(latest_showing(graph)) or now).date()
    since = until - timedelta(period.days - 1)
    rows = count_conversions(graph, to_time(datetime.combine(since, time())), period.days, WINDOW)
    filling, names = FILLING - {settings.strategy}, _source_names(rows)

    def totals(some: Collection[DayOfSource]) -> dict[str, Any]:
        shown, visited = sum(row.shown for row in some), sum(row.visited for row in some)
        filled = sum(row.shown for row in some if row.source.rpartition("/")[2] in filling)
        rate, share = (visited / shown, filled / shown) if shown else (None, None)
        return {"shown": shown, "visited": visited, "rate": rate, "filling_share": share}

    def by_source(some: Collection[DayOfSource]) -> list[SourceConversion]:
        groups = map_reduce(some, lambda row: names[row.source])
        found = (SourceConversion(source=name, **totals(own)) for name, own in groups.items())
        return sorted(found, key=lambda one: (-one.shown, one.source))

    by_day, days = map_reduce(rows, lambda row: row.day), []
    for number in range(period.days):
        day, own = since + timedelta(number), by_day.get(number, [])
        final = day + timedelta(microseconds=WINDOW) < now.date()
        days.append(DayConversion(day=day, final=final, sources=by_source(own), **totals(own)))
    return Conversions(since=since, until=until, sources=by_source(rows), days=days, **totals(rows))


def _source_names(rows: Collection[DayOfSource]) -> dict[str, str]:
    shown: Counter[str] = Counter()
    for row in sorted(rows):
        shown[row.source] += row.shown
    named = {source: source or NO_SOURCE for source, _ in shown.most_common(MOST_SOURCES)}
    return dict.fromkeys(shown, OTHER_SOURCES) | named
