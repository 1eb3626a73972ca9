"""The one path by which feedback is written, from a file, a request or a backup, and the way to read it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from venuerec.cypher.aliases import aliases_among
from venuerec.cypher.graph import Graph, Transaction
from venuerec.cypher.locks import stripe_of
from venuerec.cypher.pairs import Changes, OpenedPairs, VenueHandles, aliases_met, open_pairs
from venuerec.cypher.users import unknown_user
from venuerec.cypher.visits import Outcome
from venuerec.domain.counting import Source
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import SHOWN, Feedback, FeedbackRules
from venuerec.domain.feedback_history import absorb, feedback_in, feedback_properties, with_opinion
from venuerec.domain.feedback_tombstones import FeedbackFilter, Selection
from venuerec.domain.matching import MILLISECOND
from venuerec.domain.values import NO_TIME, now

FeedbackUpdates = Mapping[str, Mapping[str, tuple[Feedback, ...]]]  # by user, then by venue

_without_time = attrgetter("kind", "value", "id", "source", "stamped")


class PairFeedback(NamedTuple):
    user: str
    venue: str
    feedback: Feedback


def post_feedback(graph: Graph, posted: Sequence[PairFeedback]) -> Outcome:
    """All or nothing. One without a time happened now, and after those before it in the list."""
    updates: dict[str, dict[str, tuple[Feedback, ...]]] = defaultdict(dict)
    stamps = (time for time in count(now()) if time % MILLISECOND)  # a round one would match its neighbours
    for user, venue, one in posted:
        if one.time == NO_TIME:
            one = one._replace(time=next(stamps), stamped=True)
        updates[user][venue] = (*updates[user].get(venue, ()), one)
    outcome = graph.write(lambda transaction: record_feedback(transaction, updates, Source.REQUEST))
    return replace(
        outcome, repeated=outcome.repeated + outcome.outdated, erased=outcome.erased + outcome.deleted
    )


def record_feedback(
    transaction: Transaction,
    updates: FeedbackUpdates,
    source: Source,
    handles: VenueHandles | None = None,
) -> Outcome:
    """Stores each once, creating users and venues as needed.

    A load passes the `handles` of venues that it has created, as it does to `visits.record`, and has
    checked the kinds and values itself.
    """
    in_bulk, venues = handles is not None, _venues(updates)
    said, shown = _split(updates)
    stored = open_pairs(transaction, said, () if in_bulk else venues, shown=shown)
    locked = dict.fromkeys(updates, ())
    if handles is None:
        handles = stored.venues
        _check(updates, stored.rules)
    elif handles.catalogue != stored.venues.catalogue or not venues <= handles.by_id.keys():
        handles = open_pairs(transaction, locked, venues, loading=True).venues
    outcome, changes = Outcome(), Changes(awaited=not in_bulk)
    if stored.tombstones or handles.tombstones:
        if aliases := aliases_met(stored, handles, venues):
            renamed = aliases.renamed(updates, lambda one, other: one + other)
            return record_feedback(transaction, renamed, source, handles if in_bulk else None)
        updates = _survivors(updates, source, stored, handles, outcome)
        said, shown = _split(updates)
        if not (venues := _venues(updates)) <= handles.by_id.keys():
            handles = open_pairs(transaction, locked, venues, kept=True, loading=in_bulk).venues

    def absorbed(before: Sequence[Feedback], news: Sequence[Feedback]) -> list[Feedback]:
        history, new, outdated = absorb(before, news, source)
        outcome.new += new
        outcome.outdated += outdated
        outcome.repeated += len(news) - new - outdated
        return history

    @cache  # most pairs in a file differ only in their times
    def first_feedback(*pieces: tuple[Any, ...]) -> tuple[int, float]:
        history = [Feedback(kind, NO_TIME, *rest) for kind, *rest in pieces]
        changes.properties.append(with_opinion(history, 0, stored.rules))
        return len(changes.properties) - 1, changes.properties[-1]["strength"]

    for user, by_venue in said.items():
        steps = []  # the strengths before and after, of the pairs that bear on the user's norms
        for venue, news in by_venue.items():
            if (user, venue) in stored.feedback or (user, venue) in stored.visits:
                history = absorbed(stored.feedback_of(user, venue), news)
                before, after = changes.renew(
                    stored, (user, venue), stored.visit_of(user, venue), history, handles
                )
            else:
                before, history = 0, absorbed((), news)
                row, after = first_feedback(*map(_without_time, history))
                times = None if history[-1].time == NO_TIME else [one.time for one in history]
                changes.add_feedback(user, handles.by_id[venue], row, times)
            if after != before and venue not in handles.travel:
                steps.append((before, after))
        changes.adjust_user(user, steps)
    changes.save(transaction)
    showings = {}
    for user, by_venue in shown.items():
        for venue, news in by_venue.items():
            _, properties = stored.shown.get((user, venue), ("", {}))
            if (wanted := feedback_properties(absorbed(feedback_in(properties), news))) != properties:
                showings[user, venue] = wanted
    if showings:
        save_shown(transaction, showings, stored, handles, awaited=not in_bulk)
    return outcome


def save_shown(
    transaction: Transaction,
    showings: dict[tuple[str, str], dict[str, Any]],
    stored: OpenedPairs,
    handles: VenueHandles,
    *,
    awaited: bool,
) -> None:
    changed, new = [], defaultdict(list)
    for (user, venue), properties in showings.items():
        if found := stored.shown.get((user, venue)):
            changed.append({"handle": found[0], "properties": properties})
        else:
            new[user].append([handles.by_id[venue], properties])
    users = [{"id": user, "stripe": stripe_of(user), "new": rows} for user, rows in new.items()]
    transaction.run("feedback/save_shown", batch={"changed": changed, "users": users, "awaited": awaited})


def _venues(updates: FeedbackUpdates) -> set[str]:
    return set().union(*updates.values())


def _split(updates: FeedbackUpdates) -> tuple[FeedbackUpdates, FeedbackUpdates]:
    """What goes on `FEEDBACK`, with every user in it, and what goes on `SHOWN`."""
    said, shown = dict(updates), {}
    for user, by_venue in updates.items():
        if any(one.kind == SHOWN for news in by_venue.values() for one in news):
            said[user], shown[user] = _only(by_venue, shown=False), _only(by_venue, shown=True)
    return said, shown


def _only(by_venue: Mapping[str, Iterable[Feedback]], *, shown: bool) -> dict[str, tuple[Feedback, ...]]:
    return {
        venue: chosen
        for venue, news in by_venue.items()
        if (chosen := tuple(one for one in news if (one.kind == SHOWN) == shown))
    }


def _check(updates: FeedbackUpdates, rules: FeedbackRules) -> None:
    for user, by_venue in updates.items():
        for venue, news in by_venue.items():
            try:
                for one in news:
                    rules.check(one.kind, one.value)
            except InputError as error:
                cause = f"User {user!r}, venue {venue!r}: {error.cause} Nothing was recorded."
                raise InputError(cause, error.remedy) from None


def _survivors(
    updates: FeedbackUpdates, source: Source, stored: OpenedPairs, handles: VenueHandles, outcome: Outcome
) -> FeedbackUpdates:
    """Without what was erased or deleted, which is counted in `outcome`."""
    of_users = {user: FeedbackFilter(stone) for user, stone in stored.tombstones.items()}
    of_venues = {venue: FeedbackFilter(stone) for venue, stone in handles.tombstones.items()}
    kept: dict[str, dict[str, tuple[Feedback, ...]]] = defaultdict(dict)
    for user, by_venue in updates.items():
        for venue, news in by_venue.items():
            stones = stored.tombstones.get(user), handles.tombstones.get(venue)
            users, venues = (stone.aliases if stone else () for stone in stones)
            unerased = left = news
            if any(stones):
                shown = feedback_in(stored.shown.get((user, venue), ("", {}))[1])
                held = stored.feedback_of(user, venue) + shown
                if user in of_users:
                    unerased = left = of_users[user].survivors(venue, news, source, held, venues)
                if venue in of_venues:
                    left = of_venues[venue].survivors(user, left, source, held, users)
            if stones[1] and venue not in handles.by_id:
                # Apps go on showing a venue that is gone. No feedback at all undoes a deletion.
                deleted = stones[1].erased_at is not None
                left = () if deleted else tuple(one for one in left if one.kind != SHOWN)
            outcome.erased += len(news) - len(unerased)
            outcome.deleted += len(unerased) - len(left)
            if left:
                kept[user][venue] = left
    return kept


def list_feedback(graph: Graph, user: str, selection: Selection) -> list[PairFeedback]:
    """The latest first, without that on hidden venues."""
    aliases = aliases_among(graph.read, [user, selection.venue])
    user, selection = aliases.user(user), selection.without(aliases)
    found = graph.read("feedback/of_user", ask=selection._asdict() | {"user": user})
    if not found:
        raise unknown_user(user)
    listed = [
        PairFeedback(user, venue, one)
        for venue, stored, hidden in sorted(found[0]["pairs"], key=lambda pair: pair[0])
        if not hidden
        for one in reversed(feedback_in(stored))
        if selection.holds(one)
    ]
    return sorted(listed, key=lambda one: -one.feedback.time)
