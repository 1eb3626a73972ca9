"""Requests and files obey the same rules, so whatever the API accepts is exported and loads back."""

from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import orjson
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from tests.support import check_in, dump, load_files, load_text, path_of
from venuerec.cypher.checkins import Checkin, list_checkins, record_checkins
from venuerec.cypher.reset import reset_store
from venuerec.domain.values import to_time

WORDS = [
    *["007", "1e5", "1.23457E+17", "NULL", "null", "NA", r"\N", "a\0b", "\x1c", "\x1fa", "\xa0a", "\ufeffa"],
    *[
        "user_id",
        "venue_id",
        "\ufeffuser_id",
        "Total",
        "sum:",
        "```",
        "# a",
        "#",
        "=1",
        "'=1",
        "'",
        '"',
        "-5",
    ],
    *["a|b", "|", "a\\", r"a\|b", '["a"]', "['a', 'b']", "[]", "a, b", "a;b", "a\tb", "a\r\nb", "a\rb"],
    *["true", "1,5", "1.234", "a > b", "Ã©", "sep=;", "\x1a", "a\u2028b"],
]
HEADINGS = [
    *["name", "Name", "lat", "id", "title", "type", "user_id", "tags", "time", "count", "is_travel", "point"],
    *["attributes.a", "attributes.name", "column 9", "column 10", "closed", "a (2)", "city", "City"],
]
texts = st.sampled_from(WORDS) | st.text(st.characters(codec="utf-8"), min_size=1, max_size=5)
path_ids = texts.filter(lambda text: text not in (".", ".."))  # which clients resolve
times = (
    st.datetimes(max_value=datetime.fromisoformat("2030-01-01")).map(datetime.isoformat)
    | st.sampled_from(
        ["20120601", 20120601, "2012-06-01", "1000-01-01T00:00:00+01:00", "2012-06-01 18:30-05:00"]
    )
    | st.integers(0, 2 * 10**18)
    | st.floats(0, 2e9)
)
degrees = st.just(0) | st.floats(-90, 90)
values = st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False)
values |= texts | st.lists(texts, max_size=3)
checkins = st.fixed_dictionaries({"user_id": texts, "venue_id": texts}, optional={"id": texts, "time": times})
venues = st.fixed_dictionaries(
    {},
    optional={
        "name": texts,
        "category": texts | st.lists(texts, max_size=3),
        "travel": st.booleans(),
        "hidden": st.booleans(),
        "attributes": st.dictionaries(st.sampled_from(HEADINGS) | texts, values, max_size=2),
    },
)
places = st.just({}) | st.fixed_dictionaries({"latitude": degrees, "longitude": degrees})


def comparable(stored):
    """A column has one type, so an attribute that venues hold in several comes back in the widest."""
    kinds = {}
    for properties in stored.values():
        for name, value in properties.items():
            kinds.setdefault(name, set()).add(float if type(value) is int else type(value))

    def widened(value):
        return (
            value
            if isinstance(value, list)
            else [value if isinstance(value, str) else orjson.dumps(value).decode()]
        )

    return {
        key: {
            name: widened(value) if len(kinds[name]) > 1 else value
            for name, value in properties.items()
            # Which times were our own, and where a venue's values came from, is in a backup only.
            if name not in ("stamped", "origin", "edited", "superseded")
        }
        for key, properties in stored.items()
    }


def as_stored_before(loaded, before):
    """With a value in a list of one wherever `comparable` put it there."""
    return {
        key: {
            name: [value]
            if isinstance(before.get(key, {}).get(name), list) and isinstance(value, str)
            else value
            for name, value in properties.items()
        }
        for key, properties in comparable(loaded).items()
    }


@settings(
    max_examples=5,
    deadline=None,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(checkins, min_size=3, max_size=10),
    st.lists(st.tuples(path_ids, venues, places), min_size=3, max_size=10),
    st.lists(st.tuples(path_ids, places), max_size=3),
)
@example(
    [{"user_id": word, "venue_id": word, "id": word} for word in WORDS]
    + [{"user_id": "user_id", "venue_id": "venue_id"}, {"user_id": "u", "venue_id": "v", "id": "NULL"}],
    [
        (f"v{n}", {"name": word, "category": word, "attributes": {f"a{n}": word, f"b{n}": [word]}}, {})
        for n, word in enumerate(WORDS)
    ],
    [],
)
@example([], [("v", {"attributes": {key: "a, b"}}, {}) for key in HEADINGS + WORDS], [])
@example(
    [], [("v", {"attributes": {"column 9": "x"}}, {}), ("v", {"attributes": {"column 10": "x"}}, {})], []
)
def test_whatever_is_accepted_is_exported_and_loads_back(api, graph, driver, cli, checkins, venues, users):
    reset_store(graph)
    check_in(api, "ada", "cafe")
    answers = [api.post("/v1/checkins", json=checkin) for checkin in checkins]
    answers += [api.put("/v1/venues/" + quote(id_, safe=""), json=one | place) for id_, one, place in venues]
    before = comparable(dump(driver))
    for suffix in ("csv", "parquet"):
        cli("export", "checkins", f"checkins.{suffix}")
        cli("export", "venues", f"venues.{suffix}")
    # Users' homes are in no export, but in a backup.
    answers += [api.put(path_of(id_), json=place) for id_, place in users]
    assert {answer.status_code for answer in answers} <= {200, 422}
    whole = dump(driver)
    Path("backup").unlink(missing_ok=True)
    cli("backup", "backup")
    for suffix in ("csv", "parquet"):
        reset_store(graph)
        load_files(graph, f"checkins.{suffix}", venues=[f"venues.{suffix}"])
        loaded = as_stored_before(dump(driver), before)
        assert loaded == before, str(
            [(one, loaded.get(key)) for key, one in before.items() if one != loaded.get(key)]
        )
    reset_store(graph)
    cli("restore", "backup")
    assert dump(driver) == whole


@pytest.mark.parametrize(
    "time",
    [
        "20120601",
        20120601,
        "20120601183000",
        "20120601T183000Z",
        1338575400,
        "1338575400.25",
        1338575400250,
        1338575400250000,
        "1850-06-01",
        " 2012-06-01 18:30+02:00",
    ],
)
def test_a_time_means_what_it_means_in_a_file(api, graph, time):
    check_in(api, "posted", "v", time=time)
    load_text(graph, f"user_id,venue_id,time\nloaded,v,{time}")
    assert list_checkins(graph, "posted")[0].time == list_checkins(graph, "loaded")[0].time


@pytest.mark.parametrize(
    "time", [0, 2012, 41061, -1, "20121341", "0001-01-01T00:00:00Z", "2099-01-01", True, "nan", {}]
)
def test_what_is_no_past_time_is_refused(client, time):
    assert (
        client.post("/v1/checkins", json={"user_id": "u", "venue_id": "v", "time": time}).status_code == 422
    )


def test_a_location_of_0_0_is_refused(api):
    for path in ("/v1/users/u", "/v1/venues/v"):
        assert "0,0" in api.put(path, json={"latitude": 0, "longitude": 0}).json()["detail"]
        assert api.put(path, json={"latitude": 0, "longitude": 1}).is_success


@pytest.mark.parametrize("id_", ["1.23457E+17", "a\0b", "NULL", r"\N", "venue_id"])
def test_what_is_refused_now_but_was_stored_can_be_read_and_erased(api, graph, id_):
    user, venue = path_of(id_), "/v1/venues/" + quote(id_, safe="")
    for fields in ({"user_id": id_, "venue_id": "v"}, {"user_id": "u", "venue_id": id_}):
        assert api.post("/v1/checkins", json=fields).status_code == 422
    assert [api.put(path, json={}).status_code for path in (user, venue)] == [422, 422]

    ahead = to_time(datetime(2099, 1, 1, tzinfo=UTC))
    stored = [Checkin(id_, id_, id_, 1), Checkin(id_, id_, None, ahead), Checkin(id_, id_, "kept", 2)]
    record_checkins(graph, [*stored, Checkin("other", id_)])
    assert all(api.get(path).is_success for path in (user, venue, user + "/recommendations"))
    for which in ({"id": id_}, {"time": "2099-01-01T00:00:00Z"}):
        assert api.delete(user + "/checkins", params={"venue_id": id_} | which).status_code == 204
    assert [one["id"] for one in api.get(user + "/checkins").json()["items"]] == ["kept"]
    assert [api.delete(path).status_code for path in (user, venue)] == [204, 204]
