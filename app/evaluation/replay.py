"""The later check-ins of a split as they happened, with a pause before each one that is to be foreseen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from venuerec.app.evaluation.splitting import Split
from venuerec.cypher.checkins import Checkin
from venuerec.domain.errors import InputError
from venuerec.domain.records import VenueFacts
from venuerec.domain.values import NO_TIME, latest_allowed

GROUPS = "last", "any"  # of cases: each user's last check-in, and any check-in
MOST_CASES = 2000  # of a group, unless a sample is stated


class Step(NamedTuple):
    """What has happened since the step before, and then one case."""

    new_venues: list[VenueFacts]
    checkins: list[Checkin]  # all earlier than the case
    user: str
    time: int
    venue: str  # to be foreseen
    groups: list[str]


class Replay:
    """A case is a later check-in whose user and venue both have a check-in in the training part."""

    def __init__(self, split: Split, sample: int | None, seed: int, groups: Sequence[str] = GROUPS) -> None:
        dataset, later = split.train.dataset, split.later
        past = [activity.rows[activity.rows["total"] != 0] for activity in dataset.activities]
        later = later[later["kind"].isna() & later["total"].isna()]
        later = later[(later["time"] != NO_TIME) & (later["time"] <= latest_allowed())]
        self._rows = (
            later.astype({"user_id": "str", "venue_id": "str"})
            .sort_values(["time", "user_id", "venue_id"])
            .reset_index(drop=True)
        )
        users, venues = (
            {id_ for rows in past for id_ in rows[ids].unique()} for ids in ("user_id", "venue_id")
        )
        cases = self._rows[self._rows["user_id"].isin(users) & self._rows["venue_id"].isin(venues)]
        if cases.empty:
            raise InputError(
                "The test part has no timed check-in by a known user at a known venue.",
                "Use check-ins with times, more of them, or another --test-share.",
            )
        if _latest_time(split) >= self._rows["time"].min():
            raise InputError(
                "The training part overlaps the test part in time, so it would give the answers away.",
                "Split all check-ins at one time, as --split time does.",
            )
        self._facts = {venue.id: venue for venue in dataset.venues if venue.id not in venues}
        everything = dict(zip(GROUPS, (cases.groupby("user_id").tail(1).index, cases.index), strict=True))
        self.available = {group: len(rows) for group, rows in everything.items()}
        self._chosen = {
            group: set(
                np.random.default_rng(seed).permutation(everything[group])[: sample or MOST_CASES].tolist()
            )
            for group in groups
        }
        self._cases = sorted(set().union(*self._chosen.values()))

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Step]:
        rows, undescribed, done = self._rows, self._facts.copy(), 0
        users, venues, times = (rows[column].tolist() for column in ("user_id", "venue_id", "time"))
        ids = rows.get("checkin_id", pd.Series("", rows.index)).fillna("").tolist()
        for case in self._cases:
            earlier = int(rows["time"].searchsorted(times[case]))
            checkins = [Checkin(users[n], venues[n], ids[n] or None, times[n]) for n in range(done, earlier)]
            new = [undescribed.pop(one.venue) for one in checkins if one.venue in undescribed]
            groups = [group for group, chosen in self._chosen.items() if case in chosen]
            yield Step(new, checkins, users[case], times[case], venues[case], groups)
            done = earlier


def _latest_time(split: Split) -> int:
    """Rows ahead of the clock count as the past."""
    times = pd.concat([table.rows["time"] for table in split.train.dataset.tables]).to_numpy()
    return int(times.max(where=times <= latest_allowed(), initial=NO_TIME))
