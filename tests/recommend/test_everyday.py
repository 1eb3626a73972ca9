"""Venues that people go to, but that nobody is sent to."""

import json

import pytest

from tests.support import dump, ids, load_text, recommended, totals
from venuerec.domain.categories import CategoryRules
from venuerec.domain.records import Category

VENUES = """venue_id,name,category,everyday
bar,Tap,Bar,
cafe,,Café,
canteen,Canteen,Café,true
office,Acme,Office,
startup,Labs,Tech Startup,
bank,,Bank,
span,Old Bridge,Bridge,false
bare,,,
"""
WANTED = {"bar", "cafe", "span", "bare"}
EVERYDAY = {"canteen", "office", "startup", "bank"}


@pytest.fixture
def town(graph, api):
    visits = {f"u{n}": sorted(WANTED | EVERYDAY) for n in range(3)} | {"me": ["office", "bank"]}
    load_text(graph, totals(visits), venues=VENUES)
    return api


@pytest.mark.parametrize(
    "names",
    ["Office", "Doctor's Office", "Medical Center", "High School", "College Academic Building", "Bank",
     "Government Building", "Building", "Bridge", "Tunnel", "Neighborhood", "City", "amenity=townhall",
     "dentist", "it, office", "Colleges & Universities", "Dentists, Health & Medical"],
)  # fmt: skip
def test_everyday_needs_no_set_up(names):
    assert CategoryRules().meaning(tuple(names.split(", ")), ()).everyday


@pytest.mark.parametrize(
    "names",
    ["Box Office", "Paper / Office Supplies Store", "Martial Arts School", "Library", "Park", "Church",
     "City Hall, Landmarks & Historical Buildings", "Day Spas, Health & Medical", "Hotel"],
)  # fmt: skip
def test_look_alikes_and_places_worth_a_visit_are_not_everyday(names):
    assert not CategoryRules().meaning(tuple(names.split(", ")), ()).everyday


def test_a_taxonomy_s_children_are_everyday_up_to_the_listed_parent():
    taxonomy = [
        Category("1", "Moot", ("Civic", "Office", "Halls")),
        Category("2", "Halls", ("Civic", "Office")),
    ]
    kinds = CategoryRules().with_taxonomy(taxonomy).meaning((), ("1",)).everyday_kinds
    assert kinds == ["halls", "moot", "office", "work"]


def test_they_are_in_no_list_but_count_toward_similarity(town):
    items = recommended(town, "me")
    assert {(item["venue_id"], item["source"]) for item in items} == {(id_, "cosine") for id_ in WANTED}
    assert {own["title"] for own in items[0]["because"]} == {"Acme", "Bank"}
    for strategy in ("popular", "item"):
        assert set(ids(recommended(town, "me", strategy=strategy))) == WANTED
    assert set(ids(town.get("/v1/venues/office/similar?min_checkins=0").json()["items"])) == WANTED
    assert set(ids(town.get("/v1/similarity/matrix").json()["venues"])) == WANTED
    why = town.get("/v1/users/me/recommendations/startup").json()
    assert (why["status"], why["title"]) == ("everyday", "Labs")
    assert ids(town.get("/v1/venues?q=acme").json()["items"]) == ["office"]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"include_everyday": True}, WANTED | EVERYDAY),
        ({"category": "office"}, {"office"}),
        ({"category": ["Work", "Bar"]}, {"office", "startup", "bar"}),
        ({"category": "Café"}, {"cafe", "canteen"}),
        ({"category": ["Food", "Services"]}, {"cafe"}),
    ],
)
def test_a_request_can_ask_for_them(town, asked, expected):
    assert set(ids(recommended(town, "stranger", **asked))) == expected


def test_a_venue_s_own_value_overrides_its_category(town):
    assert town.patch("/v1/venues/bank", json={"everyday": False}).json()["status"] is None
    assert town.patch("/v1/venues/span", json={"everyday": None}).json()["status"] == "everyday"
    assert set(ids(recommended(town, "stranger"))) == WANTED - {"span"} | {"bank"}


def test_changing_the_list_updates_everything_and_can_be_undone(town, driver, cli):
    before = dump(driver)
    assert cli("everyday", "remove", "work").stdout == "2 venues changed.\n"
    cli("everyday", "add", "Nightlife")
    assert set(ids(recommended(town, "stranger"))) == WANTED - {"bar"} | {"office", "startup"}
    listed = json.loads(cli("everyday", "list", "--json").stdout)
    assert ("Nightlife" in listed["everyday"], listed["not_everyday"]) == (True, ["work"])
    everyday = {one["name"] for one in town.get("/v1/categories").json()["items"] if one["everyday"]}
    assert everyday == {"Bank", "Bridge", "Bar", "Nightlife"}
    cli("check")
    cli("everyday", "reset")
    assert dump(driver) == before


def test_a_load_names_the_everyday_categories(graph, cli):
    said = cli("load", "--venues", "-", input=VENUES).stdout
    assert "Taken as everyday, and not recommended: Bank: 1, Café: 1, Office: 1, Tech Startup: 1." in said


def test_a_title_is_the_name_or_else_the_category_or_else_the_id(town, driver):
    titles = {"bar": "Tap", "cafe": "Café", "span": "Old Bridge", "bare": "bare"}
    assert {item["venue_id"]: item["title"] for item in recommended(town, "me")} == titles
    assert {id_: town.get(f"/v1/venues/{id_}").json()["title"] for id_ in titles} == titles
    assert {id_: dump(driver)["Venue", id_]["title"] for id_ in titles} == titles
