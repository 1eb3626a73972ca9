"""Opening hours: what they mean, and every way in and out."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.reading.files import read, venues
from venuerec.domain.hours import checked_hours, is_shut
from venuerec.domain.local_time import zone_at

NEW_YORK, COLOGNE = (40.7, -74.0), (50.94, 6.96)
BAR = "Mo-Th 17:00-01:00; Fr 17:00-04:00; Sa 12:00-18:00"


@pytest.mark.parametrize(
    ("hours", "time", "shut"),
    [
        (BAR, "2024-07-02T00:30-04:00", False),  # a Tuesday
        (BAR, "2024-07-05T00:30-04:00", False),
        (BAR, "2024-07-05T01:00-04:00", True),
        (BAR, "2024-07-06T03:59-04:00", False),
        (BAR, "2024-07-06T04:00-04:00", True),
        (BAR, "2024-07-06T19:00-04:00", True),
        (BAR, "2024-07-01T00:30-04:00", True),
        ("20:00-26:00; Sa off", "2024-07-06T01:00-04:00", False),
        ("20:00-02:00; Sa off", "2024-07-06T21:00-04:00", True),
        ("20:00-02:00; Fr off", "2024-07-05T23:00-04:00", True),
        ("24/7; Sa off", "2024-07-06T00:30-04:00", True),
        ("08:00-18:00", "2024-03-09T12:30Z", True),  # the day before the clocks go forward
        ("08:00-18:00", "2024-03-10T12:30Z", False),
        ("Sa 22:00-03:00", "2024-03-10T07:00Z", True),  # 02:00 has become 03:00
        ("Sa 22:00-02:00", "2024-11-03T06:30Z", False),  # the second 01:30
        ("Sa 22:00-02:00", "2024-11-03T07:00Z", True),
        ("24/7; PH off", "2024-07-04T12:00-04:00", True),
        ("24/7; PH off", "2024-07-05T12:00-04:00", False),
        ("sunrise-sunset", "2024-07-05T20:00-04:00", False),
        ("sunrise-sunset", "2024-01-05T17:30-05:00", True),
        ("Mo-Fr 09:00-17:00; Sa unknown", "2024-07-06T03:00-04:00", False),
        ("damaged in a backup", "2024-07-06T03:00-04:00", False),
    ],
)
def test_whether_it_is_shut(hours, time, shut):
    local = datetime.fromisoformat(time).astimezone(ZoneInfo(zone_at(NEW_YORK)))
    assert is_shut(hours, local, NEW_YORK) is shut


def test_holidays_are_those_of_the_country():
    local = datetime(2024, 7, 4, 12, tzinfo=ZoneInfo(zone_at(COLOGNE)))
    assert not is_shut("24/7; PH off", local, COLOGNE)
    assert is_shut("24/7; PH off", local.replace(month=10, day=3), COLOGNE)


@pytest.mark.parametrize(
    "written",
    [
        "Mo-Fr 08:00-18:00; Sa 09:00-12:00",
        "Mon–Fri 08:00–18:00; Sat 09:00–12:00;",
        "Monday-Friday: 08:00-18:00\r\nSaturday:\xa009:0-12:0",
    ],
)
def test_plain_slips_are_corrected(written):
    assert checked_hours(written) == "Mo-Fr 08:00-18:00; Sa 09:00-12:00"


def test_setting_and_clearing_hours(api):
    assert api.put("/v1/venues/bar", json={"name": "Bar", "hours": BAR}).json()["hours"] == BAR
    assert api.put("/v1/venues/bar", json={"hours": ""}).json()["hours"] == BAR
    for bad in ("9am-5pm", "1900", "Mo 25:00-26:00", "24/7; " * 200 + "Su off"):
        refused = api.patch("/v1/venues/bar", json={"name": "Other", "hours": bad})
        assert refused.status_code == 422
        assert "hours" in refused.text
    assert "like Mo-Fr 08:00-18:00" in api.patch("/v1/venues/bar", json={"hours": "late"}).text
    api.put("/v1/venues/twin", json={})
    api.post("/v1/venues/twin/merge", json={"from": "bar"})
    twin = api.get("/v1/venues/twin").json()
    assert (twin["name"], twin["hours"]) == ("Bar", BAR)
    assert api.patch("/v1/venues/twin", json={"hours": None}).json()["hours"] is None


def test_a_bad_value_in_a_file_loses_nothing():
    found = read(venues="id,name,Opening Hours\na,A,24/7\nb,B,9am-5pm\nc,C,\nd,D,N/A\n")
    assert [(one.name, one.hours, one.attributes) for one in found.dataset.venues] == [
        ("A", "24/7", {}),
        ("B", None, {"Opening Hours": "9am-5pm"}),
        ("C", None, {}),
        ("D", None, {}),
    ]
    assert "only as an attribute: 1, such as 'b' with '9am-5pm'" in str(found)


def test_a_number_of_hours_is_an_attribute():
    assert venues(venues="id,name,hours\na,A,2\nb,B,1.5\n")["a"].attributes == {"hours": 2}
    assert not venues("user_id,venue_id,hours\nada,a,24/7\n")


@pytest.mark.parametrize(
    "hours",
    [
        {"Saturday": "9:0-14:30", "Friday": "18:0-2:0"},
        {"Saturday": {"close": "14:30", "open": "9:00"}, "Friday": {"close": "2:00", "open": "18:00"}},
        ["Friday 18:0-2:0", "Saturday 9:0-14:30"],
        "{'Friday': '18:0-2:0', 'Saturday': '9:0-14:30'}",  # as pandas writes the first to CSV
    ],
)
def test_yelps_hours(hours):
    rows = [{"business_id": id_, "is_open": 1, "hours": said} for id_, said in (("a", hours), ("b", None))]
    found = venues(venues="\n".join(map(json.dumps, rows)))
    assert (found["a"].hours, found["b"].hours) == ("Fr 18:00-2:00, Sa 9:00-14:30", None)


def test_openstreetmaps_hours():
    tags = {"amenity": "bar", "opening_hours": BAR, "opening_hours:kitchen": "18:00-22:00"}
    answer = {"osm3s": {}, "elements": [{"type": "node", "id": 1, "lat": 50.9, "lon": 6.9, "tags": tags}]}
    assert venues(json.dumps(answer))["node/1"].hours == BAR
