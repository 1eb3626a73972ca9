"""Invented data with every kind of fact, and with the ids and names that formats get wrong."""

from tests.support import load_text
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.erasure import erase_checkin, erase_user
from venuerec.cypher.experiments import Experiment, Exposure, save_experiment, save_exposures
from venuerec.cypher.promotions import StoredPromotion, save_promotion
from venuerec.cypher.users import change_dismissals, save_users
from venuerec.cypher.venues import change_rules, describe_venues
from venuerec.domain.records import Category, UserFacts, VenueFacts
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.load import finish_venues, load_dataset

IDS = [
    "007",
    "7",
    "nan",
    "NA",
    "1e5",
    "a/b",
    "=1+1",
    "'=x",
    "-5",
    "Köln 1",
    'say "hi"',
    "a,b;c",
    "x|y",
    "a\r\nb",
]
NOON = 1_700_000_000_000_000

VENUES = [
    *(VenueFacts(id_, id_, (id_, "Café"), location=(50.937 + n / 1000, -6.25)) for n, id_ in enumerate(IDS)),
    VenueFacts("bare"),
    VenueFacts("span", "Span", ("Bridge",), everyday=False),
    VenueFacts("canteen", "Canteen", ("Café",), everyday=True),
    VenueFacts(
        "club", hours='Fr,Sa 22:00-04:00 "a|b"; PH off', attributes={"hours": "late", "opening_hours": "?"}
    ),
    VenueFacts("stop", "Neumarkt", ("Subway",), ("4bf5",), (1e-7, 179.999999999)),
    VenueFacts(
        "inn", "@Inn", ("Hotel",), travel=False, attributes={"stars": 4, "price": 1.234, "wifi": True}
    ),
    VenueFacts(
        "flat", "Ada's flat", ("Home (private)",), attributes={"city": "a|b", "music": ["jazz, live"]}
    ),
    VenueFacts(
        "shut", "Shut", hidden=True, closed=True, attributes={"name": "old", "zip": "01067", "price": -2.0}
    ),
    VenueFacts("path", None, ("C:\\", "Bar"), attributes={"tags": ["a|b", "+1", "c, d"], "=x": "y"}),
]

MIXED = """user_id,venue_id,checkin_id,time,count
ada,inn,,2023-01-01T10:00:00Z,
ada,inn,,2023-01-02T10:00:00Z,7.5
ada,inn,c1,2023-01-03T10:00:00.000123Z,
ada,stop,timeless,,
ada,flat,,,3
ada,shut,,,0.25
bo,inn,,2023-01-01T10:00:00Z,
bo,inn,,,0
bo,inn,,1969-07-20T20:17:00Z,
bo,bare,,,1290
"""


def fill(graph):
    """With what check-ins and venues can carry."""
    load_dataset(graph, Dataset(venues=VENUES))
    pairs = [(user, venue) for n, user in enumerate(IDS) for venue in IDS[n : n + 3]]
    record_checkins(graph, [Checkin(user, venue, venue, NOON) for user, venue in pairs])
    record_checkins(graph, [Checkin(user, venue, None, NOON + 1_000_001) for user, venue in pairs[::2]])
    load_text(graph, MIXED)


LOG = "user_id,venue_id\nada,inn\nada,inn\ncy,stop\n"
ERASED = "user_id,venue_id,time,count\ngone,den,2023-01-01,12\nback,inn,2023-01-01,\n"


def fill_beyond_exports(graph):
    """With what only a backup carries, too."""
    fill(graph)
    change_rules(graph, lambda rules: rules.with_change("everyday", ("Laundry",), ("Bank",)))
    change_rules(graph, lambda rules: rules.with_change("travel", ("Ships",), ("Subway",)))
    change_rules(graph, lambda rules: rules.with_taxonomy([Category("c9", "Barge", ("Ships",))]))
    describe_venues(graph, [VenueFacts("barge", category_ids=("c9",))])
    finish_venues(graph, ["barge"], changed=True)
    load_text(graph, LOG, choice="add")
    load_text(graph, ERASED)
    erase_user(graph, "gone")
    erase_user(graph, "back")
    erase_checkin(graph, "007", "7", "7", None)
    record_checkins(graph, [Checkin("back", "barge"), Checkin("bo", "barge")])
    homes = [UserFacts("007", (50.9, 6.9)), UserFacts("back", (48.1, 11.6), True), UserFacts("idle")]
    save_users(graph, homes, unless_erased=False)
    change_dismissals(graph, "ada", ["nan", "007"])
    show_lists(graph, "ada", "idle")
    save_promotion(graph, StoredPromotion("fair", '{"pin":3}', ["inn", "007"]))


def show_lists(graph, *users):
    save_experiment(graph, Experiment("trial", ["a", "b"], ["cosine", "popular"], [1, 3], NOON))
    save_exposures(graph, [Exposure("trial", "b", user, NOON + 1, ["inn", "007"]) for user in users])
