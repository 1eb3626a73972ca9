"""The city's people, and where their tastes and routines take them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from venuerec.app.demo.definitions import KINDS, NEIGHBOURHOODS, TASTES, WORDS
from venuerec.app.demo.places import HOME, OFFICE

Codes = NDArray[np.int64]

HAUNTS = 21  # a typical person's picks; some fall on the same venue
LIKED, EVERYDAY, OTHER = 1.0, 0.12, 0.02  # how a kind of place draws someone, by their taste
NEARBY, FAR = 1.0, 0.015  # how a venue draws someone who is out in its neighbourhood, or in another
FIRST_DAY = np.datetime64("2025-01-06", "s")  # a Monday
WEEKS = 51
LEISURE_DAYS = np.array([2, 2, 2, 3, 4, 5, 4]) / 22


def user_ids(users: int) -> pd.Index:
    """ada-1, amir-1, and so on to zoe-1; then ada-2."""
    names = WORDS["person"]
    return pd.Index([f"{names[n % len(names)].lower()}-{n // len(names) + 1}" for n in range(users)])


def go_out(users: int, venues: pd.DataFrame, rng: np.random.Generator) -> tuple[Codes, Codes, Codes]:
    """The user and the venue's row for each check-in, and each user's two tastes."""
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
    user = np.concatenate([user, np.arange(len(homes)), workers])
    venue = np.concatenate([venue, homes, works_at])
    return np.repeat(user, returns), np.repeat(venue, returns), tastes


def attraction() -> NDArray[np.float64]:
    """Tastes × kinds of place."""
    table = np.array(
        [[{name: LIKED, None: EVERYDAY}.get(kind.taste, OTHER) for kind in KINDS] for name in TASTES]
    )
    table[:, [HOME, OFFICE]] = 0
    return table


def visiting_times(kinds: Codes, rng: np.random.Generator) -> NDArray[np.datetime64]:
    """A moment for a check-in at each of these kinds of place: about its usual hour, offices on weekdays."""
    count = len(kinds)
    weekday = np.where(kinds == OFFICE, rng.integers(5, size=count), rng.choice(7, count, p=LEISURE_DAYS))
    day = 7 * rng.integers(WEEKS, size=count) + weekday
    hour = np.array([kind.hour for kind in KINDS])[kinds] + rng.normal(0, 1.2, count)
    times: NDArray[np.datetime64] = FIRST_DAY + ((24 * day + hour) * 3600).astype("timedelta64[s]")
    return times


def draw(weights: NDArray[np.float64], rows: Codes, rng: np.random.Generator) -> Codes:
    """For each entry of `rows`, a column chosen in proportion to that row of `weights`."""
    drawn = np.empty_like(rows)
    for row, chances in enumerate(weights / weights.sum(axis=1, keepdims=True)):
        (here,) = np.nonzero(rows == row)
        drawn[here] = rng.choice(len(chances), len(here), p=chances)
    return drawn
