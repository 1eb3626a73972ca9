"""One list for several people, in a town of café people and bar people."""

import json

import numpy as np
import pytest

from tests.recommend.town import AWAY, LISTABLE, UNLISTABLE, VISITS, load_town
from tests.support import ids, say, served, train
from venuerec.app.screens.fairness import OWN_BEST, fair_order

GROUP = "/v1/recommendations/group"
PAIR = ["sipper0", "drinker0"]


@pytest.fixture
def api(api, graph):
    load_town(graph)
    return api


def ask(api, users, **options):
    response = api.post(GROUP, json={"user_ids": users, **options})
    assert response.status_code == 200, response.text
    return response.json()


def listed(api, users, **options):
    return ids(ask(api, users, **options)["items"])


@pytest.mark.parametrize("strategy", [None, "cosine", "item"])
def test_one_against_nine_is_not_left_out(api, strategy):
    users = [*(f"local{n}" for n in range(9)), "drinker0"]
    assert any(
        venue.startswith("bar") for venue in listed(api, users, include_visited=True, strategy=strategy)
    )
    first = listed(api, PAIR, n=2, strategy=strategy)
    assert sorted(venue[:3] for venue in first) == ["bar", "caf"]


def test_each_member_has_one_of_their_best_among_as_many_places_as_there_are_members(api):
    index, rng = api.service.recommender.index.current(), np.random.default_rng(0)
    venues = np.arange(100)
    for members in (2, 5, 10):
        # All but the last agree, and the last rather likes what they like, so that it seems to do.
        liking = np.tile(rng.random(100) ** 8, (members, 1))
        liking[-1] = np.where(liking[0] > 0.01, 0.9, 0.9 + rng.random(100) / 10)
        order = list(fair_order(index, venues, liking))
        assert sorted(order) == venues.tolist()
        assert all(set(np.argsort(-own)[:OWN_BEST]) & set(order[:members]) for own in liking)


def test_it_holds_nothing_that_any_member_refuses_and_gives_no_reasons(api):
    disliked, dismissed, rated_low, *_ = listed(api, PAIR)
    say(api, ("sipper0", disliked, "dislike"), ("drinker0", rated_low, 1))
    api.put(f"/v1/users/drinker0/dismissals/{dismissed}").raise_for_status()
    visited, refused = {*VISITS["sipper0"], *VISITS["drinker0"]}, {disliked, dismissed, rated_low}
    assert set(listed(api, PAIR, n=1000)) == LISTABLE - visited - refused
    answer = ask(api, [*PAIR, "sipper1"], n=1000, include_visited=True, strategy="cosine")
    assert set(ids(answer["items"])) == LISTABLE - refused
    assert not any(item["because"] for item in answer["items"])
    assert not [venue for venue in UNLISTABLE if venue in json.dumps(answer)]


def test_pages_fit_together_in_any_order_of_members(api):
    api.post("/v1/users/sipper0/merge", json={"from": "sailor"}).raise_for_status()
    assert ask(api, ["sailor", "drinker0", "sipper0"])["user_ids"] == PAIR
    whole = listed(api, PAIR, n=30)
    pages = [listed(api, PAIR[::-1], offset=offset) for offset in (0, 10, 20)]
    assert [venue for page in pages for venue in page] == whole


def test_filters_places_hours_and_chains(api):
    assert {item["category"] for item in ask(api, PAIR, category=["Museum"])["items"]} == {"Museum"}
    assert len({item["category"] for item in ask(api, PAIR, n=4, max_per_category=1)["items"]}) == 4
    assert all(item["distance_km"] < 5 for item in ask(api, PAIR, near=AWAY)["items"])
    assert listed(api, PAIR, near="0,0.1", radius_km=1) == []
    shut, *branches = listed(api, PAIR, n=4)
    api.patch(f"/v1/venues/{shut}", json={"hours": "10:00-12:00"}).raise_for_status()
    for branch in branches:
        api.patch(f"/v1/venues/{branch}", json={"name": "Same Again"}).raise_for_status()
    morning, evening = (listed(api, PAIR, n=50, at=f"2026-01-05T{hour}:00+01:00") for hour in (11, 20))
    assert (shut in morning, shut in evening, len(set(branches) & set(evening))) == (True, False, 1)
    found = api.post(GROUP + "?format=geojson&n=3", json={"user_ids": PAIR}).json()
    assert len(found["features"]) == 3


def test_strangers_and_bad_requests(api):
    answer = ask(api, ["sipper0", "nobody"])
    assert (answer["known_user"], answer["message"]) == (False, "There is no user 'nobody'.")
    assert {item["source"] for item in ask(api, ["nobody", "else"])["items"]} == {"popular"}
    for body in {"user_ids": []}, {"user_ids": list(range(51))}, {"user_ids": PAIR, "experiment": "x"}:
        assert api.post(GROUP, json=body).status_code == 422


def test_a_small_group_gets_blend_once_it_is_trained(api, graph, tmp_path, cli):
    answer = ask(api, PAIR)
    assert answer["strategy"] == "walk"
    assert json.loads(cli("group", *PAIR, "--json").stdout) == answer
    assert answer["items"][0]["title"] in cli("group", *PAIR).stdout
    train(graph, ["blend"], "rehearsals=50", models=tmp_path)
    with served(graph.address, models=tmp_path, read_key="r" * 32) as trained:
        trained.headers["Authorization"] = "Bearer " + "r" * 32
        assert ask(trained, PAIR)["strategy"] == "blend"
        assert ask(trained, list(VISITS)[:5])["strategy"] == "walk"
