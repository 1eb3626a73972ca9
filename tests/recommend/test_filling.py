"""What a short `cosine` list is filled with."""

import pytest

from tests.recommend import town
from tests.support import give_feedback, ids, load_text, recommended, totals
from venuerec.app.strategies import cooccurrence

VISITS = {
    "me": ["jazz", "books"],
    "twin": ["jazz", "books", "cinema"],
    "ann": ["jazz", "cellar", "records"],
    "bob": ["jazz", "cellar", "mall"],
    "cy": ["books", "cellar", "archive"],
    **{f"shopper{n}": ["mall", "arena"] for n in range(5)},
}


@pytest.fixture
def city(graph, api):
    load_text(graph, totals(VISITS))
    return api


def sources(items):
    return [(item["venue_id"], item["source"]) for item in items]


def test_venues_that_share_visitors_come_before_popular_ones(city):
    items = recommended(city, "me")
    sharing = ["cellar", "mall", "archive", "records"]  # by shared visitors, then by popularity, then by id
    assert sources(items) == [("cinema", "cosine"), *((id_, "item") for id_ in sharing), ("arena", "popular")]
    assert [ids(item["because"]) for item in items[1:]] == [
        ["jazz", "books"],
        ["jazz"],
        ["books"],
        ["jazz"],
        [],
    ]
    assert {item["score"] for item in items[1:]} == {0}
    why = city.get("/v1/users/me/recommendations/cellar").json()
    assert (why["status"], why["rank"], why["source"], why["contributions"]) == ("recommended", 2, "item", [])


def test_it_obeys_the_filters_and_takes_no_vote_from_a_dislike(city):
    give_feedback(city, "ann", "records", "dislike")
    give_feedback(city, "shopper0", "records", "like")
    for candidates in ([], ["records", "archive", "cellar"]):
        items = recommended(city, "me", candidate=candidates, exclude=["cinema", "mall", "cellar", "arena"])
        assert sources(items) == [("archive", "item"), ("records", "popular")]


def test_picks_that_nobody_has_in_common_give_a_personal_list(city):
    picks = [{"venue_id": "records"}, {"venue_id": "archive"}]
    items = city.post("/v1/recommendations", json={"visits": picks, "n": 3}).json()["items"]
    assert sources(items) == [("cellar", "item"), ("jazz", "item"), ("books", "item")]


@pytest.mark.parametrize("limit", ["MOST_VISITS", "MOST_USERS"])
def test_in_a_crowd_it_keeps_to_quiet_venues_and_close_users(city, monkeypatch, limit):
    monkeypatch.setattr(cooccurrence, limit, 2)
    expected = {"MOST_VISITS": ["cellar", "archive"], "MOST_USERS": []}[limit]
    assert [id_ for id_, source in sources(recommended(city, "me")) if source == "item"] == expected


@pytest.mark.parametrize("asked", [{}, {"category": "Museum"}])
def test_the_order_is_that_of_the_item_strategy(graph, api, asked):
    town.load_town(graph)
    by_item = recommended(api, "sipper0", strategy="item", n=500)
    scores = {one["venue_id"]: one["score"] for one in by_item if one["source"] == "item"}
    items = recommended(api, "sipper0", min_common=100, n=500, **asked)
    found = [scores[id_] for id_, source in sources(items) if source == "item"]
    assert len(found) > 5
    assert found == sorted(found, reverse=True)
    assert not scores.keys() & {id_ for id_, source in sources(items) if source == "popular"}
