"""POST /v1/checkins, and erasure."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import EXAMPLE, check_in, dump, ids, load_files, load_text, recommended, totals


def count(api, user, venue):
    return {
        item["venue_id"]: item["count"] for item in api.get(f"/v1/users/{user}/visits").json()["items"]
    }.get(venue)


def test_retries_count_once_and_bare_posts_each_time(api):
    assert check_in(api, 7, 1, id=1) == {"recorded": 1, "duplicates": 0, "erased": 0}
    assert check_in(api, "7", " 1 ", id="1")["duplicates"] == 1
    assert check_in(api, "7", "1", time="2020-01-01T12:00:00")["recorded"] == 1
    assert check_in(api, "7", "1", time="2020-01-01T13:00:00+01:00")["duplicates"] == 1
    assert api.post("/v1/checkins", json=[{"user_id": "7", "venue_id": "1"}] * 3).json()["recorded"] == 3
    assert count(api, "7", "1") == 5


@pytest.mark.parametrize(
    "fault",
    [{"user_id": " "}, {"user_id": "x" * 513}, {"user_id": 1.5}, {"user_id": True}, {"venue_id": None},
     {"time": "yesterday"}, {"time": "0001-01-01T00:00:00+14:00"}, {"timestamp": "2020-01-01T00:00:00"}],
)  # fmt: skip
def test_a_list_is_all_or_nothing(api, fault):
    good = {"user_id": "u", "venue_id": "v"}
    response = api.post("/v1/checkins", json=[good, good | fault])
    assert response.status_code == 422
    assert f"1.{next(iter(fault))}" in response.json()["detail"]
    assert api.get("/v1/stats").json()["users"] == 0


def test_twenty_clients_and_one_new_pair(api, driver):
    with ThreadPoolExecutor(20) as clients:
        list(clients.map(lambda _: check_in(api, "new", "place"), range(60)))
    graph = dump(driver)
    assert set(graph) == {("User", "new"), ("Venue", "place"), ("VISITED", "new", "place")}
    assert graph["VISITED", "new", "place"]["count"] == 60
    assert graph["User", "new"]["norm_log"] == pytest.approx(1 + math.log(60))


def test_concurrent_retries_and_batches_give_the_graph_of_a_load(graph, api, driver, cli):
    rng = random.Random(3)
    rows = [(f"u{rng.randrange(4)}", f"v{rng.randrange(6)}", f"c{n}", 1_600_000_000 + n) for n in range(120)]
    posts = [dict(zip(("user_id", "venue_id", "id", "time"), row, strict=True)) for row in rows] * 3
    rng.shuffle(posts)
    with ThreadPoolExecutor(16) as clients:
        answers = clients.map(
            lambda at: api.post("/v1/checkins", json=posts[at : at + 3]), range(0, len(posts), 3)
        )
        assert sum(answer.json()["recorded"] for answer in answers) == len(rows)

    def unordered(found):
        return {key: {k: sorted(v) if type(v) is list else v for k, v in found[key].items()} for key in found}

    posted = unordered(dump(driver))
    cli("reset", "--yes")
    load_text(graph, "\n".join(["user,venue,checkin_id,time", *(",".join(map(str, row)) for row in rows)]))
    assert unordered(dump(driver)) == posted


def test_a_venue_turns_private_at_ten_checkins_by_its_only_visitor(api):
    api.post("/v1/checkins", json=[{"user_id": "u", "venue_id": "den"}] * 9)
    assert ids(recommended(api, "first")) == ["den"]
    check_in(api, "u", "den")
    assert ids(recommended(api, "second")) == []
    for friend in ("bo", "cy", "di"):
        check_in(api, friend, "den")
    assert ids(recommended(api, "third")) == ["den"]


def test_an_erased_checkin_stays_erased(example, api, driver):
    for which in ({"venue_id": "v02", "id": "c005"}, {"venue_id": "v03", "time": "2012-05-03T17:44:00Z"}):
        assert api.delete("/v1/users/007/checkins", params=which).status_code == 204
        assert api.delete("/v1/users/007/checkins", params=which).status_code == 404
    erased = dump(driver)
    assert (count(api, "007", "v02"), count(api, "007", "v03")) == (2, None)
    assert (api.get("/v1/venues/v03").json()["visitors"], erased["User", "007"]["norm_raw"]) == (
        1,
        pytest.approx(8**0.5),
    )
    assert load_files(example, EXAMPLE).erased == 2
    assert check_in(api, "007", "v02", time="2012-05-02T20:05:00Z")["erased"] == 1
    assert dump(driver) == erased
    assert api.delete("/v1/users/007/checkins", params={"venue_id": "v02"}).status_code == 422


def log_near_now(*rows):
    """Ada's check-ins at the cafe, each an id and its seconds from now."""
    now = datetime.now(UTC)
    lines = (f"{id_},ada,cafe,{(now + timedelta(seconds=late)).isoformat()}" for id_, late in rows)
    return "\n".join(["checkin_id,user,venue,time", *lines])


@pytest.mark.parametrize(
    ("posted", "erased", "logged", "skipped", "left"),
    [
        ([None], 1, [("", -3600), ("", 200), ("", 230)], 1, 2),
        ([None], 1, [("", 20), ("", 20), ("c1", 20), ("c1", 21)], 4, None),
        ([None, None], 1, [("", 200), ("", 230)], 1, 1),
        ([None, None], 2, [("", 1), ("", 2), ("", 3)], 2, 1),
        (["c1", None], 1, [("c1", 1), ("c2", 61)], 1, 1),
    ],
)
def test_a_log_s_own_time_does_not_bring_an_erased_checkin_back(
    graph, api, posted, erased, logged, skipped, left
):
    for id_ in posted:
        check_in(api, "ada", "cafe", id=id_)
    for latest in api.get("/v1/users/ada/checkins").json()["items"][:erased]:
        assert api.delete(
            "/v1/users/ada/checkins", params={"venue_id": "cafe", "time": latest["time"]}
        ).is_success
    log = log_near_now(*logged)
    for _ in range(2):
        assert load_text(graph, log).erased == skipped
        assert count(api, "ada", "cafe") == left


def test_a_log_whose_clock_is_ahead_does_not_bring_an_erased_user_back(graph, api):
    check_in(api, "ada", "cafe")
    check_in(api, "ada", "cafe", id="c1")
    assert api.delete("/v1/users/ada").is_success
    assert load_text(graph, log_near_now(("", 60), ("c1", 61))).erased == 2
    assert api.get("/v1/users/ada").status_code == 404


def test_an_erased_user_leaves_no_trace_and_stays_erased_but_may_return(example, api, driver):
    check_in(api, "someone-secret", "v02", id="secret-1", time="2012-01-01T00:00:00Z")
    ahead = (datetime.now(UTC) + timedelta(hours=23)).isoformat()
    check_in(api, "someone-secret", "v03", time=ahead)
    assert api.delete("/v1/users/someone-secret").status_code == 204
    assert api.delete("/v1/users/someone-secret").status_code == 404
    assert "secret" not in str(driver.execute_query("MATCH (n) RETURN properties(n)").records)
    assert api.get("/v1/venues/v02").json()["visitors"] == 4

    old = f"user,venue,time\nsomeone-secret,v02,2012-01-01 00:00\nsomeone-secret,v03,{ahead}"
    load_text(example, old, totals({"someone-secret": ["v04"]}), users="user_id,lat,lon\nsomeone-secret,1,2")
    assert api.get("/v1/users/someone-secret").status_code == 404
    assert check_in(api, "someone-secret", "v05")["recorded"] == 1
    assert ids(api.get("/v1/users/someone-secret/visits").json()["items"]) == ["v05"]
