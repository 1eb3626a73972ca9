"""Whom a list is for: a stored user, or a history that was posted."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from venuerec.app.index.index import Index, UserDetails
from venuerec.cypher.users import unknown_user
from venuerec.domain.arrays import Floats, Mask, Positions
from venuerec.domain.feedback import Opinion
from venuerec.domain.values import NO_TIME

PostedHistory = Mapping[str, float | Opinion]  # by venue id; a number is a count of check-ins

_NO_DETAILS = UserDetails()


class Profile(NamedTuple):
    user_id: str | None
    position: int | None  # among the index's users, if they are one
    # The history: every venue with a check-in or feedback of theirs. These six run side by side.
    venues: Positions
    counts: Floats
    last_times: Positions
    strengths: Floats
    been: Mask
    disliked: Mask
    details: UserDetails = _NO_DETAILS
    posted: Mapping[
        str, float
    ] = {}  # strengths by venue id, unless they are just those that Neo4j has stored

    @property
    def known(self) -> bool:
        return self.position is not None

    @property
    def visited(self) -> Positions:
        """Rated, liked and disliked venues too, but none that was only saved or viewed."""
        return self.venues[self.been]

    def most_visited_first(self, index: Index) -> Positions:
        """Positions in the history. Among those with no check-in, visited ones come first."""
        return index.best(self.venues, self.counts + self.been, len(self.venues))


def profile_of(index: Index, user: str) -> Profile:
    """An unknown user has been nowhere."""
    user = index.aliases.user(user)
    position, columns = index.users.positions.get(user), index.visits.columns
    run = slice(0) if position is None else index.visits.of_user(position)
    history = columns.venues[run].astype(np.intp), columns.counts[run], columns.last_times[run]
    opinions = columns.strengths[run], columns.been[run], columns.disliked[run]
    profile = Profile(user, position, *history, *opinions, index.details.get(user, _NO_DETAILS))
    if profile.been.all() or not (foreign := index.private[profile.venues] & ~profile.been).any():
        return profile
    # Having viewed a home must not bring anyone the places where its owner goes.
    strengths = np.where(foreign, 0, profile.strengths)
    by_id = dict(zip(index.venues.ids.at(profile.venues), strengths.tolist(), strict=True))
    return profile._replace(strengths=strengths, posted=by_id)


def known_profile(index: Index, user: str) -> Profile:
    profile = profile_of(index, user)
    if not profile.known:
        raise unknown_user(user)
    return profile


def posted_profile(index: Index, history: PostedHistory) -> Profile:
    """Private venues are left out, or anyone could ask where the owner of a home goes."""
    positions = index.venues.ids.positions
    posted: dict[str, Opinion] = {}
    for stated, said in history.items():
        id_ = index.aliases.venue(stated)
        if id_ not in positions or not index.private[positions[id_]]:
            opinion = said if isinstance(said, Opinion) else Opinion(said, been=True, disliked=False)
            posted[id_] = _both(posted[id_], opinion) if id_ in posted else opinion
    known = {id_: opinion for id_, opinion in posted.items() if id_ in positions}
    strengths, been, disliked = np.array([*known.values()], float).reshape(-1, 3).T
    pairs = index.venues.ids.locate(known), strengths * been, np.full(len(known), NO_TIME)
    by_id = {id_: opinion.strength for id_, opinion in posted.items()}
    return Profile(None, None, *pairs, strengths, been > 0, disliked > 0, posted=by_id)


def _both(one: Opinion, other: Opinion) -> Opinion:
    """Of a venue and its duplicate."""
    disliked = one.disliked or other.disliked
    return Opinion(0 if disliked else one.strength + other.strength, one.been or other.been, disliked)
