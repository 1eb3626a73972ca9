"""Moves: someone checks in at one venue, and soon after at another."""

from typing import NamedTuple

import numpy as np

from venuerec.app.habits.checkins import TimedCheckins
from venuerec.domain.arrays import Positions, spans
from venuerec.domain.local_time import HOUR

LONGEST_MOVE = 4 * HOUR
MOST_STEPS = 3  # a station or two may lie between a move's ends
FEWEST_MOVERS = 3  # a move that fewer people made would tell where one of them went


class CommonMoves(NamedTuple):
    origins: Positions
    destinations: Positions
    people: Positions


def common_moves(checkins: TimedCheckins, starts: Positions, steps: int = MOST_STEPS) -> CommonMoves:
    """The moves from these check-ins that enough people made. Each person counts once."""
    users, venues, times, _ = checkins
    lengths = np.minimum(steps, len(users) - 1 - starts)
    starts, ends = starts.repeat(lengths), spans(starts + 1, lengths)
    waits = times[ends] - times[starts]
    moved = (users[starts] == users[ends]) & (waits > 0) & (waits <= LONGEST_MOVE)
    starts, ends = starts[moved], ends[moved]
    moves, numbers = np.unique(venues[starts].astype(np.int64) << 32 | venues[ends], return_inverse=True)
    people = np.bincount(np.unique(numbers << 32 | users[starts]) >> 32)
    common = people >= FEWEST_MOVERS
    return CommonMoves(moves[common] >> 32, moves[common] & 0xFFFFFFFF, people[common])
