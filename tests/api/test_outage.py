"""With Neo4j gone or frozen the service says so, and recovers by itself."""

import pytest

from tests.proxy import BOLT_COMMIT, Proxy
from tests.support import served, wait_until

LIST = "/v1/users/007/recommendations"
CHECKIN = {"user_id": "007", "venue_id": "v10", "id": "sent-twice"}


@pytest.fixture
def line(example):
    with Proxy(example.address) as proxy, served(proxy.address, query_seconds=2.5) as client:
        wait_until(lambda: client.get(LIST).headers.get("X-Cache"))
        yield proxy, client


@pytest.mark.parametrize("fault", [Proxy.cut, Proxy.stall])
def test_503_and_recovery(line, fault):
    proxy, client = line
    fault(proxy)
    requests = [
        ("GET", LIST, None),
        ("GET", "/readyz", None),
        ("POST", "/v1/checkins", CHECKIN),
        ("PATCH", "/v1/venues/v02", {"name": "Later"}),
    ]
    for method, path, body in requests:
        response = client.request(method, path, json=body)
        assert (response.status_code, response.json()["status"]) == (503, 503)
        assert int(response.headers["Retry-After"]) > 0
    assert client.get("/healthz").status_code == 200

    proxy.mend()
    wait_until(
        lambda: client.get("/readyz").is_success and client.post("/v1/checkins", json=CHECKIN).is_success
    )
    assert client.get("/v1/stats").json()["checkins"] == 53


@pytest.mark.parametrize("checkin", [CHECKIN, {"user_id": "007", "venue_id": "v10"}])
def test_a_commit_whose_reply_is_lost_is_not_repeated_behind_the_caller_s_back(line, checkin):
    proxy, client = line
    wait_until(lambda: client.post("/v1/checkins", json=CHECKIN | {"id": "first"}).is_success)
    proxy.loses_reply_to = lambda data: data.endswith(BOLT_COMMIT)
    assert client.post("/v1/checkins", json=checkin).status_code == 503
    proxy.loses_reply_to = lambda data: False
    if "id" in checkin:
        assert client.post("/v1/checkins", json=checkin).json()["duplicates"] == 1
    assert client.get("/v1/stats").json()["checkins"] == 54
