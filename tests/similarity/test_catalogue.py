"""Which venues similarity shows, and what it says of venues that nobody has visited."""

import csv

import pytest

from tests.support import ids, load_text, recommended, totals
from venuerec.cypher.reset import reset_store

VENUES = """venue_id,name,category,hidden,price,tags
cafe,"Café; ""Eck"" \",Cafe,,10,wifi|cake
bar,Twin,Bar,,30,beer
pub,Twin,Bar,,25,beer|wifi
station,Station,Train Station,,,
flat,Secret flat,Home (private),,12,wifi|cake
office,Secret office,Office,,,
closed,Secret cellar,Cafe,true,12,wifi|cake
new,New,Cafe,,12,wifi|cake
newer,Newer,Cafe,,20,wifi
bare,Bare,,,,
"""
SHARED = dict.fromkeys(["cafe", "bar", "pub", "station", "flat", "closed"], 6)
UNLIMITED = {"min_checkins": 0, "min_users": 0}


@pytest.fixture(scope="module", autouse=True)
def town(store):
    reset_store(store)
    visits = {"annabel": SHARED | {"office": 20}, "bertram": SHARED, "commuter": ["station"]}
    load_text(store, totals(visits), venues=VENUES)


def similar(client, venue, **parameters):
    return client.get(f"/v1/venues/{venue}/similar", params=parameters).json()


def test_travel_venues_are_listed_on_request_and_any_but_a_private_one_can_be_the_reference(client):
    assert ids(similar(client, "cafe", **UNLIMITED)["items"]) == ["bar", "pub"]
    assert ids(similar(client, "cafe", include_travel=True)["items"]) == ["bar", "pub", "station"]
    for venue in ("station", "closed"):
        assert ids(similar(client, venue)["items"]) == ["bar", "cafe", "pub"]
    assert similar(client, "flat")["items"] == []
    assert client.get("/v1/venues/nowhere/similar").status_code == 404


def test_the_matrix_flags_travel_venues(client):
    venues = client.get("/v1/similarity/matrix").json()["venues"]
    assert [venue["venue_id"] for venue in venues if venue["travel"]] == ["station"]


@pytest.mark.parametrize("route", ["matrix", "distance", "map", "map?measure=cosine"])
@pytest.mark.parametrize("given", [[], ["cafe", "bar", "flat", "office", "closed"]])
def test_private_and_hidden_venues_are_never_shown(client, route, given):
    path, _, query = route.partition("?")
    response = client.get(f"/v1/similarity/{path}?" + "&".join([query, *(f"candidate={v}" for v in given)]))
    assert "Twin" in response.text
    assert "Secret" not in response.text


def test_the_export_flags_travel_venues_and_leaves_out_private_ones(cli):
    text = cli("export", "similarity", "--min-users", 0).stdout
    travel = {row["venue_id"]: row["travel"] for row in csv.DictReader(text.splitlines())}
    assert travel == {"bar": "false", "cafe": "false", "pub": "false", "station": "true"}
    assert "Secret" not in text


def test_a_slice_names_no_user_and_no_private_venue_and_keeps_names_apart(client):
    response = client.post("/v1/similarity/walkthrough", json={"slice": {}})
    assert response.json()["items"] == ['Café; "Eck" (2)', "Twin (1)", "Twin (3)"]
    assert not [word for word in ("Secret", "annabel", "bertram") if word in response.text]


def test_a_venue_with_no_visitors_is_compared_by_features(client):
    answer = similar(client, "new")
    assert (answer["source"], answer["measure"]) == ("features", "overlap")
    # One third each for the category, the tags, and the price within its range of 20.
    expected = {"cafe": 2.9 / 3, "newer": 2.1 / 3, "pub": (1 / 3 + 0.35) / 3, "bar": 0.1 / 3}
    assert ids(answer["items"]) == list(expected)
    assert [item["similarity"] for item in answer["items"]] == pytest.approx(
        list(expected.values()), abs=1e-9
    )
    assert ids(similar(client, "new", min_users=1, category="Cafe")["items"]) == ["cafe"]


def test_a_venue_of_which_nothing_is_known_says_so(client):
    answer = similar(client, "bare")
    assert answer["items"] == []
    assert "no visitors yet" in answer["message"]


def test_the_map_by_features_follows_the_weights(client):
    def points(**parameters):
        answer = client.get("/v1/similarity/map", params={"category": ["Cafe", "Bar"], **parameters}).json()
        return dict(zip(ids(answer["venues"]), answer["points"], strict=True))

    assert points()["bar"] != pytest.approx(points()["pub"], abs=0.01)
    by_category = points(weight=["price=0", "tags=0"])
    assert by_category["bar"] == pytest.approx(by_category["pub"], abs=1e-9)


def test_a_commute_says_nothing_of_taste(client):
    assert {item["source"] for item in recommended(client, "commuter", strategy="item")} == {"popular"}
