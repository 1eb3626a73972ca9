"""The demo city, once loaded, has something for every screen."""

import pytest

from tests.support import load_files
from venuerec.app.demo.city import generate_city
from venuerec.app.demo.people import user_ids
from venuerec.app.demo.stored import add_promotion, holds_earlier_city
from venuerec.app.demo.streets import CENTRE
from venuerec.cypher.reset import reset_store

EVENING = "2026-01-09T19:00:00Z"


@pytest.fixture(scope="module")
def city(store, tmp_path_factory):
    folder, city = tmp_path_factory.mktemp("city"), generate_city(200)
    city.write(folder / "checkins.csv")
    city.write_venues(folder / "venues.csv")
    city.write_feedback(folder / "feedback.csv")
    reset_store(store)
    assert not holds_earlier_city(store, city)
    load_files(store, folder / "checkins.csv", folder / "feedback.csv", venues=[folder / "venues.csv"])
    add_promotion(store)
    return city


def test_it_has_conversions_a_rule_and_an_audience_for_a_new_venue(city, client):
    report = client.get("/v1/conversions").json()
    assert len(report["sources"]) == 3
    assert all(source["visited"] for source in report["sources"])
    assert client.get("/v1/rules/terraces").json()["venues"] > 5
    new = city.venues.loc[city.venues["price"].notna() & city.venues["rating"].isna(), "venue_id"].iloc[0]
    assert new not in set(city.checkins["venue_id"])
    assert len(client.get(f"/v1/venues/{new}/audience").json()["items"]) == 10


def test_every_screen_shows_something(city, client):
    def items(path, **options):
        return client.get(path, params=options).raise_for_status().json()["items"]

    centre, user = ",".join(map(str, CENTRE)), "/v1/users/amir-1"
    feeds = [items(f"/v1/users/{one}/feed", at=EVENING, near=centre, n=20) for one in user_ids(12)]
    assert all(feed[3]["promoted"] for feed in feeds)
    whys = {why for feed in feeds for item in feed for why in item["why"]}
    assert {"new", "taste", "near", "usual_hour"} <= whys
    assert items(user + "/next", at=EVENING)[0]["source"] == "habit"
    assert items(user + "/favourites", at=EVENING)
    busiest = city.checkins["venue_id"].value_counts().index[:10]
    assert "moves" in {items(f"/v1/venues/{venue}/next")[0]["source"] for venue in busiest}
    group = client.post("/v1/recommendations/group", json={"user_ids": ["ada-1", "amir-1"], "at": EVENING})
    assert len(group.json()["items"]) == 10
    first = city.venues.groupby("category", observed=True)["venue_id"].first()
    statuses = [client.get(f"/v1/venues/{first[kind]}").json()["status"] for kind in ("Festival", "Office")]
    assert statuses == ["dormant", "everyday"]


def test_a_city_with_other_venues_under_its_ids_is_told_apart(city, client, store):
    assert not holds_earlier_city(store, city)
    client.patch("/v1/venues/v001", json={"category": "Pub"}).raise_for_status()
    assert holds_earlier_city(store, city)
