"""Twelve commuters in Köln, over six weeks of a winter, whose days go like clockwork.

Each lunches at the deli and the diner by turns, so the place where they last had lunch is always wrong.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support import load_text

MONDAY = datetime(2024, 1, 8, tzinfo=ZoneInfo("Europe/Berlin"))
WEEKS = 6
TODAY = 7 * WEEKS  # the Monday after the last check-in
USERS = [f"u{n}" for n in range(12)]
PLACES = {  # category, and kilometres north of the office
    "office": ("Office", 0),
    "station": ("Train Station", 3),
    "cafe": ("Café", 0.2),
    "deli": ("Deli", 0.1),
    "diner": ("Diner", -0.1),
    "theatre": ("Theater", 1),
    "bar": ("Bar", 2),
    "club": ("Nightclub", 9),
    "pub": ("Pub", 1.1),
    "kiosk": ("Bakery", 5),
    **{f"home-{user}": ("Home (private)", 4 + n / 10) for n, user in enumerate(USERS)},
}


def at(day, hour):
    return (MONDAY + timedelta(days=day, hours=hour)).isoformat()


def place(venue):
    return f"{50.94 + PLACES[venue][1] / 111.3:.5f},6.96"


def checkins():
    """The last two go on from the theatre to the club, and the first five to the bar, by train."""
    rows = [("stranger", "pub", at(39, 21))]
    for n, user in enumerate(USERS):
        for count, day in enumerate(day for day in range(TODAY) if day % 7 < 5):
            lunch = ("deli", "diner")[(count + n) % 2]
            stops = [("station", 8), ("cafe", 8.5), ("office", 9), (lunch, 13), (f"home-{user}", 18)]
            stops += [("kiosk", 7)] * (n == 0)
            if day % 7 == 4:
                after = [("station", 21.5), ("bar", 22)] if n < 5 else [("club", 22)] * (n >= 10)
                stops += [("theatre", 19), *after]
            rows += [(user, venue, at(day, hour + n / 60)) for venue, hour in stops]
    return rows


def as_csv(rows):
    return "\n".join(["user_id,venue_id,time", *map(",".join, rows)])


def catalogue():
    rows = [f"{venue},{venue.title()},{category},{place(venue)}" for venue, (category, _) in PLACES.items()]
    return "\n".join(["venue_id,name,category,latitude,longitude", *rows])


def load_commuters(graph):
    load_text(graph, as_csv(checkins()), venues=catalogue())


def asked(client, path, **parameters):
    response = client.get(f"/v1/{path}", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def listed(client, path, **parameters):
    return [item["venue_id"] for item in asked(client, path, **parameters)["items"]]
