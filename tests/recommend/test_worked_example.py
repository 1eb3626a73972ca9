"""The figures worked out by hand for tests/data/checkins.csv."""

import json

import pytest

from tests.support import EXAMPLE, ids, recommended

NEIGHBOURS = {
    "007": {"7": 0.409263, "12": 0.305376},
    "7": {"007": 0.409263, "12": 0.202746},
    "12": {"007": 0.305376, "7": 0.202746},
    "31": {},
    "44": {},
}
ITEMS = {
    "007": {"v10": 0.926309, "v05": 0.858884, "v07": 0.517046},
    "7": {"v04": 0.895688, "v07": 0.343279},
    "12": {"v03": 0.508122, "v05": 0.425485},
    "31": {},
    "44": {},
}


def test_load_and_stats(graph, cli):
    report = json.loads(cli("load", EXAMPLE, "--json").stdout)
    assert (report["rows_read"], report["loaded"], report["duplicates"], report["skipped"]) == (54, 52, 2, 0)
    assert (report["new_users"], report["new_venues"]) == (5, 11)
    assert report["travel_categories"] == {"Travel & Transport": 2}
    stats = json.loads(cli("stats", "--json").stdout)
    assert stats == {
        "users": 5,
        "venues": 11,
        "visits": 21,
        "checkins": 52,
        "travel_venues": 2,
        "feedback": 0,
        "dislikes": 0,
    }


def test_neighbours_and_scores(example, api):
    for user in NEIGHBOURS:
        similar = api.get(f"/v1/users/{user}/similar").json()["items"]
        assert [(one["user_id"], round(one["similarity"], 6)) for one in similar] == [
            *NEIGHBOURS[user].items()
        ]
        items = recommended(api, user)
        personal = [
            (item["venue_id"], round(item["score"], 6)) for item in items if item["source"] == "cosine"
        ]
        assert personal == [*ITEMS[user].items()]
        assert not {"v01", "v06", "v08", "v09"} & set(ids(items))


def test_the_whole_answer(example, api):
    answer = api.get("/v1/users/007/recommendations").json()
    assert (answer["user_id"], answer["known_user"], answer["strategy"]) == ("007", True, "cosine")
    assert answer["items"][0] == {
        "venue_id": "v10",
        "title": "Stadtgarten",
        "name": "Stadtgarten",
        "category": "Outdoors & Recreation",
        "latitude": 50.944,
        "longitude": 6.936,
        "score": pytest.approx(0.926309, abs=1e-6),
        "source": "cosine",
        "because": [
            {"venue_id": id_, "title": name, "name": name}
            for id_, name in [
                ("v02", "Café Löwenzahn"),
                ("v04", 'Brauhaus "Zum Anker"; Altstadt'),
                ("v03", "Museum am Ufer"),
            ]
        ],
    }
    filling = answer["items"][3:]
    assert [(item["venue_id"], item["source"], ids(item["because"])) for item in filling] == [
        ("v11", "item", ["v02"])
    ]


def test_the_command_gives_the_route_s_answer(example, api, cli):
    options = {"n": 2, "near": "50.94,6.95", "exclude": "v05", "weighting": "raw"}
    arguments = ["-n", 2, "--near", "50.94,6.95", "--exclude", "v05", "--weighting", "raw"]
    printed = json.loads(cli("recommend", "007", *arguments, "--json").stdout)
    assert printed == api.get("/v1/users/007/recommendations", params=options).json()
    assert ids(printed["items"]) == ["v10", "v07"]
    assert "v10  Stadtgarten" in cli("recommend", "007").stdout
    assert "Error: -n: " in cli("recommend", "007", "-n", 0, ok=False).stderr
    assert "travel venue" in cli("recommend", "007", "--why", "v06").stdout
    assert "--near: write it as latitude,longitude" in cli("recommend", "7", "--near", "x", ok=False).stderr


def test_visits(example, api):
    items = api.get("/v1/users/007/visits").json()["items"]
    assert [(item["venue_id"], item["count"]) for item in items] == [
        ("v01", 4),
        ("v02", 3),
        ("v04", 2),
        ("v03", 1),
    ]
    assert items[0]["last_time"] == "2012-05-02T12:52:00Z"
