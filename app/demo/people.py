"""The city's people, and where their tastes and routines take them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from venuerec.app.demo.definitions import KINDS, NEIGHBOURHOODS, TASTES, WORDS
from venuerec.app.demo.places import FESTIVAL, HOME, OFFICE

Codes = NDArray[np.int64]

HAUNTS = 18  # a typical person's picks; some fall on the same venue
LIKED, EVERYDAY, OTHER = 1.0, 0.12, 0.02  # how a kind of place draws someone, by their taste
NEARBY, FAR = 1.0, 0.015  # how a venue draws someone who is out in its neighbourhood, or in another
AT_A_FESTIVAL = 0.15  # of people


class Haunts(NamedTuple):
    """One entry for each place that someone picks."""

    user: Codes
    venue: Codes  # its row
    visits: Codes


def user_ids(users: int) -> pd.Index:
    """ada-1, amir-1, and so on to zoe-1; then ada-2."""
    names = WORDS["person"]
    return pd.Index([f"{names[n % len(names)].lower()}-{n // len(names) + 1}" for n in range(users)])


def go_out(users: int, venues: pd.DataFrame, rng: np.random.Generator) -> tuple[Haunts, Codes]:
    """Where each user goes, and their two tastes."""
    kinds, areas = (venues[name].cat.codes.to_numpy(np.int64) for name in ("category", "neighbourhood"))
    (homes,) = np.nonzero(kinds == HOME)
    (offices,) = np.nonzero(kinds == OFFICE)
    lives_in = np.append(areas[homes], rng.integers(len(NEIGHBOURHOODS), size=users - len(homes)))
    workers = np.flatnonzero(rng.random(users) < 0.3) if len(offices) else offices
    works_at = rng.choice(offices, len(workers))
    works_in = lives_in.copy()
    works_in[workers] = areas[works_at]

    # Each has a main and a second taste, and goes out near home, near work or where that taste is served.
    tastes = rng.integers(len(TASTES), size=(users, 2))
    user = np.repeat(np.arange(users), 4 + rng.negative_binomial(4, 4 / HAUNTS, users))
    taste = tastes[user, (rng.random(len(user)) < 0.25).astype(int)]
    known_for = np.array([[area.taste == name for area in NEIGHBOURHOODS] for name in TASTES])
    outing = rng.choice(3, len(user), p=[0.45, 0.15, 0.4])
    area = np.choose(outing, [lives_in[user], works_in[user], draw(known_for.astype(float), taste, rng)])

    nearness = np.where(np.arange(len(NEIGHBOURHOODS))[:, None] == areas, NEARBY, FAR)
    pull = attraction()[:, None, kinds] * nearness * venues["appeal"].to_numpy()
    venue = draw(pull.reshape(-1, len(venues)), taste * len(NEIGHBOURHOODS) + area, rng)

    returns = np.append(
        rng.zipf(2.3, len(user)).clip(max=40), 3 + rng.poisson(6, len(homes) + len(workers))
    )  # most places are tried once; home and work are habits
    revellers = np.flatnonzero(rng.random(users) < AT_A_FESTIVAL)
    festivals = rng.choice(np.flatnonzero(kinds == FESTIVAL), len(revellers))
    user = np.concatenate([user, np.arange(len(homes)), workers, revellers])
    venue = np.concatenate([venue, homes, works_at, festivals])
    return Haunts(user, venue, np.append(returns, np.ones_like(revellers))), tastes


def attraction() -> NDArray[np.float64]:
    """Tastes × kinds of place."""
    table = np.array(
        [[{name: LIKED, None: EVERYDAY}.get(kind.taste, OTHER) for kind in KINDS] for name in TASTES]
    )
    table[:, [HOME, OFFICE, FESTIVAL]] = 0
    return table


def draw(weights: NDArray[np.float64], rows: Codes, rng: np.random.Generator) -> Codes:
    """For each entry of `rows`, a column chosen in proportion to that row of `weights`."""
    drawn = np.empty_like(rows)
    for row, chances in enumerate(weights / weights.sum(axis=1, keepdims=True)):
        (here,) = np.nonzero(rows == row)
        drawn[here] = rng.choice(len(chances), len(here), p=chances)
    return drawn
