"""A planted town for the feed: cafés that fill in the morning, bars at night, and two districts."""

import random

from tests.support import load_text

WEST, EAST, ABROAD = "50.0,8.0", "50.0,8.1", "35.0,139.0"
MORNING, NIGHT = "2024-06-04T08:30+02:00", "2024-06-04T22:30+02:00"  # of a Tuesday
HOURS = {"Café": 8, "Bakery": 8, "Bar": 22, "Pub": 22, "Museum": 14}
CHAIN = ["Bean There", "BEAN THERE Coffee", "Bean There - Market Square", "Bean There #12"]
KINDS = {"cafe": "Café", "bakery": "Bakery", "bar": "Bar", "pub": "Pub", "museum": "Museum"}


def _venues():
    """By id: name, category, place, hours."""
    venues = {
        f"{side}-{kind}{n}": (f"{side}{n}{kind}".title(), category, f"{50 + n / 2000},{longitude}", "")
        for side, longitude in (("west", 8.0), ("east", 8.1))
        for kind, category in KINDS.items()
        for n in range(14)
    }
    venues |= {f"chain{n}": (name, "Café", WEST, "") for n, name in enumerate(CHAIN)}
    venues |= {f"nameless{n}": ("", "Café", WEST, "") for n in range(2)}
    venues |= {f"abroad{n}": (f"Izakaya{n}", "Bar", ABROAD, "18:00-23:00") for n in range(3)}
    return venues | {"early": ("Early Bird", "Café", WEST, "06:00-09:00")}


VENUES = _venues()
FAVOURITES = [id_ for id_ in VENUES if id_.startswith(("chain", "nameless", "early"))]
UNVISITED = {
    "new-cafe": ("Fresh Start", "Café", WEST, ""),
    "new-shut": ("Not Yet", "Café", WEST, "off"),
    "new-garage": ("Spanners", "Car Wash", WEST, ""),
    "new-far": ("Far Cup", "Café", "50.2,8.0", ""),
    "home": ("Ada's flat", "Home (private)", WEST, ""),
}


def _checkins():
    rng = random.Random(3)
    ordinary = [id_ for id_ in VENUES if id_ not in FAVOURITES]
    visits = {
        f"user{n}": [*rng.sample(ordinary, 30), *FAVOURITES, "west-cafe0", "west-bar0"] for n in range(60)
    }
    visits["ada"] = ["west-cafe0", "west-bar0", "west-bakery1", "east-pub1", "home"]
    for user, venues in visits.items():
        for venue in dict.fromkeys(venues):
            hour = HOURS.get((VENUES | UNVISITED)[venue][1], 20)
            yield f"{user},{venue},2024-05-{rng.randint(1, 28):02}T{hour:02}:{rng.randint(1, 59):02}+02:00"


def load_feed_town(graph):
    catalogue = [",".join([id_, *facts]) for id_, facts in (VENUES | UNVISITED).items()]
    load_text(
        graph,
        "\n".join(["user_id,venue_id,time", *_checkins()]),
        venues="\n".join(["venue_id,name,category,latitude,longitude,hours", *catalogue]),
    )
