"""What the city's people say of the places that they have been to, and which others catch their eye."""

import numpy as np
import pandas as pd

from venuerec.app.demo.people import Codes, attraction, draw, visiting_times
from venuerec.domain.feedback import DISLIKE, LIKE, RATING, SAVE, VIEW

RATED, THUMBED = 0.15, 0.1  # the shares of their venues that people rate, and like or dislike
VIEWS = 3  # for each person, on average
SAVED = 0.25  # of the venues viewed


def give_feedback(
    checkins: pd.DataFrame, venues: pd.DataFrame, tastes: Codes, rng: np.random.Generator
) -> pd.DataFrame:
    """Rows of user_id, venue_id, kind, value and time, oldest first."""
    rows = pd.concat([_verdicts(checkins, venues, tastes, rng), _interest(venues, tastes, rng)])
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
    kinds = np.asarray(venues["category"].cat.codes, np.int64)
    user = np.repeat(np.arange(len(tastes)), rng.poisson(VIEWS, len(tastes)))
    venue = draw(attraction()[:, kinds] * venues["appeal"].to_numpy(), tastes[user, 0], rng)
    times = pd.DatetimeIndex(visiting_times(kinds[venue], rng), tz="UTC")
    views = pd.DataFrame({"user_id": user, "venue_id": venue, "kind": VIEW, "value": np.nan, "time": times})
    saves = views.assign(kind=SAVE, time=times + pd.Timedelta(1, "min"))
    return pd.concat([views, saves[rng.random(len(views)) < SAVED]])
