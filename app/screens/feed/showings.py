"""Venues that a user was shown several times, and passed over."""

from venuerec.app.strategies.base import ListRequest
from venuerec.cypher.showings import read_showings
from venuerec.domain.local_time import HOUR
from venuerec.domain.values import DAY, now

SEVERAL = 3
SINKING = 0.2  # the factor for the third showing, and again for each one more
REMEMBERED = 30 * DAY  # before the user's latest showing
SITTING = HOUR


def sunk_venues(request: ListRequest) -> dict[int, float]:
    """By venue, what its score is multiplied by."""
    profile, positions = request.profile, request.index.venues.ids.positions
    if profile.user_id is None or not profile.known:
        return {}
    sunk, sitting_began = {}, now() - SITTING
    for id_, times in read_showings(request.connected(), profile.user_id, SEVERAL, REMEMBERED):
        if (venue := positions.get(id_)) is None:
            continue
        # Reporting the first page as shown must not move its venues to the second.
        recent = sum(time > sitting_began for time in times)
        if (count := len(times) - recent * (recent < SEVERAL)) >= SEVERAL:
            sunk[venue] = SINKING ** (count - SEVERAL + 1)
    return sunk
