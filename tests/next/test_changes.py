"""The screens as the graph changes, and on graphs that have little to go on."""

import pytest

from tests.next.commuters import TODAY, as_csv, asked, at, catalogue, checkins, listed, load_commuters
from tests.support import check_in, give_feedback, load_text, served, totals, train
from venuerec.app.settings import Settings
from venuerec.app.training.folder import ModelFolder


@pytest.fixture
def commuters(graph):
    load_commuters(graph)
    return graph


def test_feedback_and_edits_count_at_once(commuters, api):
    give_feedback(api, "u1", "cafe", "dislike")
    give_feedback(api, "u1", "home-u2", "like")
    give_feedback(api, "u1", "kiosk", "like")
    give_feedback(api, "u1", "pub", "rating", 5)
    give_feedback(api, "u1", "club", "save")
    api.patch("/v1/venues/deli", json={"hidden": True}).raise_for_status()
    api.patch("/v1/venues/diner", json={"closed": True}).raise_for_status()
    api.patch("/v1/venues/bar", json={"hours": "Fr 20:00-24:00"}).raise_for_status()
    friday, monday = at(TODAY + 4, 22), at(TODAY, 22)
    assert set(listed(api, "users/u1/favourites", at=friday)) == {"theatre", "bar", "pub"}
    assert set(listed(api, "users/u1/favourites", at=monday)) == {"theatre", "pub"}
    assert "bar" not in listed(api, "venues/theatre/next", at=monday)
    picker = set(listed(api, "users/u1/next", at=monday, n=100))
    assert picker == {"home-u1", "station", "office", "theatre", "bar", "pub", "club"}


def test_a_move_shows_with_its_third_person_and_goes_with_their_erasure(commuters, api):
    def moves():
        items = asked(api, "venues/theatre/next")["items"]
        return {item["venue_id"]: item["people"] for item in items if item["source"] == "moves"}

    check_in(api, "late", "theatre", time=at(TODAY, 12))
    check_in(api, "late", "club", time=at(TODAY, 22))
    assert moves() == {"bar": 5}
    check_in(api, "third", "theatre", time=at(TODAY, 19))
    check_in(api, "third", "club", time=at(TODAY, 22))
    assert moves() == {"bar": 5, "club": 3}
    api.delete("/v1/users/third").raise_for_status()
    assert moves() == {"bar": 5}


def test_an_empty_graph_gives_empty_lists(api):
    assert listed(api, "users/u1/next") == listed(api, "users/u1/favourites") == []


def test_counts_with_no_times_or_places_still_rank_and_train(graph, tmp_path):
    others = {f"other{n}": ["a", "b", "c"] for n in range(5)}
    load_text(graph, totals({"ann": {"a": 5, "b": 9, "flat": 50}} | others))
    train(graph, ["next"], models=tmp_path)
    with served(graph.address, models=tmp_path) as client:
        assert listed(client, "users/ann/next") == ["flat", "b", "a", "c"]
        assert listed(client, "users/ann/favourites") == ["b", "a"]  # the flat has no category
        assert listed(client, "venues/a/next") == ["b", "c"]
        check_in(client, "ann", "c")
        assert listed(client, "users/ann/next", n=2) == ["flat", "b"]


def test_the_model_learns_what_habit_gets_wrong_and_holds_no_user(commuters, tmp_path):
    (release,) = train(commuters, ["next"], models=tmp_path)
    files = ModelFolder(commuters, Settings(models=tmp_path)).files_of(release)
    assert b'"u1"' not in (files / "model.json").read_bytes()
    with served(commuters.address, models=tmp_path) as client:
        check_in(client, "u1", "newly-opened", time=at(TODAY, 7))
        for venue, hour in (("station", 8), ("cafe", 8.5), ("office", 9)):
            check_in(client, "u1", venue, time=at(TODAY, hour))
        answer = asked(client, "users/u1/next", at=at(TODAY, 13), n=100)
        assert (answer["strategy"], answer["items"][0]["venue_id"]) == ("next", "diner")
        assert listed(client, "users/u1/next", at=at(TODAY, 13), strategy="habit")[0] == "deli"
        venues = [item["venue_id"] for item in answer["items"]]
        assert "newly-opened" in venues
        assert [venue for venue in venues if venue.startswith("home")] == ["home-u1"]
        assert listed(client, "users/u1/next", category="Zoo") == []


def test_a_second_branch_and_a_second_meal_come_after_other_venues(graph, api):
    venues = """venue_id,name,category,latitude,longitude
pizza,Luigi's,Pizza Place,50,8
sushi,Maki,Sushi Restaurant,50,8
books1,Thalia,Bookstore,50,8
books2,Thalia - Nord,Bookstore,50,8
park,Green,Park,50.001,8"""
    visits = {"ann": {"pizza": 1, "sushi": 2, "books1": 5, "books2": 4, "park": 3}}
    load_text(graph, totals(visits), venues=venues)
    assert listed(api, "users/ann/favourites") == ["books1", "park", "sushi", "pizza", "books2"]
    assert listed(api, "venues/pizza/next") == ["books1", "park", "sushi", "books2"]


def test_an_event_that_is_over_sinks_in_its_visitors_picker_and_is_in_no_other(graph, api):
    fair = [(f"u{n}", "fair", at(0, 12)) for n in range(11)]
    load_text(graph, as_csv([*checkins(), *fair, ("u1", "pub", at(0, 11.9))]), venues=catalogue())
    assert api.get("/v1/venues/fair").json()["dormant"]
    picker = listed(api, "users/u1/next", at=at(TODAY, 12), n=100)
    assert picker.index("pub") < picker.index("fair")
    assert "fair" not in listed(api, "users/u11/next", n=100)
    assert "fair" in listed(api, "users/u11/next", n=100, include_dormant=True)


def test_a_daily_morning_habit_is_no_favourite_at_night(graph, api):
    load_text(graph, as_csv([("ann", "cafe", at(day, 9)) for day in range(60)]), venues=catalogue())
    give_feedback(api, "ann", "bar", "rating", 3, time=at(0, 12))
    assert listed(api, "users/ann/favourites", at=at(63, 9)) == ["cafe", "bar"]
    assert listed(api, "users/ann/favourites", at=at(63, 22)) == ["bar", "cafe"]
