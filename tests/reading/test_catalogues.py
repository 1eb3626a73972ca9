import json

import pytest

from tests.reading.files import parquet, read, venues
from venuerec.domain.categories import CategoryRules
from venuerec.domain.errors import InputError
from venuerec.domain.records import Category, VenueFacts


def test_extra_columns_become_typed_attributes():
    catalogue = (
        "id;name;category;seats;price;wifi;zip;tags;address;travel;hidden\n"
        "a;Dom;Church|Landmark;1.200;2,5;TRUE;01067;old, tall;1, High St;no;\n"
        "b;NA;;1.200.000;n/a;false;50667;new;;;true\n"
    )
    found = venues(venues=catalogue)
    assert found["a"] == VenueFacts(
        "a", "Dom", ("Church", "Landmark"), travel=False,
        attributes={
            "seats": 1200, "price": 2.5, "wifi": True, "zip": "01067", "tags": ["old", "tall"],
            "address": "1, High St",
        },
    )  # fmt: skip
    assert (found["b"].name, found["b"].hidden, found["b"].travel) == ("NA", True, None)
    assert found["b"].attributes == {"seats": 1_200_000, "wifi": False, "zip": "50667", "tags": ["new"]}
    assert type(found["a"].attributes["seats"]) is int
    assert "seats (number), price (number), wifi (boolean), zip (label)" in read(venues=catalogue).notes[2]


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("categories", "Bars, Pizza", ("Bars", "Pizza")),
        ("category", "Cafe, Coffee, and Tea House", ("Cafe, Coffee, and Tea House",)),
        ("category", "['Bar', 'Pub']", ("Bar", "Pub")),
        ("category", r"Bar \| Grill|Pub", ("Bar | Grill", "Pub")),
        ("fsq_category_labels", "Travel > Rail Station", ("Rail Station", "Travel")),
    ],
)
def test_several_categories(heading, cell, expected):
    assert venues(f'venue_id,{heading}\nv,"{cell}"\n')["v"].categories == expected


def test_parquet_keeps_its_types():
    found = venues(
        parquet(venue_id=[1, 2], categories=[["Tea, Coffee"], None], code=["12", "7"], mood=[["a|b"], []])
    )
    assert found["1"] == VenueFacts(
        "1", categories=("Tea, Coffee",), attributes={"code": "12", "mood": ["a|b"]}
    )
    assert found["2"] == VenueFacts("2", attributes={"code": "7"})


def test_attributes_may_be_called_like_other_columns():
    venue = venues("venue_id,name,category,latitude,longitude,id,lat,type,location\nv,Dom,,1,2,x,y,z,Top\n")[
        "v"
    ]
    assert (venue.location, venue.attributes) == (
        (1, 2),
        {"id": "x", "lat": "y", "type": "z", "location": "Top"},
    )


@pytest.mark.parametrize("point", ["50.9, 6.9", "POINT (6.9 50.9)"])
def test_a_location_in_one_column(point):
    assert venues(f'venue_id,location\nv,"{point}"\n')["v"].location == (50.9, 6.9)


def test_an_impossible_location_costs_the_venue_its_location_not_the_check_in():
    places = ["0,0", "91,7", "50,181", "north,7", "50,", "nan,1e999", ",", "0,7"]
    reading = read("user,venue,lat,lon\n" + "".join(f"u,v{i},{place}\n" for i, place in enumerate(places)))
    assert len(reading.dataset.activities[0].rows) == 8
    assert reading.dataset.venues == [VenueFacts("v7", location=(0, 7))]
    assert "  venues left without a location, as it is impossible or 0,0: 6" in reading.notes


def test_rows_that_disagree_give_the_most_frequent_value():
    lines = ["Old,Bar,1,0,0", "New,Pub,2,50.1,7", "New,Pub,2,50.2,7", ",,,0,0", ",,,50.9,7", ",,,0,0"]
    content = "user,venue,venue_name,category,category_id,lat,lon\n" + "".join(
        f"u,v,{line}\n" for line in lines
    )
    assert venues(content)["v"] == VenueFacts("v", "New", ("Pub",), ("2",), (50.2, 7))


def test_a_catalogue_wins_over_check_ins_and_erases_nothing():
    checkins = "user,venue,venue_name,category,category_id,lat,lon\nu,v,Subway,Metro,m,50,7\n"
    catalogue = "venue_id,name,category\nv,,Sandwiches\nw,,\n"
    expected = {"v": VenueFacts("v", "Subway", ("Sandwiches",), (), (50, 7)), "w": VenueFacts("w")}
    assert venues(checkins, venues=catalogue) == venues(catalogue, checkins) == expected


def test_a_flag_must_be_true_or_false():
    with pytest.raises(InputError, match="line 2, column hidden: 'maybe' is neither true nor false"):
        read(venues="venue_id,hidden\nv,maybe\n")


METRO = {"id": "3", "name": "Metro", "categories": []}
TREE = [{"id": "1", "name": "Travel", "categories": [{"id": "2", "name": "Rail", "categories": [METRO]}]}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TREE),
        json.dumps({"response": {"categories": TREE}}),
        "id,name,category_label\n1,Travel,Travel\n2,Rail,Travel > Rail\n3,Metro,Travel > Rail > Metro",
        "id,name,parent_id\n1,Travel,\n2,Rail,1\n3,Metro,2\n",
        "id,name,parent\n1,Travel,\n2,Rail,Travel\n3,Metro,Rail\n",
    ],
    ids=["tree", "answer", "paths", "parent ids", "parent names"],
)
def test_taxonomies(content):
    expected = [
        Category("1", "Travel"),
        Category("2", "Rail", ("Travel",)),
        Category("3", "Metro", ("Travel", "Rail")),
    ]
    assert read(categories=content).dataset.taxonomy == read(content).dataset.taxonomy == expected


def test_a_taxonomy_with_a_cycle_is_refused():
    with pytest.raises(InputError, match="line 2: the parents of 'A' never reach a root"):
        read(categories="name,parent\nA,B\nB,A\n")


@pytest.mark.parametrize("footer", ["Total,,,,55", "GRAND TOTAL:,,101.9,13.9,55", "```"])
def test_a_footer_is_no_venue(footer):
    catalogue = f"venue_id,name,lat,lon,seats\nsum,Dim Sum,,,40\ntotal,,50.9,6.9,15\n{footer}\n"
    assert list(venues(venues=catalogue)) == ["sum", "total"]
    assert "  skipped, is a footer, not a venue: 1" in read(venues=catalogue).notes


def test_check_ins_given_as_a_catalogue_leave_no_user_on_a_venue():
    found = venues(venues="User ID,venue_id,name,author\nann,a,Dom,Gerhard\n")
    assert found["a"].attributes == {"author": "Gerhard"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_for_each_category_or_tag(order):
    lines = ["a,Bar,Thai,High St", "a,Hotel,Vegan,Main St", "a,Bar,,High St", "b,Cafe,Greek,Low St"][::order]
    found = venues(venues="\n".join(["venue_id,category,cuisine,street", *lines]))
    attributes = {"cuisine": ["Thai", "Vegan"], "street": "High St"}
    assert found["a"] == VenueFacts("a", categories=("Bar", "Hotel"), attributes=attributes)
    assert found["b"].attributes["cuisine"] == ["Greek"]
    assert venues(venues="placeID,pays_by\na,cash\na,card\n")["a"].attributes == {"pays_by": ["card", "cash"]}


@pytest.mark.parametrize(
    ("path", "travel", "residence"),
    [("Travel:Airport", True, False), ("Home / Work / Other:Home", False, True),
     ("Home / Work / Other:Library", False, False)],
)  # fmt: skip
def test_a_path_with_colons(path, travel, residence):
    meaning = CategoryRules().meaning((path,), ())
    assert (meaning.travel, meaning.residence) == (travel, residence)
    assert "food" in CategoryRules().meaning(("Food:Coffee Shop",), ()).kinds


def test_the_category_that_makes_a_venue_travel():
    rules = CategoryRules().with_taxonomy([Category("z", "Mast", ("Travel",))])
    assert rules.listed_category("travel", ("Bars", "Hotels"), ()) == "Hotels"
    assert rules.listed_category("travel", ("Bars",), ("z",)) == "Mast"
    assert rules.listed_category("travel", ("Bars",), ()) == "Bars"
