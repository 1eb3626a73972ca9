"""When each kind of place is open, when people go there, and where they go on to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from venuerec.app.demo.definitions import CATEGORIES

WEEKDAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
# How busy each day is, from Monday. At 0 the place is shut.
WORKING = (1, 1, 1, 1, 1, 0, 0)
COMMUTING = (5, 5, 5, 5, 5, 2, 1)
DAILY = (1, 1, 1, 1, 1, 1, 1)
SHOPPING = (2, 2, 2, 2, 3, 6, 0)
LEISURE = (2, 2, 2, 3, 4, 5, 4)
NOT_MONDAY = (0, 2, 2, 3, 4, 5, 4)
WEEKEND = (1, 1, 1, 1, 2, 5, 5)
NIGHTS = (0, 0, 1, 2, 5, 5, 0)
UNSTATED = 0.1  # the share of venues whose hours the catalogue does not give


class Rhythm(NamedTuple):
    days: tuple[int, ...]
    peaks: tuple[float, float]  # the usual hours, which may be the same
    hours: tuple[int, int] | None = None  # 26 is two in the night; None where there are no doors to shut
    then: str | None = None  # the kind of place that people go on to


_RHYTHMS = {
    "Coffee Shop": Rhythm(COMMUTING, (8.5, 10), (7, 18), "Bookstore"),
    "Café": Rhythm(LEISURE, (10.5, 15), (8, 18), "Boutique"),
    "Bakery": Rhythm(DAILY, (8, 9), (6, 15), "Coffee Shop"),
    "Bookstore": Rhythm(SHOPPING, (13, 16), (10, 19), "Café"),
    "Italian Restaurant": Rhythm(LEISURE, (19, 19.5), (12, 23), "Wine Bar"),
    "Seafood Restaurant": Rhythm(NOT_MONDAY, (13, 19), (12, 22), "Wine Bar"),
    "Noodle House": Rhythm(COMMUTING, (12.5, 13), (11, 24), "Coffee Shop"),
    "Wine Bar": Rhythm(NOT_MONDAY, (19, 21), (16, 24), "Italian Restaurant"),
    "Pub": Rhythm(LEISURE, (18.5, 21), (12, 25), "Cocktail Bar"),
    "Cocktail Bar": Rhythm(NOT_MONDAY, (21, 22.5), (18, 26), "Nightclub"),
    "Nightclub": Rhythm(NIGHTS, (23.5, 24.5), (22, 28)),
    "Music Venue": Rhythm(NIGHTS, (20, 21), (19, 25), "Pub"),
    "Art Gallery": Rhythm(NOT_MONDAY, (13, 16), (11, 18), "Café"),
    "History Museum": Rhythm(NOT_MONDAY, (11.5, 14), (10, 17), "Art Gallery"),
    "Theater": Rhythm(NOT_MONDAY, (19, 19), (18, 23), "Wine Bar"),
    "Indie Movie Theater": Rhythm(LEISURE, (17.5, 20), (14, 24), "Pub"),
    "Park": Rhythm(WEEKEND, (11, 15), None, "Ice Cream Shop"),
    "Garden": Rhythm(WEEKEND, (11, 14), (9, 18), "Park"),
    "Trail": Rhythm(WEEKEND, (8, 11), None, "Café"),
    "Gym": Rhythm(COMMUTING, (7, 18), (6, 22), "Juice Bar"),
    "Yoga Studio": Rhythm(DAILY, (8, 18.5), (7, 21), "Juice Bar"),
    "Juice Bar": Rhythm(DAILY, (9, 12), (7, 20)),
    "Playground": Rhythm(WEEKEND, (10.5, 15.5), (7, 20), "Ice Cream Shop"),
    "Ice Cream Shop": Rhythm(WEEKEND, (14, 16), (11, 21), "Playground"),
    "Pizza Place": Rhythm(LEISURE, (12.5, 18.5), (11, 23), "Ice Cream Shop"),
    "Boutique": Rhythm(SHOPPING, (12, 15), (10, 18), "Record Shop"),
    "Record Shop": Rhythm(SHOPPING, (14, 17), (11, 19), "Coffee Shop"),
    "Antique Shop": Rhythm(SHOPPING, (11.5, 14), (10, 17), "Boutique"),
    "Grocery Store": Rhythm(DAILY, (17.5, 18.5), (7, 22)),
    "Bank": Rhythm(WORKING, (10, 13), (9, 16), "Coffee Shop"),
    "Doctor's Office": Rhythm(WORKING, (9, 15), (8, 17)),
    "Hotel": Rhythm(LEISURE, (16, 21), None, "Seafood Restaurant"),
    "Subway": Rhythm(COMMUTING, (8, 17.5), (5, 25), "Coffee Shop"),
    "Bus Station": Rhythm(COMMUTING, (8, 17), None, "Grocery Store"),
    "Train Station": Rhythm(COMMUTING, (7.5, 18), None, "Bakery"),
    "Office": Rhythm(WORKING, (9, 9), None, "Noodle House"),
    "Festival": Rhythm(DAILY, (16, 20), None, "Pub"),
    "Home (private)": Rhythm(DAILY, (19, 21.5)),
}
RHYTHMS = [_RHYTHMS[category] for category in CATEGORIES]
DAYS = np.array([rhythm.days for rhythm in RHYTHMS], float)
PEAKS = np.array([rhythm.peaks for rhythm in RHYTHMS])
OPENS, CLOSES = np.array([rhythm.hours or (5, 26) for rhythm in RHYTHMS]).T


def opening_hours(kinds: NDArray[np.int64], rng: np.random.Generator) -> NDArray[np.object_]:
    """In OpenStreetMap's syntax. Some open earlier or shut later than the rest of their kind."""
    choices = np.array([_variants(rhythm) for rhythm in RHYTHMS], object)
    chosen: NDArray[np.object_] = choices[kinds, rng.integers(choices.shape[1], size=len(kinds))]
    chosen[rng.random(len(kinds)) < UNSTATED] = None
    return chosen


def _variants(rhythm: Rhythm) -> list[str | None]:
    first, *_, last = (day for day, busy in zip(WEEKDAYS, rhythm.days, strict=True) if busy)
    return [
        rhythm.hours and f"{first}-{last} {rhythm.hours[0] - earlier:02}:00-{_clock(rhythm.hours[1] + later)}"
        for earlier, later in ((0, 0), (0, 0), (1, 0), (0, 1), (0, 2))
    ]


def _clock(hour: int) -> str:
    return f"{hour if hour <= 24 else hour - 24:02}:00"
