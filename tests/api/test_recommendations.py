"""The recommendation routes beyond the contract that all strategies share."""

import pytest

from tests.recommend import town
from tests.support import check_in, ids, load_text, recommended, totals


def test_every_answer_to_why(example, api):
    def why(venue, **parameters):
        return api.get(f"/v1/users/007/recommendations/{venue}", params=parameters).json()

    api.put("/v1/venues/secret", json={"hidden": True})
    statuses = {"v10": "recommended", "v07": "outscored", "v11": "no_neighbour", "v02": "visited",
                "v06": "travel", "v08": "private", "v09": "private", "secret": "hidden"}  # fmt: skip
    assert {venue: why(venue, n=2)["status"] for venue in statuses} == statuses
    assert why("v10", category="Food")["status"] == "filtered"
    assert why("v11")["source"] == "item"
    assert why("nowhere")["status"] == 404

    outscored = why("v07", n=2)
    assert (outscored["score"], outscored["lowest_listed_score"]) == pytest.approx(
        (0.517046, 0.858884), abs=1e-6
    )
    assert sum(part["contribution"] for part in outscored["contributions"]) == pytest.approx(
        outscored["score"]
    )
    assert why("v08") == why("v08", bbox="0,0,1,1") | {
        "lowest_listed_score": why("v08")["lowest_listed_score"]
    }
    assert (why("v08")["score"], why("v08")["contributions"]) == (None, [])
    api.put("/v1/users/007/dismissals/v10")
    assert why("v10")["status"] == "dismissed"


def test_a_posted_history_scores_as_a_stored_one_would(example, api):
    visits = [
        {"venue_id": "v02"},
        {"venue_id": "v03", "count": 2},
        {"venue_id": "v02"},
        {"venue_id": "unheard of"},
    ]
    posted = api.post(
        "/v1/recommendations?n=2&weighting=binary", json={"visits": visits, "weighting": "raw"}
    ).json()
    load_text(example, "user,venue,count\ntwin,v02,2\ntwin,v03,2\ntwin,unheard of,1")
    assert posted["items"] == recommended(api, "twin", n=2, weighting="raw")
    assert (posted["user_id"], posted["known_user"]) == (None, False)


def test_a_batch_is_its_users_lists(example, api):
    users = ["12", "nobody", "007"]
    batch = api.post("/v1/recommendations/batch", json={"user_ids": users, "n": 2}).json()["items"]
    assert batch == [api.get(f"/v1/users/{user}/recommendations?n=2").json() for user in users]


def test_a_filter_follows_changes_of_category_and_privacy(example, api):
    def outdoors(user):
        return set(ids(recommended(api, user, category="Outdoors & Recreation")))

    assert outdoors("first") == {"v10", "v11"}
    api.patch("/v1/venues/v09", json={"category": "Outdoors & Recreation"})
    api.patch("/v1/venues/v10", json={"category": "Bar"})
    assert outdoors("first") == {"v11"}
    check_in(api, "colleague", "v09")
    assert outdoors("second") == {"v09", "v11"}


def test_filters_that_many_little_visited_venues_pass(graph, api):
    bars, shops = [f"bar{n}" for n in range(600)], [f"shop{n:04}" for n in range(1100)]
    venues = ["venue_id,category", *(f"{id_},Bar" for id_ in bars), *(f"{id_},Shop" for id_ in shops)]
    load_text(graph, totals({"a": bars + shops[-1:], "b": bars}), venues="\n".join(venues))
    assert ids(recommended(api, "new", category="Shop", n=3)) == [shops[-1], *shops[:2]]


def test_geojson(example, api):
    api.put("/v1/venues/placeless", json={})
    response = api.get("/v1/users/007/recommendations?format=geojson")
    assert response.headers["Content-Type"] == "application/geo+json"
    first, *_, last = response.json()["features"]
    assert first["geometry"] == {"type": "Point", "coordinates": [6.936, 50.944]}
    assert (first["properties"]["name"], last["id"], last["geometry"]) == ("Stadtgarten", "placeless", None)


def test_a_visitor_gets_neighbours_who_have_been_there_then_their_categories(graph, api):
    town.load_town(graph)
    items = recommended(api, "sipper0", near=town.AWAY, neighbours=1, n=13)
    assert [item["source"] for item in items] == ["cosine"] * 2 + ["taste"] * 4 + ["popular"] * 6 + ["cosine"]
    assert set(ids(items[:6])) == set(town.AWAY_CAFES)
    assert set(ids(items[2]["because"])) <= set(town.CAFES)


def test_trending_counts_recent_visitors_near_a_point(graph, api):
    rows = [f"u{n},classic,2020-01-01 12:00,50,8" for n in range(5)]
    rows += [f"u{n},new,2020-03-0{n + 1} 12:00,50,8" for n in range(2)]
    rows += [f"u{n},elsewhere,2020-03-03 12:00,10,10" for n in range(3)]
    load_text(graph, "\n".join(["user,venue,time,lat,lon", *rows]))

    def trending(**parameters):
        items = recommended(api, "stranger", strategy="trending", **parameters)
        return [(item["venue_id"], item["score"]) for item in items]

    assert trending() == [("elsewhere", 3), ("new", 2), ("classic", 0)]
    assert trending(near="50,8") == [("new", 2), ("classic", 0), ("elsewhere", 3)]
    assert trending(days=90, n=1) == [("classic", 5)]


@pytest.mark.parametrize(
    "query",
    ["n=0", "n=1001", "offset=-1", "neighbours=10001", "neighbours=some", "strategy=magic", "near=nan,1",
     "near=50,9,6,9", "near=91,0", "radius_km=5", "near=1,1&radius_km=inf", "bbox=0,5,1,4", "where=city"],
)  # fmt: skip
def test_bad_options_are_refused_with_their_cause(api, query):
    response = api.get("/v1/users/u/recommendations?" + query)
    assert (response.status_code, response.headers["Content-Type"]) == (422, "application/problem+json")
    assert query.rpartition("&")[2].partition("=")[0] in response.json()["detail"]


def test_a_wrong_option_is_named_as_the_caller_wrote_it(example, api):
    problem = api.get("/v1/users/007/recommendations", params={"neighbours": "many"}).json()
    assert {fault["location"] for fault in problem["errors"]} == {"query.neighbours"}
