"""Dividing check-ins into those that may be learned from and those to be predicted."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.source import SourceData
from venuerec.domain.errors import InputError
from venuerec.domain.present import present
from venuerec.domain.values import DAY, NO_TIME, latest_allowed, to_moment
from venuerec.loaders.tables import Activity

PAIR = ["user_id", "venue_id"]
GRACE = 7 * DAY  # rows later than this after the present have no say in the cutoff


@dataclass(frozen=True)
class Split:
    train: SourceData
    test: "pd.Series[float]"  # counts by user and venue
    description: str


def given_split(train: SourceData, test: SourceData) -> Split:
    _rows_of(train)
    return Split(train, _counts(_rows_of(test)), "given files")


def split_data(source: SourceData, design: EvaluationDesign) -> Split:
    """Rows with no time, or one ahead of the clock, count as the past. Their order makes no difference."""
    rows, share = _rows_of(source), design.test_share
    timed = rows[(rows["time"] != NO_TIME) & (rows["time"] <= latest_allowed())]
    times = timed["time"]
    now = present(pd.factorize(timed["user_id"])[0], times.to_numpy())
    trusted = times[times <= (now or 0) + GRACE]
    method = design.split
    if method == "auto":
        ordered = 2 * len(times) > len(rows) and _cutoff(trusted, share) < trusted.max()
        method = "time" if ordered else "random"
    if method == "random":
        hidden, description = _random_pairs(rows, share, design.seed), f"{share:.0%} of each user's venues"
    elif times.empty:
        raise InputError("No check-in has a time to split by.", "Use --split random.")
    elif method == "time":
        cutoff = _cutoff(trusted, share)
        hidden, description = times > cutoff, f"after {to_moment(cutoff):%Y-%m-%d %H:%M:%S} UTC"
    else:
        by_user = times.groupby(rows["user_id"])
        latest = by_user.rank(method="min") - 1 >= (by_user.transform("size") * (1 - share)).round(9)
        hidden, description = latest, f"each user's latest {share:.0%}"
    hidden = hidden.reindex(rows.index, fill_value=False)
    kept = rows[~hidden]
    activities = [
        _with_rows(activity, kept[kept["file"] == number])
        for number, activity in enumerate(source.dataset.activities)
    ]
    train = replace(source, dataset=replace(source.dataset, activities=activities))
    return Split(train, _counts(rows[hidden]), f"{method}: {description}")


def _rows_of(source: SourceData) -> pd.DataFrame:
    """Of all files, with repeated check-ins taken once."""
    files = [activity.rows.assign(file=n) for n, activity in enumerate(source.dataset.activities)]
    if not any(map(len, files)):
        raise InputError("There are no check-ins to evaluate on.", "Load some, or name a file that has them.")
    rows = pd.concat(files, ignore_index=True)
    return rows[rows["total"].notna() | ~rows.duplicated(rows.columns.drop("file"))]


def _cutoff(times: "pd.Series[int]", share: float) -> int:
    return int(np.quantile(times, 1 - share, method="lower"))


def _random_pairs(rows: pd.DataFrame, share: float, seed: int) -> "pd.Series[bool]":
    """Whole pairs, leaving each user at least one. Rounding at random keeps short histories in the test."""
    ids = rows[PAIR].astype("str")
    pair_of_row = ids.groupby(PAIR).ngroup().to_numpy()
    users = np.zeros(pair_of_row.max() + 1, dtype=np.int64)
    users[pair_of_row] = ids.groupby("user_id").ngroup()
    random, sizes = np.random.default_rng(seed), np.bincount(users)
    wanted = np.minimum(np.floor(sizes * share + random.random(len(sizes))), sizes - 1)
    places = pd.Series(random.random(len(users))).groupby(users).rank(method="first").to_numpy()
    return pd.Series((places <= wanted[users])[pair_of_row], rows.index)


def _with_rows(activity: Activity, rows: pd.DataFrame) -> Activity:
    return replace(activity, rows=rows[activity.rows.columns].astype(dict.fromkeys(PAIR, "category")))


def _counts(rows: pd.DataFrame) -> "pd.Series[float]":
    counts = rows["total"].fillna(1).groupby([rows[column].astype("str") for column in PAIR]).sum()
    return counts[counts > 0]
