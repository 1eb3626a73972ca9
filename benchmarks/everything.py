"""Every route and every command, to find the slow corners."""

import statistics

from benchmarks.bench import Bench, Database, ms
from benchmarks.client import request, timings
from benchmarks.serving import lists

NAMES = ("nyc", "foursquare-7642", "city", "city-x10")
REPEATS = 9


def routes(bench: Bench) -> None:
    """Medians, with no neighbours reused. Each row has a column for each data set."""
    table: dict[str, list[str]] = {}
    for name in NAMES:
        with bench.database(name, copy="edited") as database, database.product(answer_cache_mb=0) as ours:
            for what, seconds in _time_routes(database, ours.port).items():
                table.setdefault(what, []).append(ms(seconds))
    bench.table("Route", NAMES, table)


def _time_routes(database: Database, port: int) -> dict[str, float]:
    users, venues = database.users_by_history(), database.venues_by_crowd()
    timings(port, lists(users[:: len(users) // 500]) * 2)
    usual = users[len(users) // 2]
    whom = {"lightest": users[0], "usual": usual, "heaviest": users[-1], "unknown": "nobody"}
    where = {"usual": venues[len(venues) // 4], "busiest": venues[0]}
    visits = [{"venue_id": venue} for venue in venues[100:2000:100]]
    requests = {
        f"recommendations, {kind} user": request(f"/v1/users/{id_}/recommendations")
        for kind, id_ in whom.items()
    }
    for path in (
        "recommendations?strategy=item",
        f"recommendations/{venues[5]}",
        "similar",
        "visits",
        "checkins",
    ):
        label = path.replace(venues[5], "{venue}")
        requests |= {
            f"{label}, {kind} user": request(f"/v1/users/{whom[kind]}/{path}")
            for kind in ("usual", "heaviest")
        }
    requests |= {
        f"similar venues, {kind}": request(f"/v1/venues/{id_}/similar") for kind, id_ in where.items()
    }
    requests |= {
        "a posted history": request("/v1/recommendations", {"visits": visits}),
        "a batch of 100": request(
            "/v1/recommendations/batch", {"user_ids": users[:: len(users) // 100][:100]}
        ),
        "one user": request(f"/v1/users/{usual}"),
        "one venue": request(f"/v1/venues/{venues[0]}"),
        "dismissals": request(f"/v1/users/{usual}/dismissals"),
        "walkthrough": request("/v1/similarity/walkthrough", {"slice": {}}),
        "dismissing": request(f"/v1/users/{usual}/dismissals/{venues[9]}", method="PUT"),
    }
    paths = [
        "users?q=1", "venues", "venues?q=nowhere", "similarity/matrix?n=200", "similarity/distance?n=100",
        "similarity/map?n=200&measure=cosine", "stats", "strategies", "clusters", "experiments",
    ]  # fmt: skip
    requests |= {path: request(f"/v1/{path}") for path in paths}
    requests |= {path: request(f"/{path}") for path in ("healthz", "readyz", "metrics")}
    series = {what: [message] * REPEATS for what, message in requests.items()}
    turn = range(REPEATS)
    series |= {
        "editing the busiest venue": [
            request(f"/v1/venues/{venues[0]}", {"name": str(n)}, "PATCH") for n in turn
        ],
        "editing a user": [
            request(f"/v1/users/{usual}", {"latitude": n, "longitude": 1}, "PUT") for n in turn
        ],
        "erasing a user": [
            request(f"/v1/users/{user}", method="DELETE") for user in users[len(users) // 3 :][:REPEATS]
        ],
        "deleting a venue": [
            request(f"/v1/venues/{id_}", method="DELETE") for id_ in venues[len(venues) // 3 :][:REPEATS]
        ],
    }
    return {what: statistics.median(timings(port, messages)) for what, messages in series.items()}


def commands(bench: Bench) -> None:
    table: dict[str, list[str]] = {}
    for name in NAMES:
        with bench.database(name) as database:
            user, venue = database.users_by_history()[-100], database.venues_by_crowd()[100]
            backup, out = str(bench.scratch / "backup"), str(bench.scratch / "out.csv")
            quick = ["--help", "db status", f"recommend {user}", f"similar {venue}", "stats", "travel list"]
            for line in quick:
                seconds = statistics.median(database.command(*line.split()) for _ in range(3))
                table.setdefault(line.replace(user, "USER").replace(venue, "VENUE"), []).append(
                    f"{seconds:.2f} s"
                )
            slow = {
                f"export {what}": ["export", what, "-o", out]
                for what in ("checkins", "venues", "visits", "similarity")
            }
            slow |= {
                "check": ["check"],
                "backup": ["backup", backup],
                "reset": ["reset", "--yes"],
                "restore": ["restore", backup],
                "load, the same again": ["load", *bench.files(name).arguments()],
            }
            for what, arguments in slow.items():
                table.setdefault(what, []).append(f"{database.command(*arguments):.1f} s")
    bench.table("Command", NAMES, table)


def everyone(bench: Bench) -> None:
    with bench.database("foursquare-7642") as database:
        users = database.users_by_history()
        with database.product(answer_cache_mb=0) as ours:
            timings(ours.port, lists(users[::3]))
            one_by_one = len(users) / sum(timings(ours.port, lists(users)))
        at_once = len(users) / database.command(
            "recommend", "--all", "-o", str(bench.scratch / "all.parquet")
        )
    bench.report(
        "`recommend --all`",
        f"{at_once:,.0f} users/s",
        f"{one_by_one:,.0f} users/s",
        at_once / one_by_one,
    )
