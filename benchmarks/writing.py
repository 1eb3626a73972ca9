"""A check-in through HTTP, against a write of one property, and feedback against a check-in."""

import random
from itertools import count

from benchmarks.bench import Bench, ms
from benchmarks.client import medians, request

CROWD, HEAVY_HISTORY, REQUESTS = 200_000, 2000, 400


def checkins(bench: Bench) -> None:
    with bench.database("foursquare-7642", copy="crowded") as database:
        users, venues = database.users_by_history(), database.venues_by_crowd()
        rows = [f"fan{n},stadium,1" for n in range(CROWD)] + [
            f"heavy,{id_},1" for id_ in venues[:HEAVY_HISTORY]
        ]
        extra = bench.scratch / "crowd.csv"
        extra.write_text("\n".join(["user_id,venue_id,count", *rows]))
        database.command("load", str(extra))
        rng, numbers = random.Random(), count(random.getrandbits(40))
        users = [user for user in users if user.isdigit()]
        cases = {
            "any user and venue": (users, venues, "<= 1.5"),
            f"a venue with {CROWD:,} visitors": (users, ["stadium"], "<= 1.5"),
            f"a user with {HEAVY_HISTORY:,} venues": (["heavy"], venues[:HEAVY_HISTORY], "<= 3"),
        }

        def posts(path: str, who: list[str], where: list[str], many: int) -> list[bytes]:
            bodies = (
                {"user_id": rng.choice(who), "venue_id": rng.choice(where), "id": str(next(numbers))}
                for _ in range(many)
            )
            return [request(path, body) for body in bodies]

        with database.product() as ours, database.baselines() as theirs:
            for case, (who, where, target) in cases.items():
                for many in (5 * REQUESTS, REQUESTS):  # the first round only warms up
                    product, baseline = medians(
                        (ours.port, posts("/v1/checkins", who, where, many)),
                        (theirs.port, posts("/write", who, where, many)),
                    )
                bench.report(f"check-in, {case}", ms(product), ms(baseline), product / baseline, target)


def feedback(bench: Bench) -> None:
    with bench.database("foursquare-7642", copy="rated") as database, database.product() as ours:
        users = [user for user in database.users_by_history() if user.isdigit()]
        venues = database.venues_by_crowd()
        rng, numbers = random.Random(), count(random.getrandbits(40))
        cases: dict[str, tuple[list[str], list[str], dict[str, object]]] = {
            "a rating": (users, venues, {"kind": "rating", "value": 4}),
            "a showing": (users, venues, {"kind": "shown"}),
            f"a view after {5 * REQUESTS:,} of the same pair": (users[:1], venues[:1], {"kind": "view"}),
        }

        def posts(
            path: str, who: list[str], where: list[str], said: dict[str, object], n: int
        ) -> list[bytes]:
            pairs = ({"user_id": rng.choice(who), "venue_id": rng.choice(where)} for _ in range(n))
            return [request(path, pair | said | {"id": str(next(numbers))}) for pair in pairs]

        for case, (who, where, said) in cases.items():
            for many in (5 * REQUESTS, REQUESTS):  # the first round only warms up
                product, checkin = medians(
                    (ours.port, posts("/v1/feedback", who, where, said, many)),
                    (ours.port, posts("/v1/checkins", users, venues, {}, many)),
                )
            bench.report(f"feedback, {case}", ms(product), ms(checkin), product / checkin, "<= 1")
