"""Venues whose check-ins have stopped."""

from datetime import date, timedelta

import pytest

from tests.support import check_in, give_feedback, ids, load_text, recommended
from venuerec.app.index import sample
from venuerec.app.index.reading import LiveIndex, read_excerpt, read_index
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings

USERS = [f"u{n}" for n in range(20)]
LAST_DAY = 120
DORMANT = {"storm", "rink"}
ALIVE = {"cafe", "bar", "fair", "rare", "quiet"}


def log(rows):
    lines = [f"{user},{venue},{date(2012, 1, 1) + timedelta(day)}T12:00:00Z" for user, venue, day in rows]
    return "\n".join(["user_id,venue_id,time", *lines])


@pytest.fixture
def town(graph, api):
    rows = [(user, venue, day) for user in USERS for venue in ("cafe", "bar") for day in range(0, 121, 10)]
    rows += [(user, "storm", 30) for user in USERS[1:]]
    rows += [(user, "rink", 2 * n) for n, user in enumerate(USERS[1:])]  # a season
    rows += [(user, "fair", LAST_DAY - 14) for user in USERS[1:]]  # too recent to tell
    rows += [(user, "rare", 30) for user in USERS[1:3]]  # too few to tell
    rows += [(user, "quiet", 10 * n) for n, user in enumerate(USERS[1:9])]  # its pause may be chance
    load_text(graph, log(rows))
    return api


def listed(api, **asked):
    return set(ids(recommended(api, "stranger", **asked)))


def test_they_are_left_out_unless_asked_for(town):
    assert listed(town) == ALIVE
    assert listed(town, include_dormant=True) == ALIVE | DORMANT
    assert set(ids(recommended(town, "u0"))) == ALIVE - {"cafe", "bar"}
    assert town.get("/v1/users/u0/recommendations/storm").json()["status"] == "dormant"
    assert town.get("/v1/venues/storm").json()["dormant"]
    assert not DORMANT & set(ids(town.get("/v1/venues/cafe/similar").json()["items"]))


@pytest.mark.parametrize(("user", "time"), [("u0", None), ("u1", None), ("u1", "2012-04-29T10:00:00Z")])
def test_one_check_in_revives_a_venue_and_a_view_does_not(town, user, time):
    give_feedback(town, user, "storm", "view")
    assert listed(town) == ALIVE
    check_in(town, user, "storm", time=time, id="new")
    assert listed(town) == ALIVE | {"storm"}
    town.delete(f"/v1/users/{user}/checkins", params={"venue_id": "storm", "id": "new"})
    assert listed(town) == ALIVE


def test_a_gap_in_all_check_ins_is_no_silence(town, graph):
    load_text(graph, log((f"later{n}", "new", 3000) for n in range(8)))
    assert listed(town) >= {"cafe", "bar", "quiet", "new"}


@pytest.mark.parametrize("size", [sample.SAMPLE_USERS, 6])
def test_an_excerpt_and_an_updated_index_agree_with_a_new_one(town, graph, monkeypatch, size):
    monkeypatch.setattr(sample, "SAMPLE_USERS", size)
    live = LiveIndex(graph)
    town.delete(f"/v1/users/{max(live.current().sample.users)}")
    live.current()
    for n in range(8):
        check_in(town, f"new{n}", "cafe", time="2012-04-29T10:00:00Z")
        give_feedback(town, f"viewer{n}", "cafe", "view")
    assert live.current().sample.users == read_index(graph).sample.users
    for index in (live.current(), read_index(graph), read_excerpt(graph, ["u1", "u2", "u3"])):
        assert set(index.venues.ids.at(index.dormant.nonzero()[0])) == DORMANT
    once = Recommender(graph, Settings())
    assert ids(once.recommend_once("u0", RecommendationOptions(n=2))["items"]) == ["fair", "quiet"]
    assert once.index.latest is None
