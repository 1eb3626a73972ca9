"""Variants that differ in options or in their screen."""

import json

import pytest

from tests.recommend.town import HOME, load_town
from tests.support import ROOT, ids, recommended
from venuerec.cypher.reset import reset_store

TRIAL = "/v1/experiments/trial"
USERS = [f"sipper{number}" for number in range(6)]
AT = "2026-01-05T12:00:00Z"


@pytest.fixture
def api(api, graph):
    load_town(graph)
    return api


def start(api, *variants):
    response = api.put(TRIAL, json={"variants": variants})
    assert response.status_code == 200, response.text
    return response.json()


def answers(api, screen, **options):
    """One user's of each variant."""
    asked = {"experiment": "trial", **options}
    found = [api.get(f"/v1/users/{user}/{screen}", params=asked).raise_for_status().json() for user in USERS]
    return {answer["variant"]: answer for answer in found}


def test_a_variant_s_options_replace_the_request_s_but_lift_no_exclusion(api):
    options = {"neighbours": 3, "n": 20, "exclude_category": ["Café"], "radius_km": 6}
    start(api, {}, {"name": "few", "options": options})
    asked = {"n": 4, "exclude_category": "Bar", "weighting": "binary"}
    both = options | {"exclude_category": ["Bar", "Café"], "weighting": "binary"}
    found = answers(api, "recommendations", **asked)
    assert found["default"]["items"] == recommended(api, found["default"]["user_id"], **asked)
    anywhere = {name: value for name, value in both.items() if name != "radius_km"}
    assert found["few"]["items"] == recommended(api, found["few"]["user_id"], **anywhere)
    few = answers(api, "recommendations", near="50,8.1", **asked)["few"]
    assert few["items"] == recommended(api, few["user_id"], near="50,8.1", **both) != []
    path = f"/v1/users/{few['user_id']}/recommendations/cafe59?experiment=trial"
    assert api.get(path).json()["status"] == "filtered"


def test_either_route_serves_either_screen_in_its_own_shape(api):
    start(api, {"screen": "recommendations"}, {"screen": "feed", "options": {"seed": 7, "at": AT}})
    for route in ("recommendations", "feed"):
        found = answers(api, route, near=HOME)
        plain, fed = found["recommendations"], found["feed"]
        assert ids(plain["items"]) == ids(recommended(api, plain["user_id"], near=HOME))
        feed = api.get(f"/v1/users/{fed['user_id']}/feed", params={"near": HOME, "seed": 7, "at": AT}).json()
        assert fed == feed | {"variant": "feed"}
    assert (plain.keys(), plain["items"][0].keys()) == (fed.keys(), fed["items"][0].keys())
    assert sum(variant["lists"] for variant in api.get(TRIAL).json()["variants"]) == 2 * len(USERS)
    assert api.get(f"/v1/users/{fed['user_id']}/recommendations/bar00?experiment=trial").status_code == 422
    assert api.post("/v1/feed", json={"experiment": "trial"}).status_code == 422
    api.post(TRIAL + "/stop")
    assert "variant" not in api.get("/v1/users/sipper0/feed?experiment=trial").json()


def test_a_variant_with_no_screen_takes_the_one_asked_for(api):
    start(api, {"strategy": "popular"}, {"name": "bars", "options": {"liked_categories": ["Bar"]}})
    found = answers(api, "feed")
    assert (found["popular"]["strategy"], found["bars"]["items"][0]["category"]) == ("popular", "Bar")
    plain = answers(api, "recommendations")["bars"]
    assert plain["items"] == recommended(api, plain["user_id"])


def test_wrong_options_are_refused_at_the_start(api):
    for variant, complaint in [
        ({"options": {"neighbors": 5}}, "the nearest is neighbours"),
        ({"options": {"neighbours": 0}}, "neighbours"),
        ({"options": {"strategy": "item"}}, "beside options"),
        ({"options": {"ip": "192.0.2.1"}}, "cannot set ip"),
        ({"options": {"seed": 1}, "screen": "recommendations"}, "cannot set seed"),
        ({"screen": "map", "options": {"n": 5}}, "screen"),
    ]:
        response = api.put(TRIAL, json={"variants": [{"name": "control"}, variant]})
        assert (response.status_code, complaint in response.json()["detail"]) == (422, True), response.text
    assert api.get(TRIAL).status_code == 404


def test_the_command_and_the_route_state_the_same_and_a_backup_keeps_it(api, graph, cli):
    assignments = ["a.b.neighbours=5", "a.b.exclude-category=Bar", "a.b.exclude_category=Museum"]
    arguments = ["recommendations:2", "a.b=feed/item", *(f"--set={one}" for one in assignments)]
    assert "feed item" in cli("experiment", "start", "trial", *arguments).stdout
    options = {"neighbours": 5, "exclude_category": ["Bar", "Museum"]}
    variants = [
        {"screen": "recommendations", "weight": 2},
        {"name": "a.b", "screen": "feed", "strategy": "item"},
    ]
    report = start(api, variants[0], variants[1] | {"options": options})
    assert report["variants"][1]["options"] == options
    assert api.put(TRIAL, json={"variants": variants}).status_code == 409
    assert (
        "fits no variant" in cli("experiment", "start", "x", "item", "feed", "--set=b.n=1", ok=False).stderr
    )
    cli("backup", "all.zip")
    reset_store(graph)
    cli("restore", "all.zip")
    assert api.get(TRIAL).json() == report
    for command in ("feed", "recommend"):
        assert "variant" in json.loads(cli(command, "sipper0", "--experiment", "trial", "--json").stdout)


def test_an_experiment_that_0_2_0_stored_goes_on(graph, client, cli):
    cli("restore", ROOT / "tests/data/backup-0.2.0.zip")
    (report,) = client.get("/v1/experiments").json()["items"]
    stated = [{name: one[name] for name in ("name", "strategy", "weight")} for one in report["variants"]]
    assert [(one["screen"], one["options"]) for one in report["variants"]] == [(None, {})] * len(stated)
    assert client.put(f"/v1/experiments/{report['name']}", json={"variants": stated}).json() == report
    answer = client.get("/v1/users/007/feed", params={"experiment": report["name"]}).json()
    assert answer["strategy"] == {one["name"]: one["strategy"] for one in stated}[answer["variant"]]
