"""A town that is awkward as real data is: a chain, no names, one address for many, and a trip abroad."""

from tests.support import load_text, totals

SHOPS = [f"s{number}" for number in range(44)]
VENUES = [
    "venue_id,name,category,latitude,longitude",
    *(
        f"{shop},Shop {shop},Bookstore,{50 + at % 7 / 200},{7 + at // 7 / 200}"
        for at, shop in enumerate(SHOPS)
    ),
    *(f"bean{n},Bean,Coffee Shop,50.01,7.01" for n in range(3)),
    "4a43c0aef964a520c6a61fe3,,Pizza Place,50.011,7.011",
    "hotel,Grand,Hotel,50.02,7.02",
    "far,Lighthouse,Museum,54,10",
]
UNNAMED = "4a43c0aef964a520c6a61fe3"
VISITS = {
    "ann": ["s0", "s1", "s2", "s3", "s4", "far"],
    "bob": ["s0", "s1", "bean0", "bean1", "bean2", UNNAMED, "hotel"],
    "cem": ["s2", "s3", "s4", "bean0", "bean1", "bean2", UNNAMED, "hotel"],
    "dot": SHOPS,
    "eli": ["s0", *SHOPS[5:]],
}


def load_town(graph):
    visits = {user: dict.fromkeys(venues, 5) for user, venues in VISITS.items()}
    load_text(graph, totals(visits), venues="\n".join(VENUES))
