"""What rules do to the feed, beside one another and on another worker."""

import pytest

from tests.recommend.town import load_town
from tests.support import check_in, ids, load_text, served

AT = "2026-01-05T12:00:00Z"


@pytest.fixture
def api(api, graph):
    load_town(graph)
    return api


def put(api, name, **body):
    api.put(f"/v1/rules/{name}", json=body).raise_for_status()


def feed(api, **options):
    return api.get("/v1/users/sipper0/feed", params={"at": AT} | options).raise_for_status().json()["items"]


def promoted(api, **options):
    return {
        place: item["venue_id"] for place, item in enumerate(feed(api, **options), 1) if "promoted" in item
    }


def test_another_worker_follows_every_change_in_its_next_answer(api, graph):
    with served(graph.address) as other:
        assert promoted(other) == {}
        for place in (1, 5):
            put(api, "fair", pin=place, venue_ids=["bar50"])
            assert promoted(other) == {place: "bar50"}
        api.post("/v1/venues/bar51/merge", json={"from": "bar50"}).raise_for_status()
        assert promoted(other) == {5: "bar51"}
        api.delete("/v1/venues/bar51").raise_for_status()
        assert promoted(other) == {}
        put(api, "fair", pin=2, category=["Zoo"])
        load_text(graph, "user_id,venue_id,name,category\nbo,zoo,The Zoo,Zoo\ncy,zoo,The Zoo,Zoo")
        assert promoted(other) == {2: "zoo"}
        api.delete("/v1/rules/fair").raise_for_status()
        assert promoted(other) == {}


def test_a_private_venue_is_pinned_only_once_it_is_public(api):
    put(api, "fair", pin=1, venue_ids=["office"])
    assert promoted(api, include_everyday=True) == {}
    for number in range(3):
        check_in(api, f"clerk{number}", "office")
    assert (promoted(api), promoted(api, include_everyday=True)) == ({}, {1: "office"})


def test_it_holds_from_its_start_to_just_before_its_end(api):
    put(api, "fair", pin=1, venue_ids=["bar50"], starts="2026-01-05T13:00+01:00", ends="2026-01-06")
    times = "2026-01-05T11:59:59Z", AT, "2026-01-05T23:59:59Z", "2026-01-06T00:00:00Z"
    assert [bool(promoted(api, at=time)) for time in times] == [False, True, True, False]


def test_pins_share_out_positions_and_take_the_user_s_best(api):
    best = ids(feed(api))[0]
    put(api, "b", pin=3, venue_ids=["bar50"])
    put(api, "a", pin=3, venue_ids=["bar51"])
    put(api, "c", pin=3, venue_ids=["bar51"])
    put(api, "d", pin=12, venue_ids=["bar52", best])
    assert promoted(api, n=20) == {3: "bar51", 4: "bar50", 12: best}
    assert promoted(api, offset=10) == {2: best}
    assert promoted(api, candidate=["bar50", "bar53"]) == {2: "bar50"}


def test_boosts_multiply_and_one_below_1_sinks_unmarked(api):
    first = ids(plain := feed(api, n=30))[0]
    put(api, "down", boost=0.1, venue_ids=[first])
    assert (ids(feed(api, n=100)).index(first) > 5, promoted(api, n=100)) == (True, {})
    put(api, "up", boost=10, venue_ids=[first])
    assert ids(feed(api, n=30)) == ids(plain)
