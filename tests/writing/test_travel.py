"""Which categories are travel, and what follows when that changes."""

import pytest

from tests.support import dump, ids, load_text, recommended, totals
from venuerec.domain.categories import CategoryRules
from venuerec.domain.records import Category

TAXONOMY = [
    Category("1", "Zeppelin Mast", ("Travel and Transportation", "Transport Hub")),
    Category("2", "Ramen Bar", ("Food", "Asian")),
    Category("3", "Dock", ("Travel & Transport",)),
    Category("4", "Dock", ("Outdoors",)),
]


@pytest.mark.parametrize(
    "name",
    ["TRAVEL AND TRANSPORT", "Travel & Transportation", "Gas Station/Garage", "Light Rail", "Subway", "Ferry",
     "train_station", "lodging", "tourism=guest_house", "Travel and Transportation > Something New"],
)  # fmt: skip
def test_travel_needs_no_set_up(name):
    assert CategoryRules().meaning((name,), ()).travel


@pytest.mark.parametrize(
    "name", ["Hotel Bar", "Sandwich Place", "Bridge", "Fire Station", "Furniture / Home Store"]
)
def test_look_alikes_are_neither_travel_nor_homes(name):
    meaning = CategoryRules().meaning((name,), ())
    assert (meaning.travel, meaning.residence) == (False, False)


def test_a_taxonomy_works_by_id_and_by_name():
    rules = CategoryRules.from_json(CategoryRules().with_taxonomy(TAXONOMY).to_json())
    assert rules.meaning((), ("1",))[:3:2] == ("Zeppelin Mast", True)
    assert rules.meaning(("zeppelin mast",), ()).travel
    assert not rules.meaning(("Dock",), ("4",)).travel
    assert not rules.with_change("travel", remove=("Transport Hub",)).meaning((), ("1",)).travel


def test_changing_the_list_updates_everything_and_can_be_undone(example, driver, api, cli):
    before = dump(driver)
    assert cli("travel", "remove", "travel and transport").stdout == "2 venues changed.\n"
    assert "v06" in ids(recommended(api, "007"))
    assert dump(driver)["User", "44"]["norm_binary"] == pytest.approx(2**0.5)
    assert "31" in api.get("/v1/users/007/similar").text
    cli("travel", "add", "Food")
    assert "v05" not in ids(recommended(api, "007"))
    assert "Food" in cli("travel", "list").stdout.splitlines()
    cli("travel", "reset")
    assert dump(driver) == before


def test_a_late_taxonomy_and_a_venue_s_own_value(graph, api):
    venues = (
        "venue_id,category,travel\nmast,Zeppelin Mast,\nramen,Ramen Bar,\ninn,Hotel,false\nkiosk,Shop,true"
    )
    load_text(graph, totals({"u": ["mast", "ramen"]}), venues=venues)
    assert set(ids(recommended(api, "stranger"))) == {"mast", "ramen", "inn"}
    labels = [f"{entry.id},{entry.name},{' > '.join([*entry.ancestors, entry.name])}" for entry in TAXONOMY]
    load_text(graph, categories="\n".join(["category_id,category_name,category_label", *labels]))
    assert set(ids(recommended(api, "stranger"))) == {"ramen", "inn"}
    assert ids(recommended(api, "stranger", category="food")) == ["ramen"]


def test_a_load_names_the_category_that_made_a_venue_travel(graph, cli):
    venues = 'venue_id,categories,travel\ninn,"Bars, Hotels",\ntap,"Bars, Nightlife",\nkiosk,Shop,true\n'
    assert "Taken as travel: Hotels: 1, Shop: 1." in cli("load", "--venues", "-", input=venues).stdout
