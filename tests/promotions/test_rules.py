"""Storing rules: routes, commands, and all that can happen to the graph around them."""

import json

import pytest

from tests.recommend.town import BARS, CAFES, load_town
from tests.support import ROOT, served
from venuerec.cypher import promotions
from venuerec.cypher.reset import reset_store


@pytest.fixture
def api(api, graph):
    load_town(graph)
    return api


def put(api, name, **body):
    response = api.put(f"/v1/rules/{name}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def rules(api):
    return {one["name"]: one for one in api.get("/v1/rules").json()["items"]}


def test_a_rule_is_stored_replaced_and_deleted(api):
    first = put(api, "fair", pin=3, venue_ids=["bar01", "bar01", "flat"], ends="2099-01-01T02:00+02:00")
    assert api.get("/v1/rules/fair").json() == first
    assert (first["venue_ids"], first["venues"], first["state"]) == (["bar01", "flat"], 1, "active")
    assert first["ends"] == "2099-01-01T02:00:00+02:00"
    second = put(api, "fair", boost=2, category=["Café"], where=["city:Köln"], starts="2099-01-01")
    assert rules(api) == {"fair": second}
    assert (second["pin"], second["venue_ids"], second["ends"]) == (None, None, None)
    assert (second["venues"], second["state"]) == (len(CAFES), "scheduled")
    assert put(api, "old", boost=2, category=["Bar"], ends="2001-01-01")["state"] == "ended"
    assert "'Museum'" in put(api, "slip", boost=2, category=["Musuem"])["message"]
    assert [api.delete("/v1/rules/fair").status_code for _ in range(2)] == [204, 404]
    assert api.get("/v1/rules/fair").status_code == 404


def test_bad_rules_are_refused_and_change_nothing(api, monkeypatch):
    kept = put(api, "fair", pin=1, venue_ids=["bar01"])
    for body, complaint in [
        ({"venue_ids": ["bar01"]}, "either boost or pin"),
        ({"venue_ids": ["bar01"], "pin": 1, "boost": 2}, "either boost or pin"),
        ({"boost": 2}, "name its venues"),
        ({"boost": 2, "category": []}, "name its venues"),
        ({"boost": 0, "category": ["Bar"]}, "boost"),
        ({"pin": 0, "category": ["Bar"]}, "pin"),
        ({"pin": 1, "near": "50,8"}, "radius_km"),
        ({"pin": 1, "venue_ids": ["bar01", "nowhere"]}, "no venue 'nowhere'"),
        ({"pin": 1, "category": ["Bar"], "starts": "2030-01-02", "ends": "2030-01-01"}, "end after"),
        ({"pin": 1, "category": ["Bar"], "include_visited": True}, "unknown field"),
    ]:
        response = api.put("/v1/rules/fair", json=body)
        assert (response.status_code, complaint in response.json()["detail"]) == (422, True), response.text
    monkeypatch.setattr(promotions, "MOST_PROMOTIONS", 1)
    assert api.put("/v1/rules/more", json={"pin": 1, "category": ["Bar"]}).status_code == 409
    assert rules(api) == {"fair": kept}
    put(api, "fair", pin=2, category=["Bar"])


def test_the_read_key_changes_no_rule(api, graph):
    put(api, "fair", pin=1, venue_ids=["bar01"])
    with served(graph.address, api_key="f" * 32, read_key="r" * 32) as keyed:
        keyed.headers["Authorization"] = "Bearer " + "r" * 32
        assert keyed.put("/v1/rules/fair", json={"pin": 2, "category": ["Bar"]}).status_code == 403
        assert keyed.delete("/v1/rules/fair").status_code == 403
        assert rules(keyed)["fair"]["pin"] == 1


def test_a_rule_follows_a_merge_and_forgets_a_deleted_venue(api):
    put(api, "both", boost=2, venue_ids=["bar01", "bar02"])
    put(api, "one", boost=2, venue_ids=["bar01"], category=["Bar"])
    api.post("/v1/venues/bar02/merge", json={"from": "bar01"}).raise_for_status()
    put(api, "late", boost=2, venue_ids=["bar01", "bar02", "bar03"])
    assert [one["venue_ids"] for one in rules(api).values()] == [["bar02"], ["bar02", "bar03"], ["bar02"]]
    api.delete("/v1/venues/bar02").raise_for_status()
    api.put("/v1/venues/bar02", json={"name": "Another", "category": "Bar"}).raise_for_status()
    assert [(one["venue_ids"], one["venues"]) for one in rules(api).values()] == [
        ([], 0),
        (["bar03"], 1),
        ([], 0),
    ]


def test_rules_go_through_backup_reset_and_restore(api, graph, cli):
    put(api, "fair", pin=3, venue_ids=["bar01"], starts="2030-01-01T10:00:00.5-05:00")
    put(api, "near", boost=0.5, near="50,8", radius_km=1, where=["city:Köln"], exclude_category=["Bar"])
    put(api, "emptied", boost=2, venue_ids=["bar02"])
    api.delete("/v1/venues/bar02").raise_for_status()
    before = rules(api)
    cli("backup", "all.zip")
    reset_store(graph)
    assert rules(api) == {}
    cli("restore", "all.zip")
    assert rules(api) == before
    cli("check")
    reset_store(graph)
    cli("restore", ROOT / "tests/data/backup-0.2.0.zip")
    assert rules(api) == {}


def test_the_command(api, cli):
    assert "There are no rules" in cli("rule", "list").output
    assert "pin at 3" in cli("rule", "set", "fair", "bar01", "bar02", "--pin", 3).output
    made = cli("rule", "set", "bars", "--category", "Bar", "--bbox", "7,49,9,51", "--boost", 1.5, "--json")
    assert json.loads(made.stdout)["venues"] == len(BARS)
    assert json.loads(cli("rule", "list", "--json").stdout)["items"] == list(rules(api).values())
    assert "name its venues" in cli("rule", "set", "all", "--boost", 2, ok=False).output
    cli("rule", "delete", "fair")
    assert list(rules(api)) == ["bars"]
