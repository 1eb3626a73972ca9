"""The similarity routes and commands, on one graph: Mahout's example, whose answers are known."""

import json
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support import ids, load_text, recommended
from venuerec.app.similarity.measures import MEASURES
from venuerec.cypher.reset import reset_store

MAHOUT = json.loads(Path(__file__).with_name("mahout.json").read_text())
ITEMS = [str(item) for item in range(101, 108)]
VISITS = np.zeros((5, 7))
for _user, _item, _value in (line.split(",") for line in MAHOUT["lines"]):
    VISITS[int(_user) - 1, ITEMS.index(_item)] = float(_value)
WENT = np.sign(VISITS)
COMMON = WENT.T @ WENT
OTHERS = ~np.eye(7, dtype=bool)
UNLIMITED = {"min_checkins": 0, "min_users": 0}


def from_mahout(measure):
    matrix = np.zeros((7, 7))
    matrix[np.triu_indices(7, 1)] = [value or 0 for value in MAHOUT[measure]]
    return matrix + matrix.T


EXPECTED = {
    "cooccurrence": from_mahout("cooccurrence"),
    "tanimoto": from_mahout("tanimoto"),
    "llr": from_mahout("llr") * (np.outer(WENT.sum(0), WENT.sum(0)) / 5 < COMMON),
    "cosine": VISITS.T @ VISITS / np.outer(*[np.linalg.norm(VISITS, axis=0)] * 2),
    "pearson": np.corrcoef(VISITS.T),
}
every_measure = pytest.mark.parametrize("measure", MEASURES)


def exactly(expected):
    return pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module", autouse=True)
def mahout(store):
    reset_store(store)
    venues = [f"{item},Café {item},{50 + position / 100},7" for position, item in enumerate(ITEMS)]
    load_text(
        store,
        "\n".join(["user_id,venue_id,count", *MAHOUT["lines"]]),
        venues="\n".join(["venue_id,name,latitude,longitude", *venues]),
    )


def get(client, path, **parameters):
    response = client.get(path, params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


@every_measure
def test_similar_venues_match_the_reference(client, measure):
    for a, venue in enumerate(ITEMS):
        items = get(client, f"/v1/venues/{venue}/similar", measure=measure, **UNLIMITED)["items"]
        row = EXPECTED[measure][a]
        order = [b for b in np.argsort(-row.round(9), kind="stable") if b != a and row[b] > 1e-9]
        assert ids(items) == [ITEMS[b] for b in order]
        assert [item["similarity"] for item in items] == exactly(row[order])
        assert [item["common"] for item in items] == list(COMMON[a, order])
        kilometres = [abs(a - b) * 1.1132 for b in order]
        assert [item["distance_km"] for item in items] == pytest.approx(kilometres, abs=0.001)


def test_the_thresholds_apply_by_default_and_explain_an_empty_list(client):
    assert set(ids(get(client, "/v1/venues/107/similar")["items"])) == {"101", "104"}
    none = get(client, "/v1/venues/107/similar", exclude=["101", "104"])
    assert none["items"] == []
    assert "thresholds of 10 check-ins and 2 visitors" in none["message"]
    assert "filters" in get(client, "/v1/venues/107/similar", candidate="107")["message"]
    assert "chance" in get(client, "/v1/venues/101/similar", measure="llr")["message"]


def test_pages_of_similar_venues_fit_together(client):
    def page(**paging):
        return get(client, "/v1/venues/101/similar", measure="cooccurrence", **UNLIMITED, **paging)["items"]

    assert page(n=2) + page(n=4, offset=2) == page()


def test_the_command_gives_the_route_s_answer(client, cli):
    answer = json.loads(cli("similar", "104", "--measure", "llr", "--min-checkins", "0", "--json").stdout)
    assert answer == get(client, "/v1/venues/104/similar", measure="llr", min_checkins=0)
    assert "Café 101" in cli("similar", "104").stdout
    assert "Lower --min-checkins" in cli("similar", "104", "--min-users", "9").stderr
    assert "There is no venue 'x'" in cli("similar", "x", ok=False).stderr


@every_measure
def test_the_matrix_matches_the_reference(client, measure):
    answer = get(client, "/v1/similarity/matrix", measure=measure)
    order = [ITEMS.index(venue) for venue in ids(answer["venues"])]
    assert np.array(answer["similarity"])[OTHERS] == exactly(EXPECTED[measure][np.ix_(order, order)][OTHERS])
    assert answer["common"] == COMMON[np.ix_(order, order)].tolist()


def test_a_part_of_the_matrix_still_counts_every_user(client):
    answer = get(client, "/v1/similarity/matrix", measure="llr", candidate=["105", "107", "nowhere"], n=1)
    assert (ids(answer["venues"]), answer["left_out"]) == (["105", "107"], ["nowhere"])
    assert answer["similarity"][0][1] == exactly(EXPECTED["llr"][4, 6])


def test_similarity_against_distance(client):
    answer = get(client, "/v1/similarity/distance", measure="tanimoto")
    order, pairs = np.array([ITEMS.index(venue) for venue in ids(answer["venues"])]), answer["pairs"]
    a, b = order[pairs["a"]], order[pairs["b"]]
    assert pairs["similarity"] == exactly(EXPECTED["tanimoto"][a, b])
    assert pairs["distance_km"] == pytest.approx(abs(a - b) * 1.1132, abs=0.001)
    assert sum(band["pairs"] for band in answer["bands"]) == 21
    assert answer["rank_correlation"] < 0


@pytest.mark.parametrize("route", ["matrix", "distance"])
def test_no_venues_make_an_empty_answer(client, route):
    assert get(client, f"/v1/similarity/{route}", category="Zoo")["venues"] == []


@pytest.mark.parametrize(
    ("weighting", "scores"),
    [("binary", [12, 6, 8, 11, 7, 5, 4]), ("raw", [42.5, 20, 26.5, 40, 27, 17.5, 16])],
)
def test_item_scores_under_cooccurrence_are_the_matrix_times_the_history(client, weighting, scores):
    options = {"strategy": "item", "measure": "cooccurrence", "weighting": weighting, "include_visited": True}
    items = recommended(client, "3", **options)
    assert {item["venue_id"]: item["score"] for item in items} == dict(zip(ITEMS, scores, strict=True))
    visits = [{"venue_id": item, "count": count} for item, count in zip(ITEMS, VISITS[2], strict=True)]
    assert client.post("/v1/recommendations", json={"visits": visits, **options}).json()["items"] == items


@every_measure
def test_item_scores_and_reasons_follow_the_measure(client, measure):
    parts = EXPECTED[measure].clip(min=0) * np.where(WENT[0], 1 + np.log(VISITS[0].clip(min=1)), 0)
    items = recommended(client, "1", strategy="item", measure=measure)
    scored = {item["venue_id"]: item["score"] for item in items if item["source"] == "item"}
    assert scored == exactly({ITEMS[v]: parts[v].sum() for v in range(3, 7) if parts[v].sum() > 1e-9})
    why = get(client, "/v1/users/1/recommendations/106", strategy="item", measure=measure)["contributions"]
    assert {part["venue_id"]: part["contribution"] for part in why} == exactly(
        {ITEMS[own]: parts[5, own] for own in np.flatnonzero(parts[5].round(9))}
    )


@every_measure
def test_the_export_holds_every_pair_in_both_directions(cli, measure):
    text = cli(
        "export", "similarity", "--all-pairs", "--measure", measure, "--min-checkins=0", "--min-users=0"
    )
    table = pd.read_csv(StringIO(text.stdout))
    a, b = table["venue_id"] - 101, table["similar_venue_id"] - 101
    matrix = np.zeros((7, 7))
    matrix[a, b] = table["similarity"]
    assert matrix[OTHERS] == exactly(EXPECTED[measure].clip(min=0)[OTHERS])
    assert list(table["common"]) == list(COMMON[a, b])
    assert list(table["similar_name"]) == [f"Café {ITEMS[position]}" for position in b]
    assert list(table["distance_km"]) == pytest.approx(list(abs(a - b) * 1.1132), abs=0.001)


def test_the_exported_top_is_the_route_s(client, cli):
    cli("export", "similarity", "top.parquet", "--top", 1)
    table = pd.read_parquet("top.parquet")
    assert list(table["venue_id"]) == ["101", "103", "104"]
    for row in table.itertuples():
        (best,) = get(client, f"/v1/venues/{row.venue_id}/similar", n=1)["items"]
        assert (row.rank, row.similar_venue_id, row.common) == (1, best["venue_id"], best["common"])
        assert row.similarity == exactly(best["similarity"])
    assert len(cli("export", "similarity", "--min-users", 9).stdout.splitlines()) == 1


def test_the_walkthrough_links_raw_lines_to_cells(client):
    body = {
        "lines": "\n".join(["# note", *MAHOUT["lines"]]),
        "vector": {"101": 1, "104": 1, "105": 1, "107": 1},
    }
    answer = client.post("/v1/similarity/walkthrough", json=body).json()
    assert (answer["visits"], answer["matrix"]) == (VISITS.tolist(), COMMON.tolist())
    assert answer["scores"] == [12, 6, 8, 11, 7, 5, 4]
    assert answer["status"][:3] == ["seen", "outscored", "recommended"]
    assert answer["entries"][3] == {"line": 5, "user": 1, "item": 0}


def test_a_slice_of_the_graph_can_be_sent_back_as_lines(client):
    answer = client.post("/v1/similarity/walkthrough", json={"slice": {}}).json()
    assert answer["users"] == ["u1", "u2", "u3", "u4", "u5"]
    assert answer["items"] == [f"Café {item}" for item in ITEMS]
    assert answer["matrix"] == COMMON.tolist()
    assert client.post("/v1/similarity/walkthrough", json={"lines": answer["lines"]}).json() == answer


def test_the_map_by_visitors_keeps_the_distances_of_three_venues(client):
    answer = get(client, "/v1/similarity/map", measure="tanimoto", candidate=["101", "103", "105"])
    first, second, third = np.array(answer["points"])
    distances = np.linalg.norm([first - second, first - third, second - third], axis=1)
    assert distances == exactly([0.2, 0.6, 0.8])
    assert get(client, "/v1/similarity/map")["measure"] == "tanimoto", "these venues have no attributes"
    assert (answer["source"], answer["names"][0]) == ("visitors", "Café 101")
    assert {column["name"]: column["values"] for column in answer["columns"]}["visitors"] == [5, 4, 2]


def test_the_map_of_a_sent_table_is_the_command_s(client, cli):
    table = "title;pages;size\nÄ;100;s\nB;250,5;l\nC;;m\nD;900;s\n".encode()
    parameters = {"measure": "eskin", "weight": "pages=3", "order": "size=l,s,m"}
    answer = client.post("/v1/similarity/map", params=parameters, content=table).json()
    flags = [part for name, value in parameters.items() for part in (f"--{name}", value)]
    Path("books.csv").write_bytes(table)
    expected = json.loads(cli("similarity-map", "books.csv", "--json", *flags).stdout)
    assert (answer["points"], answer["names"]) == (expected["points"], ["Ä", "B", "C", "D"])
    assert answer["columns"][1]["values"] == [100, 250.5, None, 900]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("matrix?n=501", None, "500"),
        ("matrix?measure=lin", None, "cosine"),
        ("map?measure=cosine&n=501", None, "at most 500"),
        ("map?category=Zoo", None, "Fewer than 2"),
        ("map?weight=visitors=much", None, "A weight is a number"),
        ("map?weight=visitors", None, "write it as column=value"),
        ("map?weight=colour=1", None, "no column 'colour'"),
        ("map", {"content": b""}, "empty"),
        ("map", {"content": b"a,b\n" + b"1,2\n" * 2001}, "more than 2,000 rows"),
        ("map", {"content": (",".join(f"c{i}" for i in range(101)) + "\n") * 3}, "more than 100 columns"),
        ("map", {"files": {"file": b"a,b\n1,2\n3,4"}}, "form"),
        ("walkthrough", {"json": {}}, "either lines or slice"),
        ("walkthrough", {"json": {"lines": "ann"}}, "Line 1"),
        ("walkthrough", {"json": {"lines": "1,a\n" * 200_000}}, "at most 500000 characters"),
        (
            "walkthrough",
            {"content": '{"lines": "a,\\ud800"}', "headers": {"content-type": "application/json"}},
            "lines",
        ),
        ("walkthrough", {"json": {"slice": {"category": ["Zoo"]}}}, "No venue"),
    ],
)
def test_bad_requests_are_told_why(client, path, body, cause):
    response = client.request("POST" if body else "GET", f"/v1/similarity/{path}", **body or {})
    assert response.status_code == 422
    assert cause in response.json()["detail"]
