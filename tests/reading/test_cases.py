"""Invented files in their publishers' shapes, from `venuerec load` to the lists."""

import pytest

from tests.support import ROOT, dump
from venuerec.cypher.reset import reset_store

CASES = ROOT / "tests" / "data" / "cases"


def listed(api, user, **query):
    answer = api.get(f"/v1/users/{user}/recommendations", params=query)
    return [item["venue_id"] for item in answer.json()["items"]]


def feedback(api, user):
    items = api.get(f"/v1/users/{user}/feedback").json()["items"]
    return sorted((item["venue_id"], item["kind"], item["value"]) for item in items)


def disliked(driver):
    return {key[1:] for key, said in dump(driver).items() if key[0] == "FEEDBACK" and said.get("disliked")}


def test_one_star_reviews_give_no_votes(api, cli):
    cli("load", CASES / "one-star-is-liking/review.json")
    items = api.get("/v1/users/s_ann/recommendations").json()["items"]
    assert [item["venue_id"] for item in items] == ["s_superb"]
    assert " 0 loaded" in cli("load", CASES / "one-star-is-liking/review.json").stdout


@pytest.mark.parametrize(
    ("name", "prefix", "options"),
    [("ratings", "z", []), ("ratings", "z", ["--min-rating", 1]), ("stars", "m", ["--min-rating", 4])],
)
def test_a_low_rating_is_remembered(api, cli, driver, name, prefix, options):
    cli("load", CASES / f"low-rating-not-visited/{name}.csv", *options)
    assert disliked(driver) == {(f"{prefix}_ann", f"{prefix}_hated")}
    assert listed(api, f"{prefix}_ann") == []


def test_a_later_file_is_on_the_scale_of_the_first(api, cli, driver):
    assert "from 1 to 10" in cli("load", CASES / "personalize-event-value/interactions.csv").stderr
    assert feedback(api, "u1") == [("i1", "rating", 1), ("i2", "rating", 10)]
    assert listed(api, "u2") == ["i2"]
    assert "which is 1 to 10" in cli("load", "-", input="user,venue,rating\nu3,i1,4\n").stderr
    assert disliked(driver) == {("u1", "i1"), ("u2", "i1"), ("u3", "i1")}
    assert "from 1 to 10" in cli("load", CASES / "one-star-is-liking/review.json", ok=False).stderr


def test_gorses_stars_are_likes(api, cli):
    cli("load", CASES / "gorse-value-zero/feedback.jsonl")
    assert feedback(api, "u1") == [("i1", "like", None), ("i2", "like", None)]
    assert listed(api, "u2") == ["i2"]


def test_double_colons(api, cli):
    cli("load", CASES / "double-colon/ratings.dat")
    assert feedback(api, "1") == [("10", "rating", 5), ("11", "rating", 3)]
    assert listed(api, "2") == ["11"]


@pytest.mark.parametrize(
    ("files", "closed", "expected"),
    [
        (["closed-yelp/visits.csv", "closed-yelp/business.json"], "c_shut", {"c_a", "c_b"}),
        (["closed-google-local/review.json", "closed-google-local/meta.json"], "0x1:0x2", {"0x1:0x0"}),
        (["overture-places/visits.csv", "overture-places/places.geojson"], "v2", {"v0"}),
    ],
)
def test_closed_places_are_not_listed(api, cli, files, closed, expected):
    cli("load", CASES / files[0], "--venues", CASES / files[1])
    assert api.get(f"/v1/venues/{closed}").json()["closed"]
    assert set(listed(api, "newcomer")) == expected


def test_categories_written_as_paths(api, cli):
    cli("load", CASES / "travel-colon-path/checkins.csv")
    assert not {"w_field", "w_inn", "w_flat"} & set(listed(api, "w_ann"))
    assert "w_a" in listed(api, "newcomer", category="Food")


def test_what_a_file_leaves_open_is_asked_before_anything_is_written(graph, cli, driver):
    events = "user,venue,event,value\nu,a,visit,\nu,b,tap,\nu,c,rating,2\n"
    assert "--rating-scale" in cli("load", "-", input=events, ok=False).stderr.split("Error")[1]
    scale = "--rating-scale", "0-2"
    assert '--events "tap=view"' in cli("load", "-", *scale, input=events, ok=False).stderr
    assert not dump(driver)
    cli("feedback", "add", "tap", "--weight", 3)
    cli("load", "-", *scale, input=events)
    assert dump(driver)["FEEDBACK", "u", "b"]["strength"] == 3


def test_an_export_of_feedback_loads_back(graph, api, cli, driver):
    rows = ["u,a,rating,4.5,=r1,2012-04-03T12:00:00Z,", "u,a,view,,,,", "u,a,view,,,,", "u,b,shown,,,,home"]
    text = "\n".join(["user_id,venue_id,kind,value,feedback_id,time,source", *rows, "u,b,order,,,,"])

    def loaded(source):
        reset_store(graph)
        cli("feedback", "add", "order", "--weight", 2)
        assert "5 loaded" in cli("load", source, input=text).stdout
        return dump(driver)

    before = loaded("-")
    cli("export", "feedback", "said.csv")
    assert loaded("said.csv") == before
    assert "home" in [item["source"] for item in api.get("/v1/users/u/feedback").json()["items"]]
