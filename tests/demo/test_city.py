import gzip

import pandas as pd
import pytest

from venuerec.app.demo.city import generate_city
from venuerec.app.demo.definitions import CHAINS, KINDS
from venuerec.domain.errors import InputError
from venuerec.domain.geography import distance_km
from venuerec.domain.hours import checked_hours, is_shut


@pytest.fixture(scope="module")
def city():
    return generate_city()


@pytest.fixture(scope="module")
def visits(city):
    return city.checkins.merge(city.venues, on="venue_id")


def test_the_seed_decides_the_city():
    first, again, other = (generate_city(60, seed) for seed in (4, 4, 5))
    assert first.checkins.equals(again.checkins)
    assert first.venues.equals(again.venues)
    assert not first.checkins.equals(other.checkins)


def test_the_default_city_has_a_year_of_distinct_checkins(city):
    assert 60_000 < len(city.checkins) < 80_000
    assert city.checkins["user_id"].nunique() == 1500
    assert city.checkins["checkin_id"].is_unique
    assert city.checkins["time"].is_monotonic_increasing
    assert set(city.checkins["time"].dt.strftime("%Y-%m")) == {f"2025-{month:02}" for month in range(1, 13)}


@pytest.mark.parametrize("users", [1, 7, 3000])
def test_the_number_of_venues_can_be_fixed(users):
    city = generate_city(users, venues=50)
    assert (city.checkins["user_id"].nunique(), city.venues["venue_id"].nunique()) == (users, 50)


@pytest.mark.parametrize("size", [{"users": 0}, {"venues": 3}])
def test_too_small_a_city_is_refused(size):
    with pytest.raises(InputError, match="at least"):
        generate_city(**size)


def test_venues_are_popular_rare_or_just_opened(city):
    visitors = city.checkins.groupby("venue_id", observed=False)["user_id"].nunique()
    priced = city.venues.dropna().set_index("venue_id").assign(visitors=visitors)
    assert priced["visitors"].max() > 10 * priced["visitors"].median()
    assert 5 <= (priced["visitors"] == 0).sum() < 50


def test_public_venues_have_names_of_their_own_but_for_chains(city):
    names = city.venues.loc[city.venues["category"] != "Home (private)", "name"]
    chained = names.isin(CHAINS.values())
    assert names[~chained].nunique() > 0.95 * (~chained).sum()
    assert names[chained].value_counts().max() > 10


def test_a_home_has_one_visitor_and_stations_have_many(visits):
    most_visitors = visits.groupby(["category", "venue_id"])["user_id"].nunique().groupby("category").max()
    assert most_visitors["Home (private)"] == 1
    assert most_visitors[["Subway", "Hotel", "Office"]].min() > 10


def test_people_keep_to_their_tastes(visits):
    tastes = visits.assign(taste=visits["category"].map({kind.category: kind.taste for kind in KINDS}))
    shares = tastes.groupby("user_id")["taste"].value_counts(normalize=True)
    assert shares.groupby("user_id").max().median() > 0.5


def test_feedback_fits_peoples_tastes(city, visits):
    taste_of = city.venues.set_index("venue_id")["category"].map({k.category: k.taste for k in KINDS})
    tastes = visits["venue_id"].map(taste_of).groupby(visits["user_id"].astype(str))
    favourite = tastes.agg(lambda own: own.mode().min())
    said = city.feedback.astype({"user_id": str, "venue_id": str})
    fits = said["venue_id"].map(taste_of) == said["user_id"].map(favourite)
    by_kind = fits.groupby(said["kind"]).mean()
    assert by_kind[["like", "save", "view"]].min() > 0.5 > 0.3 > by_kind["dislike"]
    assert (
        said.loc[fits, "value"].mean() > said.loc[~fits, "value"].mean() + 0.3
    )  # some of the rest suit a second taste


def test_people_go_at_fitting_times(visits):
    hours = visits["time"].dt.hour.groupby(visits["category"]).median()
    assert hours["Bakery"] < 11 < 18 < hours["Pub"]
    assert visits.loc[visits["category"] == "Office", "time"].dt.day_of_week.max() == 4


def test_nobody_checks_in_while_a_venue_is_shut(city, visits):
    stated = city.venues["hours"].dropna()
    assert len(stated) > 800
    assert all(checked_hours(hours) == hours for hours in stated.unique())
    some = visits.dropna(subset="hours").sample(3000, random_state=0)
    times = some["time"].dt.to_pydatetime()
    assert not [pair for pair in zip(some["hours"], times, strict=True) if is_shut(*pair, None)]


def test_regulars_keep_a_weekday_and_evenings_go_on(visits):
    days = visits["time"].dt.day_of_week.groupby([visits["user_id"], visits["venue_id"]], observed=True)
    regular = days.size() >= 10
    assert days.value_counts(normalize=True).groupby(level=[0, 1]).max()[regular].median() > 0.5
    later = visits.groupby("user_id", observed=True)[["time", "category"]].shift(-1)
    soon = (later["time"] - visits["time"] < pd.Timedelta(3, "h")) & (visits["category"] == "Theater")
    assert later.loc[soon, "category"].value_counts(normalize=True)["Wine Bar"] > 0.6


def test_a_neighbourhood_can_be_walked(city):
    place = city.venues[["latitude", "longitude"]]
    centre = place.groupby(city.venues["neighbourhood"]).transform("mean")
    assert distance_km(*place.T.to_numpy(), *centre.T.to_numpy()).max() < 2


def test_checkins_are_saved_flat_and_compressed_by_suffix(city, visits, tmp_path):
    city.write(tmp_path / "city.csv")
    city.write(tmp_path / "city.csv.gz")
    assert gzip.decompress((tmp_path / "city.csv.gz").read_bytes()) == (tmp_path / "city.csv").read_bytes()
    saved = pd.read_csv(tmp_path / "city.csv", parse_dates=["time"])
    columns = ["checkin_id", "user_id", "venue_id", "time", "venue_name", "category", "latitude", "longitude"]
    expected = visits.rename(columns={"name": "venue_name"})[columns]
    assert saved.to_dict("list") == expected.to_dict("list")


def test_the_catalogue_is_saved_with_its_attributes(city, tmp_path):
    city.write_venues(tmp_path / "venues.csv")
    saved = pd.read_csv(tmp_path / "venues.csv")
    assert list(saved)[5:] == ["neighbourhood", "price", "rating", "tags", "hours"]
    assert [tuple(tags.split("|")) for tags in saved["tags"].dropna()] == list(
        filter(None, city.venues["tags"])
    )
