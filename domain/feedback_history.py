"""What a pair stores of its feedback, and how news changes that. Arrival order decides only ties in time."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from venuerec.domain.counting import Source, log_weight, plain_number
from venuerec.domain.feedback import KEPT, RATING, VERDICTS, Feedback, FeedbackRules
from venuerec.domain.feedback_matching import matched
from venuerec.domain.values import NO_TIME

# On a `VISITED` whose pair has `FEEDBACK`, which speaks for both.
NO_STRENGTH = {"strength": 0, "weight": 0.0}


class Absorbed(NamedTuple):
    history: list[Feedback]  # oldest first, and the undated before all
    new: int
    outdated: int  # older than the latest `KEPT` of their kind


def absorb(stored: Sequence[Feedback], news: Sequence[Feedback], source: Source = Source.BACKUP) -> Absorbed:
    """What was stored apart, as in a backup, stays apart."""
    if not stored and len(news) == 1:
        return Absorbed(list(news), 1, 0)
    if source is not Source.BACKUP:
        stored, news = matched(stored, news, posted=source is Source.REQUEST)
    merged, fresh = _by_identity(stored), set()
    for identity, one in _by_identity(news).items():
        old = merged.get(identity)
        if old is None or (one.kind, one.value) != (old.kind, old.value):
            merged.pop(identity, None)
            merged[identity] = one
            fresh.add(identity)
        elif one.time > old.time and not one.stamped:
            merged[identity] = old._replace(time=one.time, stamped=False)
    named = {_fact(one) for one in merged.values() if one.id}
    unnamed = {_fact(one) for one in stored if not one.id}
    history, new, outdated = [], 0, 0
    later: Counter[str] = Counter()
    for identity, one in sorted(merged.items(), key=lambda item: _order(item[1]))[::-1]:
        if not one.id and _fact(one) in named and _is_one_of_a_kind(one):
            continue  # the same, but for its id
        later[one.kind] += 1
        if later[one.kind] > KEPT:
            outdated += identity in fresh
        else:
            history.append(one)
            new += identity in fresh and not (one.id and _fact(one) in unnamed and _is_one_of_a_kind(one))
    return Absorbed(history[::-1], new, outdated)


def joined(old: Sequence[Feedback], new: Sequence[Feedback]) -> list[Feedback]:
    """For a merge: the same piece counts once, and `new` wins a tie in time."""
    swapped = not any(one.stamped for one in old)  # a stamp is matched by a row that comes after it
    first, second = (new, old) if swapped else (old, new)
    first, rows = matched(first, [one for one in second if not one.stamped], posted=False)
    second = [*rows, *(one for one in second if one.stamped)]
    return absorb([], [*second, *first] if swapped else [*first, *second]).history


def _by_identity(feedback: Iterable[Feedback]) -> dict[tuple[object, ...], Feedback]:
    """An id names one thing said, so an edited review is another. With no id, a kind and a time do."""
    found: dict[tuple[object, ...], Feedback] = {}
    undated: Counter[str] = Counter()
    for one in sorted(feedback, key=_order):
        if one.id:
            found[one.id, one.kind, one.value] = one
        elif one.kind in VERDICTS:  # a like and a dislike take each other's place
            found[one.kind == RATING, one.time] = one
        elif one.time != NO_TIME:
            found[one.kind, one.time] = one
        else:  # three undated views are three, however often they are loaded
            undated[one.kind] += 1
            found[None, one.kind, undated[one.kind]] = one
    return found


def _order(one: Feedback) -> tuple[int, bool]:
    return one.time, one.kind != RATING


def _fact(one: Feedback) -> tuple[str, int, float | None]:
    return one.kind, one.time, one.value


def _is_one_of_a_kind(one: Feedback) -> bool:
    return one.time != NO_TIME or one.kind in VERDICTS


def feedback_in(stored: Mapping[str, Any]) -> list[Feedback]:
    defaults = {"times": NO_TIME, "values": 0, "ids": "", "sources": "", "stamped": False}
    columns = (stored.get(name) or repeat(default) for name, default in defaults.items())
    return [
        Feedback(kind, time, value if kind == RATING else None, id_, source, stamped)
        for kind, time, value, id_, source, stamped in zip(stored.get("kinds", ()), *columns, strict=False)
    ]


def feedback_properties(history: Sequence[Feedback]) -> dict[str, Any]:
    """The facts. A list that holds only defaults is left out, as each costs time to write."""
    if not history:
        return {}
    kinds, times, values, ids, sources, stamped = map(list, zip(*history, strict=True))
    stored: dict[str, Any] = {"kinds": kinds}
    if times[-1] != NO_TIME:
        stored["times"] = times
    if RATING in kinds:
        stored["values"] = [float(value or 0) for value in values]
    if any(ids):
        stored["ids"] = ids
    if any(sources):
        stored["sources"] = sources
    if any(stamped):
        stored["stamped"] = stamped
    return stored


def with_opinion(history: Sequence[Feedback], count: float, rules: FeedbackRules) -> dict[str, Any]:
    """All that `FEEDBACK` holds, for a pair with so many check-ins. Nothing if there is no feedback."""
    if not history:
        return {}
    strength, been, disliked = rules.opinion(count, history)
    stored = feedback_properties(history)
    stored["strength"], stored["weight"] = plain_number(strength), float(log_weight(strength))
    if been:
        stored["been"] = True
    if disliked:
        stored["disliked"] = True
    return stored
