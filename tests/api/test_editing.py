"""Finding and editing venues and users."""

import pytest

from tests.support import dump, ids, load_text, recommended, totals


def test_put_adds_and_only_a_patch_s_null_removes(api):
    full = {"name": "Neu", "category": ["Bar", "Club"], "latitude": 1.5, "longitude": 2.5}
    created = api.put("/v1/venues/a%2Fb", json=full | {"attributes": {"seats": 4, "tags": ["x", "y"]}}).json()
    assert (created["venue_id"], created["category"], created["categories"]) == (
        "a/b",
        "Bar",
        ["Bar", "Club"],
    )
    assert api.put("/v1/venues/a%2Fb", json={"name": "", "category": None}).json() == created
    assert ids(recommended(api, "u", category="club", where=["seats:4.0", "TAGS:Y"])) == ["a/b"]

    change = {"name": None, "latitude": None, "attributes": {"seats": None, "open": True}}
    patched = api.patch("/v1/venues/a%2Fb", json=change).json()
    assert (patched["name"], patched["longitude"], patched["category"]) == (None, None, "Bar")
    assert patched["attributes"] == {"open": True, "tags": ["x", "y"]}
    assert recommended(api, "u", named_only=True) == []
    assert api.patch("/v1/venues/other", json={"name": "x"}).status_code == 404


@pytest.mark.parametrize(
    "body",
    ['{"latitude": NaN, "longitude": 1}', '{"latitude": 1, "longitude": 1e999}',
     '{"latitude": 91, "longitude": 0}', '{"latitude": 1}', '{"name": "\\ud800"}',
     '{"\\ud800": 1}', '{"attributes": {"a": NaN}}',
     '{"attributes": {"a": {"b": 1}}}', '{"attributes": {"\\u0000": 1}}', "{"],
)  # fmt: skip
def test_bad_bodies_are_refused(api, body):
    for path in ("/v1/venues/v", "/v1/users/u"):
        response = api.put(path, content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.headers["Content-Type"]) == (422, "application/problem+json")
        assert api.get(path).status_code == 404


def test_changing_or_deleting_a_venue_updates_its_visitors(example, api, driver):
    api.patch("/v1/venues/v02", json={"category": "Hotel"})
    assert dump(driver)["User", "007"]["norm_raw"] == pytest.approx(5**0.5)
    assert api.delete("/v1/venues/v04").status_code == 204
    assert dump(driver)["User", "007"]["norm_raw"] == 1
    assert api.delete("/v1/venues/v04").status_code == 404


def test_search_finds_no_private_or_hidden_venue(example, api):
    def found(**parameters):
        return ids(api.get("/v1/venues", params=parameters).json()["items"])

    assert found(q="LOWENZ") == found(q="v02") == ["v02"]
    assert found(n=2) + found(n=2, offset=2) == found(n=4) == ["v01", "v02", "v03", "v04"]
    assert found(q="Zuhause") == found(q="Büro") == []
    api.patch("/v1/venues/v02", json={"hidden": True})
    assert found(q="Löwenzahn") == []
    assert "v02" not in api.get("/v1/users/007/visits").text + api.get("/v1/users/007/checkins").text
    assert "v08" in ids(api.get("/v1/users/7/visits").json()["items"])


def test_users(example, api):
    assert api.get("/v1/users?n=2&offset=1").json()["items"] == [
        {"user_id": "12", "visits": 5},
        {"user_id": "31", "visits": 3},
    ]
    assert [user["user_id"] for user in api.get("/v1/users?q=00").json()["items"]] == ["007"]
    assert api.get("/v1/users/007").json()["checkins"] == 10

    api.put("/v1/venues/remote", json={"latitude": 10, "longitude": 10})
    assert ids(recommended(api, "new", n=1)) == ["v02"]
    assert api.put("/v1/users/new", json={"latitude": 10.1, "longitude": 10}).json()["latitude"] == 10.1
    assert api.put("/v1/users/new", json={}).json()["latitude"] == 10.1
    assert ids(recommended(api, "new", n=1)) == ["remote"]
    for path in ("", "/visits", "/similar", "/checkins", "/dismissals"):
        assert api.get("/v1/users/nobody" + path).status_code == 404


def test_a_list_of_venues_is_put_whole_or_not_at_all(example, api, driver):
    good = [{"venue_id": 5, "name": "Five"}, {"venue_id": "v02", "category": "Hotel"}, {"venue_id": "v03"}]
    before = dump(driver)
    for bad in ([{"venue_id": "x", "latitude": 1}], [{"name": "x"}], [{"venue_id": "x"}] * 998):
        assert api.put("/v1/venues", json=good + bad).status_code == 422
    assert "'x'" in api.put("/v1/venues", json=[{"venue_id": "x", "latitude": 1}]).json()["detail"]
    assert dump(driver) == before

    answer = api.put("/v1/venues", json=[*good, {"venue_id": "5", "category": "Bar"}]).json()
    assert answer == {"added": 1, "changed": 1, "closed": 0, "reopened": 0}
    assert api.get("/v1/venues/5").json().items() >= {"name": "Five", "category": "Bar"}.items()
    assert dump(driver)["User", "007"]["norm_raw"] == pytest.approx(5**0.5)
    assert not any(api.put("/v1/venues", json=good).json().values())


def test_categories_count_what_a_search_finds_and_give_nothing_else_away(graph, api):
    load_text(
        graph,
        totals({"ann": {"den": 20}}),
        venues="venue_id,category,hidden,closed\na,Café,,\nb,cafe,,\nc,Ships > Barge,,\nd,Gate,,\n"
        "den,Secret Club,,\nflat,Home (private),,\nh,CAFE,true,\ni,Hidden Bar,true,\nk,Shut Bar,,true",
        categories="category_id,category_name,category_label\n1,Café,Food > Café\n"
        "2,Gate,Travel > Airport > Gate",
    )
    items = api.get("/v1/categories").json()["items"]
    assert [(item["name"], item["venues"], item["parents"], item["travel"]) for item in items] == [
        ("Café", 2, ["Food"], False),
        ("Food", 2, [], False),
        ("Airport", 1, ["Travel"], True),
        ("Barge", 1, ["Ships"], False),
        ("Gate", 1, ["Travel", "Airport"], True),
        ("Ships", 1, [], False),
        ("Travel", 1, [], True),
    ]
    for item in items:
        assert len(api.get("/v1/venues", params={"category": item["name"]}).json()["items"]) == item["venues"]
    assert api.get("/v1/categories?n=2&offset=1").json()["items"] == items[1:3]
