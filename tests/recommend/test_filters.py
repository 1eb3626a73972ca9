"""Comparisons, closed venues, and names that no venue has."""

import pytest

from tests.support import check_in, ids, load_text, recommended, totals

VENUES = """venue_id,category,price,Rating,city
a,Coffee Shop,1,4.5,Köln
b,Coffee Shop,2,4,Köln
c,Bar,3,3.5,Bonn
d,Bar,,,Bonn"""


@pytest.fixture
def shop(graph, api):
    load_text(graph, totals({"me": ["x", "y"], "you": ["x", "y", *"abcd"]}), venues=VENUES)
    return api


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["price<=2"], "ab"),
        (["price < 2"], "a"),
        (["rating>4"], "a"),
        (["price>=2", "rating>=4"], "b"),
        (["price>1", "price<3"], "b"),
        (["price>-1", "city:bonn"], "c"),
    ],
)
def test_where_compares_numbers(shop, where, expected):
    assert ids(recommended(shop, "me", where=where)) == list(expected)


def test_a_comparison_needs_a_number(shop):
    response = shop.get("/v1/venues", params={"where": "price<=cheap"})
    assert (response.status_code, "price<=2" in response.text) == (422, True)


@pytest.mark.parametrize(
    "path", ["users/me/recommendations", "venues", "venues/a/similar", "similarity/matrix"]
)
def test_a_name_that_no_venue_has_gets_the_nearest(shop, path):
    def message(**parameters):
        return shop.get(f"/v1/{path}", params=parameters).json().get("message")

    assert message(category="coffee") == "No venue has the category 'coffee'. Did you mean 'Coffee Shop'?"
    assert message(exclude_category="Bars") == "No venue has the category 'Bars'. Did you mean 'Bar'?"
    assert message(where="prize<2") == "No venue has the attribute 'prize'. Did you mean 'price'?"
    assert message(where="city:Koln") == "No venue has 'Koln' as its city. Did you mean 'köln'?"
    assert "holds no numbers" in message(where="city>2")
    assert "No venue has" not in (message(category="bar", where="city:Bonn") or "")


def test_the_command_says_so_too(shop, cli):
    assert "Did you mean 'Coffee Shop'?" in cli("recommend", "me", "--category", "coffee").stderr


def test_a_closed_venue_is_in_no_list_until_it_reopens(shop):
    assert shop.patch("/v1/venues/a", json={"closed": True}).json()["closed"] is True
    assert ids(recommended(shop, "me")) == list("bcd")
    assert "a" not in ids(shop.get("/v1/venues").json()["items"])
    assert shop.get("/v1/users/me/recommendations/a").json()["status"] == "closed"
    assert "a" in ids(shop.get("/v1/users/you/visits").json()["items"])
    shop.put("/v1/venues/a", json={"closed": False})
    assert ids(recommended(shop, "me")) == list("abcd")


def test_a_few_clocks_do_not_decide_what_is_trending(graph, api):
    rows = [f"u{n},old,2012-01-01T10:00:00Z" for n in range(30)]
    rows += [f"u{n},{'hot' if n < 12 else 'warm'},2012-06-01T10:00:00Z" for n in range(20)]
    load_text(graph, "\n".join(["user_id,venue_id,time", *rows]))
    for user in ("u1", "newcomer"):
        check_in(api, user, "today")
    items = recommended(api, "nobody", strategy="trending", include_dormant=True)
    trending = [(item["venue_id"], item["score"]) for item in items]
    assert trending == [("hot", 12), ("warm", 8), ("today", 2), ("old", 0)]
