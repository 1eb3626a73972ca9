"""The data that benchmarks run on: public sets read from a folder, and generated ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from venuerec.app.demo.city import USERS, generate_city

PUBLIC = {
    "nyc": ("nyc/checkins.txt.gz", "nyc/venues.csv"),
    "foursquare-7642": ("foursquare-7642/train.csv.gz", "foursquare-7642/venues.csv.gz"),
    "gowalla-lightgcn": ("gowalla-lightgcn/train.csv.gz", None),
}
LARGEST = "city-x136"  # 10 million check-ins
CITIES = {"city": USERS, "city-x10": 10 * USERS, LARGEST: 136 * USERS}
TENFOLD = "gowalla-x10"


@dataclass(frozen=True)
class Files:
    checkins: Path
    venues: Path | None = None

    def arguments(self) -> list[str]:
        return [str(self.checkins), *(["--venues", str(self.venues)] if self.venues else [])]


def files_of(name: str, data: Path, scratch: Path) -> Files:
    if name in PUBLIC:
        checkins, venues = PUBLIC[name]
        return Files(data / checkins, data / venues if venues else None)
    files = Files(scratch / f"{name}.csv", scratch / f"{name}-venues.csv" if name in CITIES else None)
    if files.checkins.exists():
        return files
    if files.venues:
        city = generate_city(CITIES[name])
        city.write(files.checkins)
        city.write_venues(files.venues)
    else:
        _write_tenfold(data / PUBLIC["gowalla-lightgcn"][0], files.checkins)
    return files


def _write_tenfold(source: Path, target: Path) -> None:
    """Ten times the users on the same venues: each copy of a user keeps nine tenths of their visits."""
    pairs, rng = pd.read_csv(source), np.random.default_rng(0)
    users = pairs["user_id"].max() + 1
    copies = [pairs[rng.random(len(pairs)) < 0.9].eval(f"user_id = user_id + {n * users}") for n in range(10)]
    pyarrow.csv.write_csv(pa.Table.from_pandas(pd.concat(copies), preserve_index=False), target)
