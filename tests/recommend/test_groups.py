"""Broad groups of categories, and what is said of a category that no venue has."""

import pytest

from tests.support import ids, load_text, recommended
from venuerec.domain.categories import CategoryRules, main_group

VENUES = """venue_id,category
ramen,Ramen Restaurant
beans,Coffee Shop
samba,Brazilian Restaurant
tap,Bar
books,Library
shoes,Shoe Store
green,Park
"""
# As Foursquare, Yelp and OpenStreetMap name them.
NAMES = {
    "Food": "Burger Joint|Juice Bar|Coffee Shop|Bakeries|Sushi Bars|Restaurants, Thai|fast_food|amenity=cafe",
    "Nightlife": "Dive Bar|Nightlife Spot|Cocktail Bars|Dance Clubs|pub|biergarten",
    "Arts": "Art Museum|Movie Theater|Theme Park|Art Galleries|Museums|arts_centre|theatre",
    "Outdoors": "Park|Scenic Lookout|Landmarks and Outdoors > Dune|Beaches|nature_reserve|viewpoint",
    "Sports": "Gym / Fitness Center|Skate Park|Gyms, Active Life|fitness_centre|swimming_pool",
    "Shops": "Food & Drink Shop|Flea Market|Women's Clothing|Shopping|supermarket|haberdashery, shop",
    "Beauty": "Salon / Barbershop|Nail Salons|hairdresser",
    None: "Bridge|Trailer Park|Zeppelin Mast",
}


@pytest.mark.parametrize("group", NAMES)
def test_categories_fall_into_groups_with_no_taxonomy(group):
    for stated in NAMES[group].split("|"):
        names = tuple(stated.split(", "))
        assert main_group(names, tuple(CategoryRules().meaning(names, ()).kinds)) == group, stated


@pytest.fixture
def town(graph, api):
    load_text(graph, venues=VENUES)
    return api


def test_a_filter_takes_a_group_by_any_of_its_names(town):
    assert ids(recommended(town, "new", category="food")) == ["beans", "ramen", "samba"]
    assert ids(recommended(town, "new", category=["Shopping", "Arts & Entertainment"])) == ["books", "shoes"]
    assert ids(recommended(town, "new", exclude_category=["Dining and Drinking", "Shops"])) == [
        "books",
        "green",
    ]
    listed = {one["name"]: one for one in town.get("/v1/categories").json()["items"]}
    assert (listed["Food"]["venues"], listed["Coffee Shop"]["parents"]) == (3, ["Food"])


def test_an_unknown_category_gets_the_names_that_it_may_stand_for(town):
    meant = {"Bra": "Bar", "cofee": "Coffee Shop", "ramen": "Ramen Restaurant", "Fod": "Food",
             "braz": "Brazilian Restaurant", "Parks": "Park", "rar": None}  # fmt: skip
    for typed, name in meant.items():
        message = town.get("/v1/venues", params={"category": typed}).json()["message"]
        assert message == f"No venue has the category {typed!r}." + f" Did you mean {name!r}?" * bool(name)
