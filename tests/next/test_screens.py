"""The three screens with nothing trained, on a graph that no test changes."""

import json

import pytest

import venuerec
from tests.next.commuters import PLACES, TODAY, asked, at, listed, load_commuters, place
from tests.support import environment, ids
from venuerec.cypher.reset import reset_store

PATHS = "users/u1/next", "users/u1/favourites", "venues/theatre/next"
MORNING, EVENING = at(TODAY, 8.5), at(TODAY + 4, 22)


@pytest.fixture(scope="module", autouse=True)
def commuters(store):
    reset_store(store)
    load_commuters(store)


@pytest.mark.parametrize(
    ("day", "hour", "venue"),
    [(TODAY, 8, "station"), (38, 8.9, "office"), (38, 18, "home-u1"), (39, 22, "bar")],
)
def test_next_follows_the_routine(client, day, hour, venue):
    answer = asked(client, "users/u1/next", at=at(day, hour))
    assert (answer["strategy"], answer["known_user"]) == ("habit", True)
    assert (answer["items"][0]["venue_id"], answer["items"][0]["source"]) == (venue, "habit")


def test_next_knows_only_the_users_checkins_before_at(client):
    """By then they had been to the station alone."""
    items = asked(client, "users/u1/next", at=at(0, 8.4))["items"]
    assert [item["venue_id"] for item in items if item["source"] == "habit"] == ["station"]


def test_next_holds_the_users_own_private_venues_and_nobody_elses(client):
    public = {venue for venue in PLACES if not venue.startswith("home") and venue != "kiosk"}
    for user, own in (("u0", {"home-u0", "kiosk"}), ("u1", {"home-u1"}), ("nobody", set())):
        items = asked(client, f"users/{user}/next", n=100, near=place("home-u2"))["items"]
        assert sorted(ids(items)) == sorted(public | own)
        assert sum(item["score"] for item in items) == pytest.approx(1)
    assert listed(client, "users/u1/next", candidate=["home-u2", "kiosk"]) == []


def test_next_puts_the_venue_where_the_user_stands_first(client):
    (item,) = asked(client, "users/u1/next", at=MORNING, near=place("club"), n=1)["items"]
    assert (item["venue_id"], item["source"], item["distance_km"]) == ("club", "nearby", 0)


def test_an_unknown_user_gets_busy_venues_and_has_no_favourites(client):
    answer = asked(client, "users/nobody/next", n=1)
    assert (answer["known_user"], answer["items"][0]["source"]) == (False, "popular")
    assert listed(client, "users/nobody/favourites") == []


def test_favourites_suit_the_hour_and_hold_no_home_office_or_station(client):
    morning, evening = (asked(client, "users/u1/favourites", at=time)["items"] for time in (MORNING, EVENING))
    assert (morning[0]["venue_id"], morning[0]["count"]) == ("cafe", 30)
    assert evening[0]["venue_id"] == "bar"
    assert set(ids(morning)) == {"cafe", "deli", "diner", "theatre", "bar"}
    lifted = listed(client, "users/u1/favourites", include_travel=True, include_everyday=True)
    assert set(lifted) - set(ids(morning)) == {"station", "office"}


def test_a_bakery_with_one_regular_is_their_favourite_but_not_just_after_a_visit(client):
    assert listed(client, "users/u0/favourites", at=at(TODAY, 7.5))[0] == "kiosk"
    assert listed(client, "users/u0/favourites", at=at(39, 7.5))[0] == "cafe"


def test_a_venues_next_counts_people_and_skips_the_station_between(client):
    moved, *filling = asked(client, "venues/theatre/next", at=EVENING)["items"]
    assert (moved["venue_id"], moved["source"], moved["people"]) == ("bar", "moves", 5)
    assert {(item["source"], item["score"], "people" in item) for item in filling} == {("nearby", 0, False)}
    # Two people go to the club every week, and nobody has gone on to the pub next door.
    assert (filling[0]["venue_id"], filling[-1]["venue_id"]) == ("pub", "club")


def test_at_cannot_be_used_to_date_anyones_move(client):
    before, after = (asked(client, "venues/theatre/next", at=at(day, 22)) for day in (-3, TODAY + 4))
    assert before == after


def test_a_private_venue_has_no_next_and_an_unknown_one_is_not_found(client):
    answer = asked(client, "venues/home-u1/next")
    assert (answer["items"], "private" in answer["message"]) == ([], True)
    assert client.get("/v1/venues/nowhere/next").status_code == 404


@pytest.mark.parametrize("path", PATHS)
def test_filters_pages_and_formats_are_those_of_recommendations(client, path):
    def venues(**parameters):
        return listed(client, path, at=MORNING, **parameters)

    whole = venues()
    assert venues(n=2) + venues(n=2, offset=2) == whole[:4]
    assert set(venues(category=["Bar", "Deli"])) == {"bar", "deli"}
    assert venues(exclude=whole[0])[:3] == whole[1:4]
    assert venues(near=place("bar"), radius_km=0.5) == ["bar"]
    assert sorted(venues(max_per_category=1)) == sorted(whole)
    misspelt = asked(client, path, category="Barr")
    assert (misspelt["items"], "Barr" in misspelt["message"]) == ([], True)
    assert len(asked(client, path, n=2, format="geojson")["features"]) == 2
    for wrong in ({"at": "noon"}, {"n": 0}, {"colour": "red"}):
        assert client.get(f"/v1/{path}", params=wrong).status_code == 422
    for far_off in ("1970-01-01T00:00:00Z", "2999-12-31T00:00:00Z"):
        assert listed(client, path, at=far_off)


def test_asking_for_the_untrained_model_says_how_to_train_it(client):
    response = client.get("/v1/users/u1/next?strategy=next")
    assert (response.status_code, "train --strategy next" in response.text) == (409, True)


def test_commands_and_python_give_the_routes_answers(client, cli, store, monkeypatch):
    for name, value in environment(store.address).items():
        monkeypatch.setenv(name, value)
    commands = ("next", "u1"), ("favourites", "u1"), ("next", "--venue", "theatre")
    with venuerec.open() as db:
        for path, command, method in zip(
            PATHS, commands, (db.next, db.favourites, db.next_after), strict=True
        ):
            answer = asked(client, path, at=EVENING)
            assert json.loads(cli(*command, "--at", EVENING, "--json").stdout) == answer
            assert answer["items"][0]["name"] in cli(*command, "--at", EVENING).stdout
            assert method(command[-1], at=EVENING)["venue_id"].tolist() == ids(answer["items"])
    assert "Name a user" in cli("next", ok=False).output
