"""The other strategies against the tutorial, and each filter against the plain request."""

import json

from benchmarks.bench import Bench, ms
from benchmarks.client import Connection, medians, request, timings
from benchmarks.serving import lists, samples, tutorials

TRAINED = ("als", "als-geo", "als-cluster", "blend")
# The users of gowalla-x10 are near copies, so real ones are tried too, with a tenth of the bound.
CROWDS: dict[str, dict[str, int]] = {"gowalla-x10": {}, "gowalla-lightgcn": {"exact_crowd": 3000}}
FILTERS = {
    "foursquare-7642": [
        "near=40.73,-73.99",
        "near=40.73,-73.99&radius_km=5",
        "bbox=-74.02,40.7,-73.97,40.76",
        "exclude=1&exclude=2",
    ],
    "nyc": [
        "category=Bar",
        "category=Aquarium",
        "exclude_category=Office",
        "named_only=true",
        "include_travel=true",
        "include_visited=true",
        "near=40.73,-73.99&radius_km=1",
        "bbox=-74.02,40.7,-73.97,40.76",
        "max_per_category=2",
    ],
    "city": ["where=price:low", "where=tags:vegan&category=Pub"],
}


def strategies(bench: Bench) -> None:
    with bench.database("foursquare-7642") as database:
        for name in TRAINED:
            bench.report(f"train {name}", f"{database.command('train', '--strategy', name):.0f} s")
        warm, users = samples(database.users_by_history())
        with database.product(answer_cache_mb=0) as ours, database.baselines() as theirs:
            timings(theirs.port, tutorials(warm) * 2)
            for name in (*TRAINED, "item", "popular", "trending"):
                timings(ours.port, lists(warm, f"strategy={name}") * 3)
                product, baseline = medians(
                    (ours.port, lists(users, f"strategy={name}")), (theirs.port, tutorials(users))
                )
                target = ">= 3" if name in TRAINED else ""
                bench.report(
                    f"a user's first request, {name}", ms(product), ms(baseline), baseline / product, target
                )


def filters(bench: Bench) -> None:
    for name, queries in FILTERS.items():
        with bench.database(name) as database, database.product(answer_cache_mb=0) as ours:
            warm, users = samples(database.users_by_history(), 200)
            timings(ours.port, lists(warm) * 10)
            for query in queries:
                timings(ours.port, lists(warm, query) * 2)
                filtered, plain = medians((ours.port, lists(users, query)), (ours.port, lists(users)))
                bench.report(f"`{query}`, {name}", ms(filtered), ms(plain), filtered / plain, "<= 2")


def crowds(bench: Bench) -> None:
    """How much of the exact top 10 the bounded search finds, among the users for whom it is used."""
    for name, settings in CROWDS.items():
        with (
            bench.database(name) as database,
            database.product(**settings) as ours,
            Connection(ours.port) as client,
        ):
            overlaps = []
            for user in samples(database.users_by_history(), 1500)[1]:
                bounded = json.loads(client.ask(request(f"/v1/users/{user}/recommendations")))
                if bounded.get("approximate"):
                    exact = json.loads(client.ask(request(f"/v1/users/{user}/recommendations?exact=true")))
                    found, wanted = ({item["venue_id"] for item in one["items"]} for one in (bounded, exact))
                    overlaps.append(len(found & wanted) / len(wanted))
        overlap = sum(overlaps) / len(overlaps)
        bench.report(
            f"overlap of bounded and exact, {name}", f"{len(overlaps)} users", "", overlap, ">= 0.95"
        )
