"""Local time, and when people go where."""

from datetime import datetime

import numpy as np
import pytest
from pydantic import ValidationError

from tests.support import load_text
from venuerec.app.index.reading import LiveIndex, read_index
from venuerec.app.index.usual_hours import usual_hours
from venuerec.app.index.zones import local_hours, local_time
from venuerec.app.screens.options import ScreenOptions
from venuerec.domain.values import to_time

VENUES = """venue_id,category,latitude,longitude
cafe,Café,40.7,-74.0
new-cafe,Café,40.7,-74.0
bar,Bar,40.7,-74.0
delhi,Café,28.6,77.2
nowhere,,,
"""


def at(text):
    return to_time(datetime.fromisoformat(text))


def checkins(venue, time, people):
    return "user_id,venue_id,time\n" + "".join(f"{venue}{n},{venue},{time}\n" for n in range(people))


def test_each_venue_keeps_its_own_clocks(graph):
    load_text(graph, venues=VENUES)
    index = read_index(graph)
    venues = index.venues.ids.locate(["cafe", "delhi", "nowhere"])
    assert local_hours(index, venues, at("2024-01-01T03:00Z")).tolist() == [6 * 24 + 22, 8.5, 6 * 24 + 22]
    around_a_clock_change = np.array([at("2024-03-10T06:30Z"), at("2024-03-10T07:30Z")])
    assert local_hours(index, venues[[0, 0]], around_a_clock_change).tolist() == [145.5, 147.5]
    assert local_time(index, venues[1], datetime.fromisoformat("2024-01-01T03:00Z")).hour == 8


def test_usual_hours_follow_the_check_ins(graph):
    load_text(graph, checkins("cafe", "2024-01-02T08:10-05:00", 60), venues=VENUES)
    live = LiveIndex(graph)

    def fit(time):
        index, names = live.current(), ["cafe", "new-cafe", "delhi", "bar", "nowhere"]
        return dict(
            zip(names, usual_hours(index).fit(index, index.venues.ids.locate(names), at(time)), strict=True)
        )

    assert fit("2024-07-02T22:10-04:00")["bar"] == pytest.approx(1)
    load_text(graph, checkins("bar", "2024-01-02T22:10-05:00", 60))
    morning, night = fit("2024-07-03T08:30-04:00"), fit("2024-07-02T22:10-04:00")
    assert morning["cafe"] > morning["new-cafe"] > morning["nowhere"] == pytest.approx(1)
    assert morning["bar"] < 0.2 < 1.5 < night["bar"]
    assert fit("2024-07-03T08:30+05:30")["delhi"] == pytest.approx(morning["new-cafe"])


def test_bare_dates_say_nothing_of_the_hour(graph):
    load_text(graph, checkins("cafe", "2024-01-02", 60), venues=VENUES)
    assert np.ptp(usual_hours(read_index(graph)).by_category) == pytest.approx(0)


@pytest.mark.parametrize("text", ["2024-06-01T18:30+02:00", "2024-06-01T18:30:00 02:00", "2024-06-01 16:30"])
def test_ways_to_write_the_time(text):
    assert ScreenOptions(at=text).moment == datetime.fromisoformat("2024-06-01T16:30Z")


@pytest.mark.parametrize("text", ["noon", "0001-01-01T00:00+14:00", "9999-12-31T23:59Z", "2024"])
def test_what_is_no_time(text):
    with pytest.raises(ValidationError):
        ScreenOptions(at=text)
