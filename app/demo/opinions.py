"""What the city's people say of their places, which others catch their eye, and what its app shows them."""

import numpy as np
import pandas as pd

from venuerec.app.demo.people import Codes, attraction, draw
from venuerec.app.demo.times import any_times
from venuerec.domain.feedback import DISLIKE, LIKE, RATING, SAVE, SHOWN, VIEW

RATED, THUMBED = 0.15, 0.1  # the shares of their venues that people rate, and like or dislike
VIEWS = 3  # for each person, on average
SAVED = 0.25  # of the venues viewed
APP_DAYS = 28  # the city's app has been out for so long
SOURCES = {"feed/blend": 0.6, "cosine": 0.25, "popular": 0.15}  # of what it has shown
IGNORED = 3  # showings for each person, on average
PROMPTED = 0.06  # the share of check-ins in those days that followed a showing


def give_feedback(
    checkins: pd.DataFrame, venues: pd.DataFrame, tastes: Codes, rng: np.random.Generator
) -> pd.DataFrame:
    """Rows of user_id, venue_id, kind, value, time and source, oldest first."""
    said = _verdicts(checkins, venues, tastes, rng), _interest(venues, tastes, rng)
    rows = pd.concat([*said, _showings(checkins, venues, tastes, rng)])
    for name in ("user_id", "venue_id"):
        rows[name] = pd.Categorical.from_codes(rows[name].to_numpy(), checkins[name].cat.categories)
    return rows.astype({"kind": "category"}).sort_values("time", kind="stable", ignore_index=True)


def _verdicts(
    checkins: pd.DataFrame, venues: pd.DataFrame, tastes: Codes, rng: np.random.Generator
) -> pd.DataFrame:
    """An hour after their last visit. People favour good places, those to their taste, and their haunts."""
    pairs = checkins.groupby(["user_id", "venue_id"], observed=True)["time"].agg(["max", "size"])
    user, venue = (pairs.reset_index()[name].cat.codes.to_numpy() for name in ("user_id", "venue_id"))
    fit = attraction()[tastes[user], venues["category"].cat.codes.to_numpy()[venue, None]].max(axis=1)
    quality = venues["rating"].to_numpy()[venue] - venues["rating"].mean()  # NaN for homes and offices
    stars = 2.1 + 1.2 * fit + 0.7 * quality + 0.5 * np.log(pairs["size"].to_numpy())
    stars = (stars + rng.normal(0, 0.7, len(stars))).round().clip(1, 5)
    chance = rng.random(len(stars))
    rated = chance < RATED
    rows = pd.DataFrame(
        {
            "user_id": user,
            "venue_id": venue,
            "kind": np.where(rated, RATING, np.where(stars > 3, LIKE, DISLIKE)),
            "value": np.where(rated, stars, np.nan),
            "time": pd.DatetimeIndex(pairs["max"]) + pd.Timedelta(1, "h"),
        }
    )
    return pd.DataFrame(rows[np.isfinite(stars) & (rated | (chance < RATED + THUMBED) & (stars != 3))])


def _interest(venues: pd.DataFrame, tastes: Codes, rng: np.random.Generator) -> pd.DataFrame:
    """People look at places to their taste all over the city, and save some a minute later."""
    views = _to_their_taste(venues, tastes, VIEWS, rng)
    views = views.assign(kind=VIEW, time=any_times(len(views), rng))
    saves = views.assign(kind=SAVE, time=views["time"] + pd.Timedelta(1, "min"))
    return pd.concat([views, saves[rng.random(len(views)) < SAVED]])


def _showings(
    checkins: pd.DataFrame, venues: pd.DataFrame, tastes: Codes, rng: np.random.Generator
) -> pd.DataFrame:
    """Most lead to nothing, and some come a few hours before a visit."""
    ignored = _to_their_taste(venues, tastes, IGNORED, rng)
    ignored["time"] = any_times(len(ignored), rng, APP_DAYS)
    late = checkins[checkins["time"] > checkins["time"].max() - pd.Timedelta(APP_DAYS - 1, "D")]
    late = late[venues["price"].notna().to_numpy()[late["venue_id"].cat.codes]]  # no home, office or station
    late = late[rng.random(len(late)) < PROMPTED]
    prompted = pd.DataFrame(
        {name: late[name].cat.codes for name in ("user_id", "venue_id")}
        | {"time": late["time"] - pd.Timedelta(3, "h")}
    )
    rows = pd.concat([ignored, prompted])
    return rows.assign(kind=SHOWN, source=rng.choice(list(SOURCES), len(rows), p=list(SOURCES.values())))


def _to_their_taste(
    venues: pd.DataFrame, tastes: Codes, each: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Pairs of user and venue, about so many for each user."""
    kinds = np.asarray(venues["category"].cat.codes, np.int64)
    user = np.repeat(np.arange(len(tastes)), rng.poisson(each, len(tastes)))
    venue = draw(attraction()[:, kinds] * venues["appeal"].to_numpy(), tastes[user, 0], rng)
    return pd.DataFrame({"user_id": user, "venue_id": venue})
