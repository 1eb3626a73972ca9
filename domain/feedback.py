"""What users say of venues besides checking in, and the one rule that turns it into a pair's strength."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from venuerec.domain.errors import InputError
from venuerec.domain.values import MAX_ID_LENGTH, NO_TIME

RATING, LIKE, DISLIKE, SAVE, VIEW, SHOWN = BUILT_IN = ("rating", "like", "dislike", "save", "view", "shown")
VERDICTS = (RATING, LIKE, DISLIKE)  # of these the latest holds; other kinds add up
KEPT = 20  # a pair's latest so many of each kind are stored, so that a write's cost is bounded
LARGEST = 10**6  # weight or rating
NEUTRAL = 0.2  # a liking nearer to 0 than this is neither a like nor a dislike


class Feedback(NamedTuple):
    """One thing that a user said or did about a venue."""

    kind: str
    time: int = NO_TIME
    value: float | None = None  # only a rating has one
    id: str = ""
    source: str = ""
    stamped: bool = False  # posted with no time, so that we made one up


class Scale(NamedTuple):
    low: float = 1
    high: float = 5
    dislike_below: float | None = None  # by default, the lower two fifths of the scale are dislikes

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def liking(self, value: float) -> float:
        """From -1 for the worst rating to 1 for the best."""
        liking = max(-1.0, min(1.0, 2 * (value - self.low) / (self.high - self.low) - 1))
        if self.dislike_below is None:
            return liking
        return -1.0 if value < self.dislike_below else max(liking, 0.0)


class Kind(NamedTuple):
    """A kind of feedback that adds up, such as a booking."""

    weight: float  # in check-ins
    been: bool = False  # whether it shows that the user has been there


class Strengths(NamedTuple):
    """What the built-in kinds are worth, in check-ins. Stored pairs derive from these defaults."""

    tried: float = 0.5  # the least for a rating or a like, so what a middling rating alone is worth
    liked: float = 1.0  # added for a like or the best rating, and in proportion for a lesser one
    save: float = 0.8  # however often
    view: float = 0.1
    most_views: int = 5


class Opinion(NamedTuple):
    strength: float  # stands where the count would: the pair's weight is `weigh(strength)`
    been: bool
    disliked: bool


@dataclass(frozen=True)
class FeedbackRules:
    """A data set's rating scale and further kinds. The graph holds them, so that replicas agree."""

    scale: Scale = field(default_factory=Scale)
    kinds: dict[str, Kind] = field(default_factory=dict)
    strengths: Strengths = field(default_factory=Strengths)  # not stored

    def __post_init__(self) -> None:
        low, high, dislike_below = self.scale
        if not -LARGEST <= low < high <= LARGEST:
            raise InputError(f"{self.scale} is not a scale.", "Give the worst rating, then the best.")
        if dislike_below is not None and not low <= dislike_below <= high:
            raise InputError(f"{dislike_below:g} is off the scale.", f"Give a rating from {self.scale}.")
        for name, kind in self.kinds.items():
            if name in BUILT_IN:
                raise InputError(f"The kind {name!r} is built in.", "Give a further kind another name.")
            if not 0 < len(name) <= MAX_ID_LENGTH or not name.isprintable():
                raise InputError(f"{name!r} cannot name a kind.", "Give a word, such as booking.")
            if not 0 <= kind.weight <= LARGEST:
                raise InputError(f"{name!r} cannot weigh {kind.weight:g}.", f"Give 0 to {LARGEST:,}.")

    def without(self, kind: str) -> Self:
        if kind not in self.kinds:
            raise InputError(f"{kind!r} is not a further kind.", "`venuerec feedback list` names them.")
        return replace(self, kinds={name: kept for name, kept in self.kinds.items() if name != kind})

    def opinion(self, count: float, feedback: Iterable[Feedback]) -> Opinion:
        """Of a pair with so many check-ins and this feedback, oldest first. With none, strength is count."""
        verdicts, views, saved, further, been = [], 0, False, 0.0, count > 0
        for one in feedback:
            if one.kind in VERDICTS:
                verdicts.append(one)
            elif one.kind == VIEW:
                views += 1
            elif one.kind == SAVE:
                saved = True
            elif kind := self.kinds.get(one.kind):
                further += kind.weight
                been = been or kind.been
        worth = self.strengths
        strength = count + further + saved * worth.save + min(views, worth.most_views) * worth.view
        if not verdicts:
            return Opinion(strength, been, disliked=False)
        liking = self.liking(verdicts)
        if liking < -NEUTRAL:
            return Opinion(0.0, been=True, disliked=True)
        return Opinion(max(strength, worth.tried) + max(liking, 0) * worth.liked, been=True, disliked=False)

    def liking(self, feedback: Iterable[Feedback]) -> float:
        """From -1 to 1, by the later of the last rating and the last like or dislike. 0 if there is none.

        A middling rating does not undo a like or a dislike.
        """
        thumb = liking = 0.0
        for one in feedback:
            if one.kind in (LIKE, DISLIKE):
                thumb = liking = 1.0 if one.kind == LIKE else -1.0
            elif one.value is not None:
                rated = self.scale.liking(one.value)
                liking = rated if abs(rated) > NEUTRAL else thumb or rated
        return liking

    def check_kind(self, kind: str) -> None:
        if kind not in BUILT_IN and kind not in self.kinds:
            raise InputError(
                f"There is no kind of feedback named {kind!r}.",
                f"The kinds are {', '.join([*BUILT_IN, *self.kinds])}. `venuerec feedback add` adds one.",
            )

    def check(self, kind: str, value: float | None) -> None:
        """Raises InputError unless such feedback can be stored."""
        self.check_kind(kind)
        if kind != RATING:
            if value is not None:
                raise InputError(f"Only a rating has a value, and this is a {kind!r}.", "Leave it out.")
        elif value is None:
            raise InputError("A rating needs a value.", f"The scale is {self.scale}.")
        elif not self.scale.low <= value <= self.scale.high:
            raise InputError(
                f"The rating {value:g} is off the scale, which is {self.scale}.",
                "`venuerec feedback scale` changes the scale.",
            )

    def to_json(self) -> str:
        return json.dumps({"scale": self.scale, "kinds": self.kinds}, sort_keys=True)

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        if not text:
            return cls()
        stored = json.loads(text)
        return cls(Scale(*stored["scale"]), {name: Kind(*kind) for name, kind in stored["kinds"].items()})
