"""Erased feedback, kept among a tombstone's hashes so that neither a retry nor an old file brings it back."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from venuerec.domain.aliases import Aliases
from venuerec.domain.feedback import Feedback
from venuerec.domain.tombstones import RECENT, Tombstone, fingerprint

_UNTIL = " until "  # between a selection's hash and the time of its erasure


class Selection(NamedTuple):
    """Some of a user's feedback. None stands for any."""

    venue: str | None = None
    kind: str | None = None
    id: str | None = None

    def without(self, aliases: Aliases) -> "Selection":
        return self._replace(venue=self.venue and aliases.venue(self.venue))

    def holds(self, one: Feedback) -> bool:
        return self.kind in (None, one.kind) and self.id in (None, one.id)


def bury_selection(
    stone: Tombstone, selection: Selection, moment: int, erased: Iterable[tuple[str, Feedback]]
) -> None:
    """Without an id it covers all until now, since a file may hold more than the pair had kept."""
    if not selection.id:
        stone.checkins.add(f"{_selection_hash(stone, selection.venue, selection.kind)}{_UNTIL}{moment}")
    for venue, one in erased:
        if one.id and (selection.id or selection.venue):  # few enough to know each again, however late
            stone.checkins.update(_hashes(stone, venue, one))
        else:
            bury_recent(stone, moment, [(venue, one)])


def bury_recent(stone: Tombstone, moment: int, erased: Iterable[tuple[str, Feedback]]) -> None:
    """What the time of an erasure does not cover: a retry, which is stamped anew, and a fast clock."""
    for other, one in erased:
        if one.time > moment - (RECENT if one.id else 0):
            stone.checkins.update(_hashes(stone, other, one))


class FeedbackFilter:
    """Lets through what a tombstone does not cover."""

    def __init__(self, stone: Tombstone) -> None:
        self._stone = stone
        marks = (key.split(_UNTIL) for key in stone.checkins if _UNTIL in key)
        self._until = dict(sorted((selection, int(moment)) for selection, moment in marks))

    def survivors(
        self, other: str, news: Sequence[Feedback], aliases: Sequence[str] = ()
    ) -> tuple[Feedback, ...]:
        pairs = list(self._stone.under_every_id(other, aliases))
        return tuple(one for one in news if not any(self._covers(*pair, one) for pair in pairs))

    def _covers(self, stone: Tombstone, other: str, one: Feedback) -> bool:
        if stone.before_erasure(one.time):
            return True
        if not stone.checkins:
            return False
        selections = (_selection_hash(stone, *which) for which in product((other, None), (one.kind, None)))
        if any(one.time <= self._until[key] for key in selections if key in self._until):
            return True
        # One with an id is known by its time only if the erased one had none.
        known_by = [("id", one.id), ("unnamed", one.time)] + ([] if one.id else [("named", one.time)])
        return any(_hash(stone, other, one, *key) in stone.checkins for key in known_by)


def _hashes(stone: Tombstone, other: str, one: Feedback) -> list[str]:
    keys = [("id", one.id), ("named", one.time)] if one.id else [("unnamed", one.time)]
    return [_hash(stone, other, one, *key) for key in keys]


def _hash(stone: Tombstone, other: str, one: Feedback, *key: object) -> str:
    return fingerprint(stone.subject, other, "feedback", one.kind, *key)


def _selection_hash(stone: Tombstone, venue: str | None, kind: str | None) -> str:
    return fingerprint(stone.subject, venue, "feedback", kind)
