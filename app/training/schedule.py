"""Which models automatic training should train, and why."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from venuerec.app.training.folder import Release
from venuerec.cypher.snapshot import GraphState

Reason = Literal["erasure", "missing", "unreadable", "changed"]

GROWTH = 0.05  # of visits or of venues
LONGEST_AGE = timedelta(days=1)


class Published(NamedTuple):
    """A model's newest release."""

    release: Release
    readable: bool  # neither damaged nor in an earlier version's format


def due_models(
    wanted: Iterable[str], published: Mapping[str, Published], state: GraphState, now: datetime
) -> dict[str, Reason]:
    """Among those wanted, and any others that someone has trained."""
    reasons = {name: _reason(published.get(name), state, now) for name in (*wanted, *published)}
    return {name: reason for name, reason in reasons.items() if reason and state.size.visits}


def _reason(published: Published | None, state: GraphState, now: datetime) -> Reason | None:
    if not published:
        return "missing"
    release, size = published.release, state.size
    if release.erasures != state.erasures:
        return "erasure"
    if not published.readable:
        return "unreadable"
    if release.head == state.head:
        return None
    then = release.size or size
    grown = _differs(size.visits, then.visits) or _differs(size.venues, then.venues)
    return "changed" if grown or now - release.trained_at >= LONGEST_AGE else None


def _differs(count: int, before: int) -> bool:
    return abs(count - before) > GROWTH * before
