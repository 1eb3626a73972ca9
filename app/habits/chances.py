"""A first estimate of where a user checks in next. It serves until a model is trained, which corrects it."""

from typing import NamedTuple

import numpy as np

from venuerec.app.habits.routine import Routine, Weights
from venuerec.domain.arrays import Floats, Positions
from venuerec.domain.geography import closeness

WALK_KM = 0.4
ANYWHERE = 0.003  # how close a venue counts as, however far it is
UNVISITED = 0.2  # the visitors that a venue with none counts as having
UNTIMED_WORTH = 20  # check-ins, at the most
MOST_NOVELTY = 0.5


class VenueFigures(NamedTuple):
    """All venues, as they stand at the occasion."""

    points: Floats
    visitors: Positions
    last_times: Positions  # of anyone's check-in; 0 if there is none


def first_chances(routine: Routine, venues: VenueFigures) -> Floats:
    """For every venue, and above 0. The user's own go by habit, and others by their visitors and distance."""
    habits = _habits(Weights._make(routine.shares))
    still_there = 1 / (1 + routine.gap / 3)
    anchors = [(routine.previous, 0.3 + 3 * still_there)]
    return _chances(routine.venues, habits, routine.novelty, anchors, venues)


def with_untimed(chances: Floats | None, timed: int, untimed: Floats, venues: VenueFigures) -> Floats:
    """Mixes in each venue's visits that have no time. They matter less as the `timed` ones grow in number."""
    own = untimed.nonzero()[0]
    if chances is not None and not len(own):
        return chances
    total = untimed.sum()
    by_count = _chances(own, untimed[own], min((len(own) + 0.5) / (total + 1), MOST_NOVELTY), [], venues)
    if chances is None:
        return by_count
    share = min(total, UNTIMED_WORTH) / (min(total, UNTIMED_WORTH) + timed)
    return share * by_count + (1 - share) * chances


def _chances(
    own: Positions, habits: Floats, novelty: float, anchors: list[tuple[int, float]], venues: VenueFigures
) -> Floats:
    """`novelty` is shared among other venues, around the weighted anchors and the two strongest habits."""
    anchors = [*anchors, *zip(own[(-habits).argsort(kind="stable")[:2]].tolist(), (0.3, 0.2), strict=False)]
    close = closeness(venues.points[[venue for venue, _ in anchors]], venues.points, WALK_KM)
    chances: Floats = np.array([weight for _, weight in anchors]) @ close + ANYWHERE
    chances *= np.maximum(venues.visitors, UNVISITED)
    chances[own] = 0
    chances *= novelty / (chances.sum() or 1)
    chances[own] = habits * ((1 - novelty) / (habits.sum() or 1))
    return chances


def _habits(shares: Weights) -> Floats:
    lately = shares.last_months + shares.last_few
    at_this_hour = 2 * shares.hour + shares.hour_and_kind_of_day
    return lately + at_this_hour + shares.previous_and_gap + 4 * shares.everything
