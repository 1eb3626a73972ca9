"""A planted town: two crowds with tastes of their own, a second town far away, and venues to keep out."""

import random

from tests.support import load_text, totals

HOME, AWAY, DATELINE = "50.0,8.0", "35.0,139.0", "-17.0,179.99"
CAFES = [f"cafe{n:02}" for n in range(60)]
BARS = [f"bar{n:02}" for n in range(60)]
MUSEUMS = [f"museum{n:02}" for n in range(12)]
AWAY_CAFES = [f"far-cafe{n}" for n in range(6)]
AWAY_BARS = [f"far-bar{n}" for n in range(6)]
ISLANDS = ["east-isle", "west-isle"]
LISTABLE = {*CAFES, *BARS, *MUSEUMS, *AWAY_CAFES, *AWAY_BARS, *ISLANDS}
UNLISTABLE = {"station", "flat", "office"}


def _catalogue():
    rows = ["venue_id,name,category,latitude,longitude,city"]
    groups = [
        (CAFES, "Café", 50, 8, "Köln"),
        (BARS, "Bar", 50, 8.05, "Köln"),
        (MUSEUMS, "Museum", 50, 8.1, "Bonn"),
        (AWAY_CAFES, "Café", 35, 139, "Atami"),
        (AWAY_BARS, "Bar", 35, 139.02, "Atami"),
        (["east-isle"], "Beach", -17, 179.9, ""),
        (["west-isle"], "Beach", -17, -179.9, ""),
        (["station"], "Train Station", 50, 8, "Köln"),
        (["flat"], "Home (private)", 50, 8, "Köln"),
        (["office"], "Office", 50, 8, "Köln"),
    ]
    for venues, category, latitude, longitude, city in groups:
        for n, venue in enumerate(venues):
            rows.append(f"{venue},{venue.title()},{category},{latitude + n / 1000},{longitude},{city}")
    return "\n".join(rows)


def _visits():
    rng = random.Random(7)
    visits = {}
    for n in range(30):
        for crowd, favourites in (("sipper", CAFES), ("drinker", BARS)):
            chosen = {*favourites[:2], *rng.sample(favourites[:20], 6), *rng.sample(favourites, 6)}
            chosen |= {rng.choice(MUSEUMS), "station"}
            visits[f"{crowd}{n}"] = {venue: rng.randint(1, 5) for venue in sorted(chosen)}
    for n in range(10, 13):  # a few from the first crowd have travelled; far more people go to the bars there
        visits[f"sipper{n}"] |= dict.fromkeys(AWAY_CAFES[:2], 2)
    for n in range(12):
        visits[f"local{n}"] = dict.fromkeys([*AWAY_BARS, AWAY_CAFES[n % 6]], 1)
    for n in range(1, 20):
        visits[f"sipper{n}"]["flat"] = 3
    visits["sipper1"]["office"] = 40
    visits["sailor"] = dict.fromkeys(ISLANDS, 1)
    return visits


VISITS = _visits()


def load_town(graph):
    load_text(graph, totals(VISITS), venues=_catalogue())
