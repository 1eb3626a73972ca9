"""Experiments from definition to report, over HTTP and on the command line."""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from tests.recommend.town import load_town
from tests.support import check_in, dump, ids, recommended, served
from venuerec.app.experiments import assignment
from venuerec.cypher.experiments import list_experiments, save_experiment, save_exposures, stream_exposures
from venuerec.cypher.reset import reset_store
from venuerec.cypher.users import save_users
from venuerec.domain.records import UserFacts
from venuerec.domain.values import DAY, now

SPRING = "/v1/experiments/spring"
VARIANTS = {"variants": [{"strategy": "cosine"}, {"strategy": "popular"}]}


@pytest.fixture
def api(api, graph):
    load_town(graph)
    assert api.put(SPRING, json=VARIANTS).status_code == 200
    return api


def total(api, field):
    return sum(variant[field] for variant in api.get(SPRING).json()["variants"])


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def test_a_user_keeps_their_variant_and_every_list_is_recorded(api):
    seen = set()
    for user in (f"sipper{number}" for number in range(8)):
        answers = [api.get(f"/v1/users/{user}/recommendations?experiment=spring").json() for _ in range(3)]
        assert answers[0] == answers[1] == answers[2]
        assert answers[0]["items"] == recommended(api, user, strategy=answers[0]["variant"])
        why = api.get(f"/v1/users/{user}/recommendations/bar00?experiment=spring").json()
        assert why["strategy"] == answers[0]["strategy"]
        seen.add(answers[0]["variant"])
    assert seen == {"cosine", "popular"}
    assert [total(api, field) for field in ("users", "lists", "shown")] == [8, 24, 80]


def test_a_visit_within_seven_days_is_credited_once(api, monkeypatch):
    api.put("/v1/users/stranger")
    monkeypatch.setattr(assignment, "now", lambda: now() - 7 * DAY)
    recommended(api, "stranger", experiment="spring")
    at_once, in_time, late, early, other_user, *_ = ids(recommended(api, "stranger", experiment="spring"))
    check_in(api, "stranger", late, time=in_days(0.01))
    check_in(api, "stranger", early, time=in_days(-7.01))
    check_in(api, "stranger", "east-isle", time=in_days(-6))
    check_in(api, "sailor", other_user, time=in_days(-6))
    assert total(api, "credited") == 0
    check_in(api, "stranger", at_once, time=in_days(-6.99))
    check_in(api, "stranger", at_once, time=in_days(-6.98))
    check_in(api, "stranger", in_time, time=in_days(-0.01))
    assert (total(api, "credited"), total(api, "converted_users")) == (2, 1)


def test_only_users_who_exist_count(api, graph, driver):
    assert recommended(api, "invented", experiment="spring")
    api.post("/v1/recommendations/batch", json={"user_ids": ["sailor", "made-up"], "experiment": "spring"})
    assert [exposure.user for exposure in stream_exposures(graph)] == ["sailor"]
    driver.execute_query(
        "MATCH (real:VenuerecExposure) CREATE (old:VenuerecExposure) "
        "SET old = real {.*, id: 'old', user: 'invented'}"
    )
    assert [total(api, field) for field in ("users", "lists")] == [1, 1]


def test_the_read_key_stores_nothing_but_the_lists_shown(api, graph, driver):
    def stored():
        query = "MATCH (n) WHERE NOT n:VenuerecExposure RETURN properties(n) ORDER BY elementId(n)"
        return driver.execute_query(query).records, dump(driver)

    with served(graph.address, api_key="full", read_key="read") as reader:
        reader.headers["Authorization"] = "Bearer read"
        before = stored()
        for path, methods in reader.get("/openapi.json").json()["paths"].items():
            for method, user in product(methods, ["sailor", "invented"]):
                filled = path.replace("{user_id}", user).replace("{venue_id}", "bar00")
                bodies = [{}, {"visits": [{"venue_id": "new"}]}, {"user_ids": [user]}]
                for body in bodies if method == "post" else [None]:
                    reader.request(method, re.sub(r"\{\w+\}", "spring", filled), json=body)
        assert list(stream_exposures(graph)) == []
        recommended(reader, "sailor", experiment="spring")
    assert stored() == before
    assert total(api, "lists") == 1


def test_a_planted_effect_reaches_the_report(api, graph):
    save_users(graph, [UserFacts(f"new{number}") for number in range(140)], unless_erased=False)
    asked = {"user_ids": [f"new{number}" for number in range(70)], "experiment": "spring", "n": 2}
    answers = api.post("/v1/recommendations/batch", json=asked).json()["items"]
    assert "too little data" in api.get(SPRING).json()["summary"]
    asked["user_ids"] = [f"new{number}" for number in range(70, 140)]
    answers += api.post("/v1/recommendations/batch", json=asked).json()["items"]
    visits = [
        {"user_id": answer["user_id"], "venue_id": answer["items"][0]["venue_id"]}
        for number, answer in enumerate(answers)
        if number % (2 if answer["variant"] == "popular" else 10) == 0
    ]
    api.post("/v1/checkins", json=visits)
    assert [one["summary"] for one in api.get("/v1/experiments").json()["items"]] == [
        "popular is better than cosine."
    ]


def test_erasing_a_user_erases_their_exposures(api, graph):
    api.put("/v1/users/stranger")
    for user in ("sipper0", "stranger", "sailor"):
        recommended(api, user, experiment="spring")
    assert [api.delete(f"/v1/users/{user}").status_code for user in ("sipper0", "stranger")] == [204, 204]
    assert [exposure.user for exposure in stream_exposures(graph)] == ["sailor"]


def test_a_stopped_experiment_serves_the_default_and_a_deleted_one_leaves_nothing(api, graph):
    recommended(api, "sipper0", experiment="spring")
    assert api.post(SPRING + "/stop").json()["stopped_at"]
    for number in range(8):
        answer = api.get(f"/v1/users/sipper{number}/recommendations?experiment=spring").json()
        assert (answer["strategy"], "variant" in answer) == ("cosine", False)
    assert total(api, "lists") == 1
    assert api.delete(SPRING).status_code == 204
    assert (api.get(SPRING).status_code, list(stream_exposures(graph))) == (404, [])


def test_what_would_spoil_an_experiment_is_refused(api):
    def put(name, *variants):
        return api.put(f"/v1/experiments/{name}", json={"variants": variants}).status_code

    cosine, popular = VARIANTS["variants"]
    assert put("spring", cosine, popular) == 200
    assert put("spring", cosine, popular | {"weight": 2}) == 409
    assert put("other", cosine, cosine) == put("other", cosine) == put("a b", cosine, popular) == 422
    assert put("other", cosine, {"strategy": "magic"}) == 422
    assert api.get("/v1/users/sipper0/recommendations?experiment=other").status_code == 404
    assert api.get("/v1/users/sipper0/recommendations?experiment=spring&strategy=cosine").status_code == 422
    assert api.post("/v1/recommendations", json={"visits": [], "experiment": "spring"}).status_code == 422


def test_all_of_it_can_be_read_out_and_written_back(api, graph):
    recommended(api, "sipper0", experiment="spring")
    before, (experiment,), exposures = (
        api.get(SPRING).json(),
        list_experiments(graph),
        [*stream_exposures(graph)],
    )
    reset_store(graph)
    assert (list_experiments(graph), list(stream_exposures(graph))) == ([], [])
    load_town(graph)
    save_experiment(graph, experiment)
    save_exposures(graph, exposures * 2)
    assert api.get(SPRING).json() == before


def test_the_commands(example, cli, tmp_path):
    env = {"VENUEREC_MODELS": str(tmp_path)}
    assert "venuerec train" in cli("experiment", "start", "x", "cosine", "blend", env=env, ok=False).stderr
    assert "weight" in cli("experiment", "start", "x", "cosine", "popular:0", ok=False).stderr
    assert "too little data" in cli("experiment", "start", "same", "a=cosine:9", "b=cosine").stdout
    cli("recommend", "007", "--experiment", "same")
    variants = json.loads(cli("experiment", "report", "same", "--json").stdout)["variants"]
    assert [(one["name"], one["weight"]) for one in variants] == [("a", 9), ("b", 1)]
    assert sum(one["lists"] for one in variants) == 1
    cli("experiment", "stop", "same")
    assert "stopped" in cli("experiment", "list").stdout
    cli("experiment", "delete", "same")
    assert json.loads(cli("experiment", "list", "--json").stdout) == {"items": []}


@pytest.mark.parametrize(("name", "variant"), [("two words", "a"), ("spring", "-a")])
def test_a_wrong_name_is_explained_in_words(api, name, variant):
    variants = [{"strategy": "cosine", "name": variant}, {"strategy": "popular"}]
    answer = api.put(f"/v1/experiments/{name}", json={"variants": variants})
    assert (answer.status_code, "use up to 64 letters" in answer.text) == (422, True)
