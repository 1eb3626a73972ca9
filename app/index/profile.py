"""Whom a list is for: a stored user, or a history that was posted."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from venuerec.app.index.index import Index, UserDetails
from venuerec.cypher.users import unknown_user
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.values import NO_TIME

_NO_DETAILS = UserDetails()


class Profile(NamedTuple):
    user_id: str | None
    position: int | None  # among the index's users, if they are one
    venues: Positions
    counts: Floats
    last_times: Positions
    details: UserDetails = _NO_DETAILS
    posted: Mapping[str, float] = {}  # counts by venue id, those that the index lacks included

    @property
    def known(self) -> bool:
        return self.position is not None

    def most_visited_first(self, index: Index) -> Positions:
        """Positions in the history."""
        return index.best(self.venues, self.counts, len(self.venues))


def profile_of(index: Index, user: str) -> Profile:
    """An unknown user has been nowhere."""
    position, columns = index.users.positions.get(user), index.visits.columns
    run = slice(0) if position is None else index.visits.of_user(position)
    history = columns.venues[run].astype(np.intp), columns.counts[run], columns.last_times[run]
    return Profile(user, position, *history, index.details.get(user, _NO_DETAILS))


def known_profile(index: Index, user: str) -> Profile:
    profile = profile_of(index, user)
    if not profile.known:
        raise unknown_user(user)
    return profile


def posted_profile(index: Index, counts: Mapping[str, float]) -> Profile:
    """Private venues are left out, or anyone could ask where the owner of a home goes."""
    positions = index.venues.ids.positions
    posted = {
        id_: n for id_, n in counts.items() if id_ not in positions or not index.private[positions[id_]]
    }
    known = {id_: count for id_, count in posted.items() if id_ in positions}
    history = index.venues.ids.locate(known), np.array([*known.values()], float), np.full(len(known), NO_TIME)
    return Profile(None, None, *history, posted=posted)
