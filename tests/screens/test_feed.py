"""The feed, through its routes, on a town where the right answers are known by construction."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import venuerec
from tests.screens.feed_town import ABROAD, EAST, MORNING, NIGHT, UNVISITED, VENUES, WEST, load_feed_town
from tests.support import check_in, ids, say, served, train
from venuerec.cypher.reset import reset_store
from venuerec.domain.chains import chain_of, namesakes_of

SEEDS = range(8)


@pytest.fixture(scope="module")
def untrained(store, tmp_path_factory):
    """A service of its own, as the feed would take up a model that another test has trained."""
    reset_store(store)
    load_feed_town(store)
    with served(store.address, models=tmp_path_factory.mktemp("models")) as client:
        yield client


@pytest.fixture
def town(untrained):
    """What a test tells it of a user other than Ada stays."""
    yield untrained
    for rule in untrained.get("/v1/rules").json()["items"]:
        untrained.delete(f"/v1/rules/{rule['name']}")


def answer(client, user="ada", **options):
    response = client.get(f"/v1/users/{user}/feed", params={"at": MORNING} | options)
    assert response.status_code == 200, response.text
    return response.json()


def feed(client, user="ada", **options):
    return answer(client, user, **options)["items"]


def categories(items):
    return Counter(item["category"] for item in items)


def set_rule(client, name, **terms):
    assert client.put(f"/v1/rules/{name}", json=terms).is_success


def test_it_favours_what_is_near(town):
    for near, side in ((WEST, 8.0), (EAST, 8.1)):
        items = feed(town, near=near)
        assert sum(item["longitude"] == side for item in items) >= 8
        assert "near" in items[0]["why"]
        assert " m away" in items[0]["reason"]


def test_someone_who_is_out_gets_closer_venues(town):
    def km(at):
        return sum(item["distance_km"] for item in feed(town, "user3", near=EAST, at=at, n=30, seed=1))

    check_in(town, "user3", "west-cafe0", time="2024-06-04T07:30+02:00")
    assert km(MORNING) < km("2024-06-11T08:30+02:00") == km("2024-05-28T08:30+02:00")


@pytest.mark.parametrize("where", [{}, {"near": EAST}])
def test_it_favours_what_people_do_at_that_hour(town, where):
    morning, night = feed(town, n=6, **where), feed(town, n=6, at=NIGHT, **where)
    assert set(categories(morning)) == {"Café", "Bakery"}
    assert set(categories(night)) == {"Bar", "Pub"}
    assert all("usual_hour" in item["why"] for item in morning + night)


def test_nothing_is_a_usual_choice_when_nobody_is_out(town):
    for hour in range(1, 6):
        assert not any("usual_hour" in item["why"] for item in feed(town, at=f"2024-06-04T0{hour}:30+02:00"))


def test_it_drops_what_is_shut_by_the_venues_own_clocks(town):
    assert "early" in ids(feed(town, near=WEST))
    assert "early" not in ids(feed(town, at="2024-06-04T09:00+02:00", n=1000))
    abroad = {"near": ABROAD, "radius_km": 5}
    assert len(feed(town, at="2024-06-04T10:00Z", **abroad)) == 3
    assert answer(town, at="2024-06-04T20:00Z", **abroad) == {
        "user_id": "ada", "known_user": True, "strategy": "cosine", "items": [],
        "at": "2024-06-05T05:00:00+09:00", "time_zone": "Asia/Tokyo", "seed": "2024-06-05",
    }  # fmt: skip


@pytest.mark.parametrize("where", [{}, {"near": WEST}, {"near": WEST, "radius_km": 50}])
def test_the_whole_feed(town, where):
    """Each venue and chain once, the unnamed last, and nothing that is visited, private or shut."""
    listed = ids(feed(town, n=1000, **where))
    assert len(listed) == len(set(listed))
    assert sum(id_.startswith("chain") for id_ in listed) == 1
    assert sorted(listed[-2:]) == ["nameless0", "nameless1"]
    left_out = {
        id_ for id_ in VENUES | UNVISITED if id_ not in listed and not id_.startswith(("chain", "abroad"))
    }
    assert left_out == {"west-cafe0", "west-bar0", "west-bakery1", "east-pub1", "home", "new-shut"}


def test_it_spreads_categories(town):
    assert categories(feed(town, near=WEST, n=6))["Bakery"] >= 2  # though the best are all cafés
    assert set(categories(feed(town, near=WEST, n=5, max_per_category=1)).values()) == {1}


@pytest.mark.parametrize("where", [{}, {"near": WEST}])
def test_pages_of_one_seed_fit_together(town, where):
    set_rule(town, "museums", pin=12, category=["Museum"])
    set_rule(town, "pubs", boost=3, category=["Pub"])
    whole = feed(town, n=160, seed="a", **where)
    pages = [feed(town, n=23, offset=offset, seed="a", **where) for offset in range(0, 160, 23)]
    assert [item for page in pages for item in page] == whole
    assert ids(feed(town, n=160, seed="b", **where)) != ids(whole)


def test_the_seed_is_the_day(town):
    assert answer(town) == answer(town, seed="2024-06-04")
    assert ids(feed(town)) != ids(feed(town, at="2024-06-11T08:30+02:00"))


def test_it_sinks_what_was_shown_with_no_response(town):
    def rank(venue):
        return ids(feed(town, "user1", near=EAST, n=1000, include_visited=True)).index(venue)

    def ago(**span):
        return (datetime.now(UTC) - timedelta(**span)).isoformat()

    twice, thrice, viewed, long_ago, paging = ids(feed(town, "user1", near=EAST, include_visited=True))[:5]
    for venue, days in ((twice, [1, 2]), (thrice, [1, 2, 3]), (viewed, [1, 2, 3]), (long_ago, [1, 40, 41])):
        say(town, *(("user1", venue, "shown", ago(days=day)) for day in days))
    say(town, *(("user1", paging, "shown", ago(hours=hours)) for hours in (0.1, 24, 48)))
    say(town, ("user1", viewed, "view", ago(days=1.5)))
    assert max(map(rank, (twice, viewed, long_ago, paging))) < 7 < rank(thrice)
    say(town, *(("user1", paging, "shown", ago(minutes=minutes)) for minutes in (1, 2)))
    assert rank(paging) > rank(thrice)


@pytest.mark.parametrize("where", [{}, {"near": WEST}])
def test_fresh_venues_follow_when_a_hundred_were_passed_over(town, where):
    user = f"user{4 + len(where)}"
    passed = ids(feed(town, user, n=100, include_visited=True, **where))
    say(
        town, *((user, venue, "shown", f"2024-06-02T{hour:02}:00Z") for venue in passed for hour in range(12))
    )
    assert not set(passed) & set(ids(feed(town, user, n=5, include_visited=True, **where)))


def test_a_fitting_new_venue_gets_a_place_now_and_then(town):
    places = set()
    for seed in SEEDS:
        items = feed(town, near=WEST, n=20, seed=seed)
        [(place, new)] = [(place, item) for place, item in enumerate(items) if item["source"] == "new"]
        assert (new["venue_id"], new["why"][0]) == ("new-cafe", "new")
        places.add(place)
    assert len(places) > 2
    assert min(places) >= 3
    assert "new-cafe" not in ids(feed(town, near=WEST, n=20, at=NIGHT))
    assert "new-cafe" not in ids(feed(town, near=WEST, n=1000, exclude="new-cafe"))


def test_reasons_name_the_users_own_venues_but_never_a_home(town):
    items = feed(town, n=100)
    openings = {(item["category"], item["reason"].split(";")[0]) for item in items}
    assert ("Café", "Because you went to West0Cafe") in openings
    assert {said for category, said in openings if category == "Museum"} == {"Suits the places you go to"}
    assert all(item["why"] and item["reason"] for item in feed(town, n=1000))
    assert "Ada's flat" not in json.dumps(items)
    assert feed(town, "stranger")[0]["why"] == ["popular", "usual_hour"]


@pytest.mark.parametrize("where", [{}, {"near": WEST}])
def test_rules_move_venues(town, where):
    set_rule(town, "boost", boost=100, venue_ids=["west-bakery13"])
    set_rule(town, "pin", pin=2, venue_ids=["chain3"])
    set_rule(town, "over", pin=1, venue_ids=["west-pub3"], ends="2024-06-01T00:00Z")
    items = feed(town, n=100, **where)
    assert [(item["venue_id"], item["why"][0]) for item in items if item.get("promoted")] == [
        ("west-bakery13", "promoted"),
        ("chain3", "promoted"),
    ]
    assert [place for place, id_ in enumerate(ids(items), 1) if id_.startswith("chain")] == [2]


def test_no_rule_lifts_privacy_a_dislike_a_filter_or_the_hours(town):
    say(town, ("user2", "chain0", "dislike"))
    barred = ["home", "chain0", "west-museum1", "new-shut", "abroad0"]
    for venue in barred:
        set_rule(town, f"pin-{venue}", pin=1, venue_ids=[venue])
    set_rule(town, "boost", boost=100, venue_ids=barred)
    options = {"exclude_category": "Museum", "include_visited": True, "at": "2024-06-04T12:00+02:00"}
    assert not set(barred[:4]) & set(ids(feed(town, "user2", n=1000, **options)))
    assert not set(barred) & set(ids(feed(town, "user2", n=50, near=WEST, **options)))


def test_a_posted_history_or_only_liked_categories(town):
    def posted(**body):
        response = town.post("/v1/feed", params={"at": "2024-06-04T17:00+02:00"}, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    for where in ({}, {"near": EAST}):
        liked = posted(liked_categories=["Pub"], **where)["items"]
        assert categories(liked)["Pub"] > categories(posted(**where)["items"])["Pub"]
        assert all(("liked_category" in item["why"]) == (item["category"] == "Pub") for item in liked)
    visits = [{"venue_id": "west-cafe0"}, {"venue_id": "west-bar0"}]
    found = posted(visits=visits, feedback=[{"venue_id": "west-pub1", "kind": "dislike"}], n=1000)
    assert (found["user_id"], found["items"][0]["source"]) == (None, "cosine")
    assert not {"west-cafe0", "west-bar0", "west-pub1"} & set(ids(found["items"]))
    assert "Did you mean 'Museum'" in posted(liked_categories=["Musuem"])["message"]
    assert town.post("/v1/feed", json={"liked_category": ["Pub"]}).status_code == 422


def test_the_read_key_may_post_a_feed_but_no_feedback(town, store):
    with served(store.address, api_key="f" * 32, read_key="r" * 32) as keyed:
        keyed.headers["Authorization"] = "Bearer " + "r" * 32
        assert keyed.post("/v1/feed", json={}).status_code == 200
        assert keyed.post("/v1/feedback", json=[]).status_code == 403


def test_the_command_and_python_give_the_routes_feed(town, store, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("VENUEREC_MODELS", str(tmp_path))
    served_ = feed(town, near=WEST, liked_categories="Pub")
    arguments = "feed", "ada", "--near", WEST, "--at", MORNING, "--liked-categories", "Pub"
    assert ids(json.loads(cli(*arguments, "--json").stdout)["items"]) == ids(served_)
    assert served_[0]["title"] in cli(*arguments).stdout
    with venuerec.open(neo4j_uri=store.address.uri, neo4j_password=store.address.password) as db:
        frame = db.feed("ada", near=(50, 8), at=datetime.fromisoformat(MORNING), liked_categories="Pub")
        assert len(db.feed(liked_categories=["Pub", "Bar"])) == 10
    assert frame["reason"].tolist() == [item["reason"] for item in served_]
    assert (frame.attrs["time_zone"], frame["promoted"].any()) == ("Europe/Berlin", False)


def test_busy_hours_give_no_one_visitor_away(town):
    def hours(venue):
        return town.get(f"/v1/venues/{venue}/hours", params={"at": NIGHT}).json()

    before = hours("early")
    assert (before["open"], before["based_on"], before["time_zone"]) == (False, "venue", "Europe/Berlin")
    assert [day.index(max(day)) for day in before["busy"]] == [8] * 7
    for day in (4, 5):
        town.post(
            "/v1/checkins", json={"user_id": "owl", "venue_id": "early", "time": f"2024-05-0{day}T01:00Z"}
        )
    assert hours("early") == before
    assert (hours("new-cafe")["based_on"], hours("new-cafe")["open"]) == ("category", None)
    assert hours("home")["busy"] is hours("new-garage")["busy"] is None
    assert town.get("/v1/venues/none/hours").status_code == 404


def test_it_ranks_by_the_most_accurate_strategy_that_is_ready(town, store, tmp_path):
    with served(store.address, models=tmp_path) as client:
        assert answer(client)["strategy"] == "cosine"
        train(store, ["blend"], "rehearsals=0", models=tmp_path)
        found = answer(client, near=WEST)
        assert (found["strategy"], found["items"][0]["source"]) == ("blend", "blend")
        assert answer(client, strategy="item")["strategy"] == "item"
        client.put("/v1/venues/later", json={"name": "Later", "latitude": 35, "longitude": 139})
        assert "later" in ids(feed(client, near=ABROAD, radius_km=5, at="2024-06-04T10:00Z"))
        client.delete("/v1/venues/later")
    assert town.get("/v1/users/ada/feed?strategy=als").status_code == 409


def test_chains():
    assert len({chain_of(name) for name in ("Dunkin'", "Dunkin’ Donuts", "DUNKIN (Penn Station)")}) == 1
    assert (
        len({chain_of(name) for name in ("Bar 1", "Bar 2", "Coffee", "The Coffee Bean", "???", "!!!")}) == 6
    )
    assert chain_of("Filiale Nord", [("brand", "Aldi")]) == chain_of("ALDI")
    assert namesakes_of("AMC Empire 25", "Cinema") == namesakes_of("AMC Village 7", "Cinema") == "amc"
    assert not namesakes_of("Museum of Sex", "Art Museum")
