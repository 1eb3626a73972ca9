"""Dividing check-ins and feedback into what may be learned from and what is to be predicted."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.source import SourceData
from venuerec.domain.errors import InputError
from venuerec.domain.feedback import NEUTRAL, SHOWN, VERDICTS, Feedback, FeedbackRules
from venuerec.domain.present import present
from venuerec.domain.values import DAY, NO_TIME, latest_allowed, to_moment
from venuerec.loaders.scales import common_scale
from venuerec.loaders.tables import Activity, FeedbackTable

PAIR = ["user_id", "venue_id"]
GRACE = 7 * DAY  # rows later than this after the present have no say in the cutoff

Pair = tuple[str, str]
File = TypeVar("File", Activity, FeedbackTable)


@dataclass(frozen=True)
class Split:
    train: SourceData
    test: "pd.Series[float]"  # strengths by user and venue, of those that were liked
    disliked: set[Pair]
    description: str
    later: pd.DataFrame  # the hidden rows themselves


def given_split(train: SourceData, test: SourceData) -> Split:
    _rows_of(train)
    later = _rows_of(test)
    return Split(train, *_outcomes(later, train, test), "given files", later)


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
    dataset = source.dataset
    activities = [_with_rows(one, kept[kept["file"] == n]) for n, one in enumerate(dataset.activities)]
    feedback = [
        _with_rows(one, kept[kept["file"] == n]) for n, one in enumerate(dataset.feedback, len(activities))
    ]
    train = replace(source, dataset=replace(dataset, activities=activities, feedback=feedback))
    return Split(train, *_outcomes(rows[hidden], source), f"{method}: {description}", rows[hidden])


def _rows_of(source: SourceData) -> pd.DataFrame:
    """Of all files, with repeats taken once. Only feedback has a `kind`; `shown` is left out."""
    tables = [activity.rows.assign(kind=None, value=np.nan) for activity in source.dataset.activities]
    tables += [one.rows[one.rows["kind"] != SHOWN].assign(total=np.nan) for one in source.dataset.feedback]
    files = [rows.assign(file=n) for n, rows in enumerate(tables)]
    if not any(map(len, files)):
        raise InputError(
            "There are no check-ins or ratings to evaluate on.", "Load some, or name a file that has them."
        )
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


def _with_rows(file: File, rows: pd.DataFrame) -> File:
    labels = file.rows.select_dtypes("category").columns
    return replace(file, rows=rows[file.rows.columns].astype(dict.fromkeys(labels, "category")))


def _outcomes(rows: pd.DataFrame, *sources: SourceData) -> tuple["pd.Series[float]", set[Pair]]:
    """The liked pairs and the disliked. A venue is liked if it is rated well or, with no verdict, visited."""
    counts, said = _counts(rows[rows["kind"].isna()]), rows[rows["kind"].notna()]
    if said.empty:
        return counts, set()
    histories: dict[Pair, list[Feedback]] = defaultdict(list)
    ordered = said.sort_values("time", kind="stable")[[*PAIR, "kind", "time", "value"]]
    for user, venue, kind, time, value in ordered.itertuples(index=False, name=None):
        histories[user, venue].append(Feedback(kind, time, None if np.isnan(value) else value))
    tables = [table for source in sources for table in source.dataset.feedback]
    rules = FeedbackRules(
        common_scale(tables),
        {name: kind for table in tables for name, kind in table.kinds.items()},
    )
    liked: dict[Pair, float] = dict(zip(counts.index, counts.tolist(), strict=True))
    disliked = set()
    for pair, history in histories.items():
        opinion = rules.opinion(liked.pop(pair, 0), history)
        judged = any(one.kind in VERDICTS for one in history)
        if opinion.disliked:
            disliked.add(pair)
        elif rules.liking(history) > NEUTRAL if judged else opinion.been:
            liked[pair] = opinion.strength
    return pd.Series([*liked.values()], pd.MultiIndex.from_tuples(liked, names=PAIR), float), disliked


def _counts(rows: pd.DataFrame) -> "pd.Series[float]":
    counts = rows["total"].fillna(1).groupby([rows[column].astype("str") for column in PAIR]).sum()
    return counts[counts > 0]
