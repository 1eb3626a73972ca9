"""Erased feedback, kept among a tombstone's hashes so that neither a retry nor an old file brings it back."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from more_itertools import map_reduce

from venuerec.domain.aliases import Aliases
from venuerec.domain.counting import PairHistory, Source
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
            _bury(stone, venue, one)
        else:
            bury_recent(stone, moment, [(venue, one)])


def bury_recent(stone: Tombstone, moment: int, erased: Iterable[tuple[str, Feedback]]) -> None:
    """What the time of an erasure does not cover: a retry, which is stamped anew, and another clock."""
    for other, one in erased:
        if one.time > moment - (RECENT if one.id or one.stamped else 0):
            _bury(stone, other, one)


class FeedbackFilter:
    """Lets through what a tombstone does not cover."""

    def __init__(self, stone: Tombstone) -> None:
        self._stone = stone
        marks = (key.split(_UNTIL) for key in stone.checkins if _UNTIL in key)
        self._until = dict(sorted((selection, int(moment)) for selection, moment in marks))

    def survivors(
        self,
        other: str,
        news: Sequence[Feedback],
        source: Source,
        stored: Sequence[Feedback] = (),
        aliases: Sequence[str] = (),
    ) -> tuple[Feedback, ...]:
        if not self._stone.checkins:
            return tuple(one for one in news if not self._stone.before_erasure(one.time))
        left: set[Feedback] = set()
        for key, alike in map_reduce(news, lambda one: _key(other, one)).items():
            held = _as_checkins([one for one in stored if _key(other, one) == key])
            former = [_key(alias, alike[0]) for alias in aliases]
            kept = self._stone.survivors(key, _as_checkins(alike).restated(), source, held, former)
            reports = set(zip(kept.ids, kept.times, strict=True))
            left.update(one for one in alike if (one.id, one.time) in reports)
        pairs = list(self._stone.under_every_id(other, aliases))
        return tuple(
            one for one in news if one in left and not any(self._covers(*pair, one) for pair in pairs)
        )

    def _covers(self, stone: Tombstone, other: str, one: Feedback) -> bool:
        selections = (_selection_hash(stone, *which) for which in product((other, None), (one.kind, None)))
        if any(one.time <= self._until[key] for key in selections if key in self._until):
            return True
        return _id_hash(stone, other, one) in stone.checkins


def _bury(stone: Tombstone, other: str, one: Feedback) -> None:
    """It is known again as a check-in would be, and by its id whatever its value."""
    stone.bury(_key(other, one), _as_checkins([one]), 0)
    if one.id:
        stone.checkins.add(_id_hash(stone, other, one))


def _as_checkins(pieces: Sequence[Feedback]) -> PairHistory:
    stamped = [one.time for one in pieces if one.stamped]
    return PairHistory([one.time for one in pieces], [one.id for one in pieces], stamped)


def _key(other: str, one: Feedback) -> str:
    """Stands for the pair's other end, and equals no id, so that only like is matched with like."""
    return f"{other}\0{one.kind}\0{float(one.value or 0)}"


def _id_hash(stone: Tombstone, other: str, one: Feedback) -> str:
    return fingerprint(stone.subject, other, "feedback", one.kind, "id", one.id)


def _selection_hash(stone: Tombstone, venue: str | None, kind: str | None) -> str:
    return fingerprint(stone.subject, venue, "feedback", kind)
