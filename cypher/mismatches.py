"""What each derived value ought to be. Counts and norms are worked out afresh, not by the write path."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from venuerec.cypher.scan import Properties, StoredUser
from venuerec.cypher.venue_properties import from_properties, to_properties
from venuerec.domain.categories import Meaning
from venuerec.domain.feedback import FeedbackRules
from venuerec.domain.feedback_history import NO_STRENGTH, absorb, feedback_in
from venuerec.domain.values import NO_TIME

_OF_FEEDBACK = "feedback."  # before the name of such a field


class Mismatch(NamedTuple):
    user_id: str | None  # a pair has both ids
    venue_id: str | None
    field: str
    stored: Any
    expected: Any

    @property
    def kind(self) -> str:
        subject = "venue" if self.user_id is None else "user" if self.venue_id is None else "visit"
        if self.field.startswith(_OF_FEEDBACK):
            return self.field
        return f"{subject}.{self.field}"


def user_mismatches(user: StoredUser, rules: FeedbackRules) -> Iterator[Mismatch]:
    counts, strengths = {}, {}
    with_feedback = {venue for venue, _, _ in user.feedback}
    for venue, travel, stored in user.visits:
        expected = _pair_values(stored)
        expected.update(NO_STRENGTH if venue in with_feedback else {"strength": None})
        yield from _differences(user.id, venue, stored, expected)
        if len(times := stored.get("times", ())) > 1 and (distinct := _distinct(stored)) != len(times):
            yield Mismatch(user.id, venue, "checkins", len(times), distinct)
        counts[venue] = expected["count"]
        if not travel:
            strengths[venue] = expected["count"]
    for venue, travel, stored in user.feedback:
        opinion = rules.opinion(counts.get(venue, 0), feedback_in(stored))
        expected = opinion._asdict() | {"weight": _weight(opinion.strength)}
        for mismatch in _differences(user.id, venue, {"been": False, "disliked": False} | stored, expected):
            yield mismatch._replace(field=_OF_FEEDBACK + mismatch.field)
        if not travel:
            strengths[venue] = opinion.strength
    for venue, _, stored in [*user.feedback, *user.shown]:
        history = feedback_in(stored)
        if len(history) != (distinct := len(absorb([], history).history)):
            yield Mismatch(user.id, venue, _OF_FEEDBACK + "pieces", len(history), distinct)
    for prefix, pairs in (("", user.visits), (_OF_FEEDBACK, user.feedback), (_OF_FEEDBACK, user.shown)):
        for venue, copies in Counter(pair[0] for pair in pairs).items():
            if copies > 1:
                yield Mismatch(user.id, venue, prefix + "relationships", copies, 1)
    norms = {
        "norm_log": math.hypot(*map(_weight, strengths.values())),
        "norm_raw": math.hypot(*strengths.values()),
        "norm_binary": math.sqrt(sum(strength > 0 for strength in strengths.values())),
    }
    yield from _differences(user.id, None, user.properties, norms | {"title": user.id})


def venue_mismatches(stored: Properties, meaning: Callable[..., Meaning]) -> Iterator[Mismatch]:
    facts = from_properties(stored)
    expected = to_properties(facts, meaning(facts.categories, facts.category_ids))
    return _differences(None, facts.id, stored, expected | {"loading": None})


def _pair_values(stored: Properties) -> Properties:
    times = stored.get("times", ())
    if times or "added" in stored:
        count = stored.get("total", 0) + stored.get("added", 0) + len(times) - stored.get("covered", 0)
    else:
        count = stored.get("count", 0)  # a stated total with nothing beside it is itself the fact
    last = max([*times, stored.get("total_time", NO_TIME)])
    return {"count": count, "weight": _weight(count), "last": None if last == NO_TIME else last}


def _weight(count: float) -> float:
    return count if count < 1 else math.log(count) + 1


def _distinct(stored: Properties) -> int:
    """Check-ins are the same if their ids match or, when either has none, their instants do."""
    ids = stored.get("ids", ())
    named_instants = {time for time, id_ in zip(stored["times"], ids, strict=False) if id_}
    return len(set(filter(None, ids))) + len(set(stored["times"]) - named_instants)


def _differences(
    user: str | None, venue: str | None, stored: Properties, expected: Properties
) -> Iterator[Mismatch]:
    for field, value in expected.items():
        found = stored.get(field)
        if found != value and not _same_but_for_rounding(found, value):
            yield Mismatch(user, venue, field, found, value)


def _same_but_for_rounding(found: object, value: object) -> bool:
    if not (isinstance(found, int | float) and isinstance(value, int | float)):
        return False
    return float in (type(found), type(value)) and math.isclose(found, value, rel_tol=1e-9, abs_tol=1e-9)
