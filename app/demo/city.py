"""Aldermouth: a year of check-ins and feedback in an invented city, the same on every run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from venuerec.app.demo.opinions import give_feedback
from venuerec.app.demo.people import go_out, user_ids
from venuerec.app.demo.places import build_venues
from venuerec.app.demo.times import schedule
from venuerec.domain.errors import InputError

NAME = "Aldermouth"
USERS = 1500
MIN_VENUES = 50


@dataclass(frozen=True)
class City:
    """`checkins` has checkin_id, user_id, venue_id and time (UTC), oldest first. `venues` has venue_id,
    name, category, latitude, longitude, neighbourhood, price (ordered), rating, tags (a tuple) and hours.
    `feedback` has user_id, venue_id, kind, value, time and source."""

    checkins: pd.DataFrame
    venues: pd.DataFrame
    feedback: pd.DataFrame

    def write(self, path: Path) -> None:
        """Saves the check-ins as one flat CSV, each with its venue's name, category and place."""
        facts = self.venues[["name", "category", "latitude", "longitude"]].astype({"name": "category"})
        rows = pd.Index(self.venues["venue_id"]).get_indexer(pd.Index(self.checkins["venue_id"]))
        visited = facts.iloc[rows].set_axis(self.checkins.index).rename(columns={"name": "venue_name"})
        _write_csv(self.checkins.join(visited), path)

    def write_venues(self, path: Path) -> None:
        """Saves the catalogue with its attributes, including the venues that nobody has visited."""
        _write_csv(self.venues.assign(tags=self.venues["tags"].map("|".join)), path)

    def write_feedback(self, path: Path) -> None:
        _write_csv(self.feedback, path)


def generate_city(users: int = USERS, seed: int = 1, venues: int | None = None) -> City:
    """About 50 check-ins a user. The number of venues, homes included, grows with `users` unless given."""
    if venues is None:
        venues = max(users, MIN_VENUES)
    if users < 1 or venues < MIN_VENUES:
        raise InputError(f"A city needs at least one user and {MIN_VENUES} venues.", "Ask for a larger one.")
    rng = np.random.default_rng(seed)
    homes = min(users, venues) // 5
    catalogue = build_venues(venues - homes, homes, rng)
    haunts, tastes = go_out(users, catalogue, rng)
    outings = schedule(haunts, catalogue, rng)
    user, venue, times = outings.user, outings.venue, outings.times()
    del haunts, outings
    order = np.argsort(times.astype(np.int64), kind="stable")
    checkins = pd.DataFrame(
        {
            "checkin_id": "c" + pd.Series(range(1, len(order) + 1), dtype="int64[pyarrow]").astype(str),
            "user_id": pd.Categorical.from_codes(user[order], user_ids(users)),
            "venue_id": pd.Categorical.from_codes(venue[order], pd.Index(catalogue["venue_id"])),
            "time": pd.DatetimeIndex(times[order], tz="UTC"),
        }
    )
    return City(checkins, catalogue.drop(columns="appeal"), give_feedback(checkins, catalogue, tastes, rng))


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    # Arrow compresses by the suffix, and is many times faster than pandas on millions of rows.
    with pa.output_stream(path) as file:
        pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), file)
