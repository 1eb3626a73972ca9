"""Keys, other sites' pages, limits, and what reaches the logs."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support import environment, served, serving_process, wait_until
from venuerec.app.api.guard import MAX_BODY_BYTES

LIST, CHECKIN = "/v1/users/007/recommendations", {"user_id": "007", "venue_id": "v10"}
BLOCKED = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_serving_beyond_loopback_needs_a_key(graph, cli):
    assert "VENUEREC_API_KEY" in cli("serve", "--host", "0.0.0.0", ok=False).stderr
    assert "VENUEREC_API_KEY" in cli("serve", "--host", "", env={"VENUEREC_API_KEY": ""}, ok=False).stderr


def test_a_busy_port_is_named(client, cli):
    assert "--port" in cli("serve", "--port", client.base_url.port, ok=False).stderr


def test_keys(example):
    with served(example.address, api_key="full", read_key="read") as client:
        assert client.get(LIST, headers=bearer("read")).status_code == 200
        for headers in ({}, bearer("wrong"), bearer("ful"), {"Authorization": "Basic full"}):
            for path in (LIST, "/metrics"):  # the list is cached by now
                refused = client.get(path, headers=headers)
                assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert client.get("/%76%31/stats").status_code == 404
        assert client.get("/readyz").status_code == client.get("/openapi.json").status_code == 200
        assert (
            client.post("/v1/recommendations", json={"visits": []}, headers=bearer("read")).status_code == 200
        )
        assert client.post("/v1/checkins", json=CHECKIN, headers=bearer("read")).status_code == 403
        assert client.delete("/v1/users/007", headers=bearer("read")).status_code == 403
        assert client.post("/v1/checkins", json=CHECKIN, headers=bearer("full")).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "https://elsewhere.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
     {"Sec-Fetch-Site": "cross-site"}, {"Host": "rebound.example"}, {"Host": "127.0.0.1.rebound.example"}],
)  # fmt: skip
def test_without_a_key_other_sites_can_neither_read_nor_write(example, api, headers):
    assert api.get(LIST, headers={"Origin": str(api.base_url).rstrip("/")}).status_code == 200
    assert api.get(LIST, headers=headers).status_code == 403
    assert api.post("/v1/checkins", json=CHECKIN, headers=headers).status_code == 403
    assert api.get("/v1/stats").json()["checkins"] == 52


def test_cors_and_other_host_names_are_opt_in(example):
    with served(
        example.address, cors_origins="https://app.example", allowed_hosts="venues.example"
    ) as client:
        ours = {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site", "Host": "venues.example:80"}
        for _ in range(2):
            assert client.get(LIST, headers=ours).headers["Access-Control-Allow-Origin"] == ours["Origin"]
        assert "Access-Control-Allow-Origin" not in client.get(LIST).headers
        assert client.options(
            "/v1/checkins", headers=ours | {"Access-Control-Request-Method": "POST"}
        ).is_success
        assert client.get(LIST, headers={"Origin": "https://elsewhere.example"}).status_code == 403


def test_limits(api):
    as_json = {"Content-Type": "application/json"}
    large = b" " * (MAX_BODY_BYTES + 1)
    assert api.post("/v1/checkins", content=large, headers=as_json).status_code == 413
    assert api.post("/v1/checkins", content=iter([large]), headers=as_json).status_code == 413
    assert api.post("/v1/checkins", json=[CHECKIN] * 1001).status_code == 422
    assert api.post("/v1/recommendations/batch", json={"user_ids": ["u"] * 101}).status_code == 422
    assert api.get(f"/v1/users/{'x' * 513}/recommendations").status_code == 422
    assert api.get(f"/v1/users/{'𝄞' * 512}/recommendations").status_code == 200
    for response in (api.get("/v1/nothing"), api.post(LIST)):
        assert response.json().keys() == {"type", "title", "status", "detail"}


@pytest.mark.parametrize(("length", "status"), [(61_000, 414), (70_000, 400)])
def test_an_overlong_url_gets_a_problem_too(client, length, status):
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
        connection.request("GET", f"{LIST}?exclude={'x' * length}")
        assert json.load(connection.getresponse())["status"] == status


def test_two_workers_metrics_logs_and_shutdown(example, tmp_path, driver):
    log, key = tmp_path / "log", "a-key-that-must-not-be-logged"
    env = environment(example.address) | {"VENUEREC_API_KEY": key}
    with serving_process(log, "serve", "--workers", "2", env=env) as (process, client):
        client.headers.update(bearer(key) | {"Connection": "close"})
        with ThreadPoolExecutor(8) as clients:
            list(clients.map(lambda _: client.get(LIST + "?near=50.123,6.9"), range(60)))
        assert client.get("/v1/stats", headers={"X-Request-ID": "mine-1"}).headers["X-Request-ID"] == "mine-1"
        samples = [
            s
            for family in text_string_to_metric_families(client.get("/metrics").text)
            for s in family.samples
        ]
        lists = [
            s for s in samples if s.name == "venuerec_requests_total" and "recommend" in s.labels["route"]
        ]
        assert sum(sample.value for sample in lists) == 60

        with (
            ThreadPoolExecutor(1) as later,
            driver.session() as session,
            session.begin_transaction() as holding,
        ):
            holding.run("MATCH (lock:VenuerecLock) SET lock.writes = lock.writes").consume()
            under_way = later.submit(client.post, "/v1/checkins", json=CHECKIN)
            wait_until(lambda: driver.execute_query(BLOCKED).records)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.5)
            holding.rollback()
            assert under_way.result().json()["recorded"] == 1
        assert process.wait(30) == 0
        with pytest.raises(httpx.TransportError):
            client.get("/healthz")

    text = log.read_text(encoding="utf-8")
    (line,) = [json.loads(line) for line in text.splitlines() if "mine-1" in line]
    assert (line["route"], line["status"]) == ("/v1/stats", 200)
    assert not [secret for secret in (key, example.address.password, "50.123", "/007") if secret in text]
