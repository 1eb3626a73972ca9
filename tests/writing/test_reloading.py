"""Loading what was loaded before undoes nothing that was done through the API."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import EXAMPLE, check_in, dump, load_text, totals
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.reset import reset_store
from venuerec.domain.counting import MAX_POSTED

ROWS = (
    "user_id,venue_id,time,name,category,latitude,longitude\nada,inn,2020-01-01 10:00,Old Inn,Pub,50.1,6.1\n"
)
CATALOGUE = "venue_id,name,hidden,seats\ninn,The Inn,false,40\n"


def venue(api, *fields):
    found = api.get("/v1/venues/inn").json()
    return [found[field] for field in fields]


def test_an_edit_and_a_deletion_outlast_the_nightly_load_and_a_restore(example, api, driver, cli):
    change = {"category": "Home (private)", "name": None, "latitude": None, "longitude": None}
    assert api.patch("/v1/venues/v02", json=change).is_success
    deleted = api.get("/v1/venues/v04").json()["checkins"]
    assert api.delete("/v1/venues/v04").is_success
    edited = dump(driver)
    assert "Held back: 3 values" in cli("load", EXAMPLE).stdout
    assert dump(driver) == edited
    cli("backup", "saved")
    reset_store(example)
    cli("restore", "saved")
    report = json.loads(cli("load", EXAMPLE, "--json").stdout)
    assert (report["held_values"], report["held_venues"], report["loaded"]) == (3, 1, 0)
    assert report["skipped_by_reason"]["at a deleted venue"] >= deleted
    assert dump(driver) == edited
    assert [key for key, node in edited.items() if "superseded" in node] == [("Venue", "v02")]


@pytest.mark.parametrize("first_together", [False, True])
def test_files_that_disagree_change_nothing_until_one_has_news(graph, api, driver, first_together):
    def nightly_changes_nothing():
        before = dump(driver)
        for texts, others in (([ROWS], {}), ([], {"venues": CATALOGUE}), ([ROWS], {"venues": CATALOGUE})):
            load_text(graph, *texts, **others)
            assert dump(driver) == before

    if not first_together:
        load_text(graph, ROWS)
    load_text(graph, ROWS, venues=CATALOGUE)
    nightly_changes_nothing()
    api.patch("/v1/venues/inn", json={"name": "Mine", "hidden": True, "attributes": {"seats": None}})
    nightly_changes_nothing()
    load_text(graph, venues=CATALOGUE.replace("40", "41"))
    assert venue(api, "name", "hidden", "attributes") == ["Mine", True, {"seats": 41}]
    load_text(graph, venues=CATALOGUE.replace("The Inn", "New Inn"))
    load_text(graph, ROWS)
    assert venue(api, "name", "hidden", "attributes") == ["New Inn", True, {"seats": 40}]


def test_an_edited_home_holds_until_the_file_has_another(graph, api, cli):
    def latitude_after(stated):
        load_text(graph, users=f"user_id,latitude,longitude\nada,{stated},6")
        return api.get("/v1/users/ada").json()["latitude"]

    assert latitude_after(50) == 50
    api.put("/v1/users/ada", json={"latitude": 51, "longitude": 6})
    cli("backup", "saved")
    reset_store(graph)
    cli("restore", "saved")
    assert [latitude_after(stated) for stated in (50, 50, 52, 50)] == [51, 51, 52, 50]


@pytest.mark.parametrize("way", ["put", "post", "row"])
def test_a_deleted_venue_comes_back_only_by_a_put_or_a_later_checkin(graph, api, way):
    load_text(graph, ROWS, totals({"bo": ["inn"]}), venues=CATALOGUE)
    ahead = datetime.now(UTC) + timedelta(hours=1)
    check_in(api, "cy", "inn", time=ahead.isoformat())
    api.delete("/v1/venues/inn")
    load_text(graph, ROWS, totals({"bo": ["inn"]}), venues=CATALOGUE)
    assert check_in(api, "ada", "inn", time="2021-01-01T00:00:00Z")["erased"] == 1
    assert check_in(api, "cy", "inn", time=ahead.isoformat())["erased"] == 1
    assert api.get("/v1/venues/inn").status_code == 404
    later = f"di,inn,{ahead:%Y-%m-%d %H:%M},Old Inn,Pub,50.1,6.1" * (way == "row")
    if way == "put":
        api.put("/v1/venues/inn", json={"name": "Mine"})
    elif way == "post":
        check_in(api, "di", "inn")
    load_text(graph, ROWS + later, venues=CATALOGUE)
    expected = ["Mine", "Pub", 0] if way == "put" else ["The Inn", "Pub", 1]
    assert venue(api, "name", "category", "checkins") == expected
    assert not find_mismatches(graph)


def test_a_pair_takes_only_so_many_posts_but_any_file(graph, api):
    def log(size):
        return "user_id,venue_id,time\n" + "".join(f"bot,inn,{1_600_000_000 + n}\n" for n in range(size))

    load_text(graph, log(MAX_POSTED - 1))
    assert check_in(api, "bot", "inn", id="last")["recorded"] == 1
    refused = api.post("/v1/checkins", json=[{"user_id": user, "venue_id": "inn"} for user in ("ada", "bot")])
    assert (refused.status_code, "10,000" in refused.text) == (409, True)
    assert venue(api, "checkins") == [MAX_POSTED]
    assert load_text(graph, log(MAX_POSTED + 5)).new == 6
    assert check_in(api, "bot", "inn", id="last")["duplicates"] == 1
