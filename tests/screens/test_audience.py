"""A venue's audience, in a town of café people, bar people and people far away."""

import json

import pytest

from tests.recommend.town import VISITS, load_town
from tests.support import check_in, say, served


@pytest.fixture
def api(api, graph):
    load_town(graph)
    return api


def audience(api, venue, **options):
    response = api.get(f"/v1/venues/{venue}/audience", params={"n": 1000} | options)
    assert response.status_code == 200, response.text
    return [item["user_id"] for item in response.json()["items"]]


def test_it_holds_those_with_the_taste_who_have_not_been(api, cli):
    for venue, crowd in ("cafe07", "sipper"), ("bar07", "drinker"):
        users = audience(api, venue)
        fitting = {user for user, own in VISITS.items() if user.startswith(crowd) and venue not in own}
        assert set(users[: len(fitting)]) == fitting
        assert not [user for user in users if venue in VISITS[user] or user.startswith(("local", "sailor"))]
    assert audience(api, "bar07", n=3, offset=2) == users[2:5]
    items = api.get("/v1/venues/bar07/audience").json()["items"]
    assert items[0]["score"] == 1 > items[-1]["score"] > 0
    assert json.loads(cli("audience", "bar07", "--json").stdout)["items"] == items
    assert users[0] in cli("audience", "bar07").stdout


def test_a_new_venue_has_one_by_its_place_and_its_category(api):
    between = {"latitude": 50.01, "longitude": 8.025}
    for venue, facts, crowd in [
        ("new-bar", {"category": "Bar"} | between, "drinker"),
        ("new-cafe", {"category": "Café"} | between, "sipper"),
        ("far-off", {"latitude": 35, "longitude": 139.02}, "local"),
        ("unplaced", {"category": "Beach"}, "sailor"),
    ]:
        api.put(f"/v1/venues/{venue}", json=facts).raise_for_status()
        assert {user.rstrip("0123456789") for user in audience(api, venue, n=5)} == {crowd}
    api.put("/v1/venues/bare", json={}).raise_for_status()
    assert audience(api, "bare") == []


def test_recent_visits_count_more(api):
    for user, time in ("a-lapsed", "2023-01-01"), ("b-active", "2024-01-01"), ("c-active", "2024-01-01"):
        check_in(api, user, "east-isle", time=time)
    assert audience(api, "west-isle") == ["b-active", "c-active", "a-lapsed"]


def test_who_dislikes_or_dismissed_it_is_left_out_and_who_saved_it_is_not(api):
    disliking, dismissing, rating, erased, *_, saving = before = audience(api, "cafe07")
    say(api, (disliking, "cafe07", "dislike"), (rating, "cafe07", 5), (saving, "cafe07", "save"))
    api.put(f"/v1/users/{dismissing}/dismissals/cafe07").raise_for_status()
    api.delete(f"/v1/users/{erased}").raise_for_status()
    after = audience(api, "cafe07")
    assert set(before) - set(after) == {disliking, dismissing, rating, erased}
    assert after[-1] != saving


def test_a_private_venue_has_none_and_the_read_key_gets_none(api, graph):
    answer = api.get("/v1/venues/flat/audience").json()
    assert (answer["items"], "private" in answer["message"]) == ([], True)
    assert api.get("/v1/venues/nowhere/audience").status_code == 404
    with served(graph.address, api_key="f" * 32, read_key="r" * 32) as keyed:

        def status(key, path):
            return keyed.get(path, headers={"Authorization": "Bearer " + key * 32}).status_code

        assert status("f", "/v1/venues/cafe07/audience") == 200
        assert status("r", "/v1/venues/cafe07/audience?n=1") == 403
        assert status("r", "/v1/venues/a%2Fb/audience") == 403
        assert status("r", "/v1/venues/audience") == 404
