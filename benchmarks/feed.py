"""The feed on nyc: how often it holds the next new venue, what its variety costs, and its time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.bench import Bench, ms
from benchmarks.client import medians, request, timings
from benchmarks.serving import samples, tutorials
from venuerec.app.index.eligibility import Filters, eligible
from venuerec.app.index.index import Index
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.screens.feed import new_venues, scoring, variety
from venuerec.app.screens.feed.answer import feed
from venuerec.app.screens.feed.options import FeedOptions
from venuerec.app.settings import Settings
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.graph import Graph
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import open_store
from venuerec.domain.chains import chain_of
from venuerec.domain.values import to_moment
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.tables import Activity, Dataset
from venuerec.loaders.writing.load import load_dataset

# Shares of the check-ins, by time. The feed's settings were chosen on the second.
TEST, VALIDATION = (0.8, 1.0), (0.7, 0.8)
MOST_UNWRITTEN = 200  # of others' check-ins; a user's own are always written before they are asked about
QUERIES = ("near=40.755,-73.985", "seed=1")

Items = list[Any]


class Case(NamedTuple):
    """A user's first check-in at a venue that may be listed."""

    user: str
    venue: str
    near: str  # the place of their check-in before it
    at: datetime


def feed_speed(bench: Bench) -> None:
    with bench.database("nyc") as database:
        database.command("train", "--strategy", "blend")
        warm, users = samples(database.users_by_history())
        with database.product(answer_cache_mb=0) as ours, database.baselines() as theirs:
            timings(theirs.port, tutorials(warm) * 2)
            for query in (*QUERIES, f"{QUERIES[0]}&strategy=cosine"):
                feeds = [
                    [request(f"/v1/users/{user}/feed?{query}") for user in some] for some in (warm, users)
                ]
                timings(ours.port, feeds[0] * 2)
                product, baseline = medians((ours.port, feeds[1]), (theirs.port, tutorials(users)))
                bench.report(f"a feed, `{query}`", ms(product), ms(baseline), baseline / product, ">= 2")


def feed_replay(bench: Bench, period: tuple[float, float] = TEST) -> None:
    """`blend` is trained once, on all that came before the period. Check-ins are written as they come."""
    files = bench.files("nyc")
    dataset = read_dataset([files.checkins], venues=[files.venues]).dataset
    rows = dataset.activities[0].rows.sort_values("time", kind="stable", ignore_index=True)
    start, end = (int(share * len(rows)) for share in period)
    with (
        bench.database("nyc", loaded=False, copy="-replay") as database,
        open_store(database.server.address) as graph,
    ):
        reset_store(graph)
        load_dataset(graph, Dataset([Activity("earlier", rows[:start])], dataset.venues))
        database.command("train", "--strategy", "blend")
        recommender = Recommender(graph, Settings(home=bench.scratch, dataset="nyc-replay"))
        found: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        for index, case in _replayed(graph, recommender, rows[:end], start):
            for name, ask in LISTS.items():
                found[name].append(_measures(ask(recommender, index, case), case))
    _report(bench, {name: np.array(measures) for name, measures in found.items()})


def _replayed(
    graph: Graph, recommender: Recommender, rows: pd.DataFrame, start: int
) -> Iterator[tuple[Index, Case]]:
    previous, new = rows.groupby("user_id")["venue_id"].shift(), ~rows.duplicated(["user_id", "venue_id"])
    index, unwritten = recommender.index.current(), list[Checkin]()
    for row, user, venue, time in rows[start:][["user_id", "venue_id", "time"]].itertuples():
        if new[row] and (len(unwritten) > MOST_UNWRITTEN or any(one.user == user for one in unwritten)):
            record_checkins(graph, unwritten)
            index, unwritten = recommender.index.current(), []
        listable = eligible(index, Filters(), index.find_venues([venue]))
        if new[row] and user in index.users.positions and listable:
            before = index.venues.rows[index.venue(previous[row])]
            yield index, Case(user, venue, f"{before.latitude},{before.longitude}", to_moment(time))
        unwritten.append(Checkin(user, venue, None, time))


def _blend(recommender: Recommender, index: Index, case: Case) -> Items:
    return recommender.recommend(case.user, RecommendationOptions(strategy="blend"), index, reasons=False)[
        "items"
    ]


def _feed(recommender: Recommender, index: Index, case: Case) -> Items:
    return feed(recommender, case.user, FeedOptions(near=case.near, at=case.at), index)["items"]


def _feed_without_variety(recommender: Recommender, index: Index, case: Case) -> Items:
    with ExitStack() as changes:
        changes.enter_context(patch.multiple(variety, SAME_CATEGORY=1, NAMESAKE=1, chain_of=lambda *_: ""))
        changes.enter_context(patch.object(scoring, "SEED_SWAY", 1))
        changes.enter_context(patch.object(new_venues, "CONSIDERED", 0))
        return _feed(recommender, index, case)


LISTS: dict[str, Callable[[Recommender, Index, Case], Items]] = {
    "blend": _blend,
    "feed": _feed,
    "feed without variety": _feed_without_variety,
}


def _measures(items: Items, case: Case) -> tuple[float, ...]:
    # This catalogue holds only venues that someone will go to, so a new one's hit would be no merit.
    hit = any(item["venue_id"] == case.venue and item["source"] != "new" for item in items)
    chains = Counter(chain_of(item["name"]) or item["venue_id"] for item in items)
    return hit, len({item["category"] for item in items}), len(chains) < len(items)


def _report(bench: Bench, found: dict[str, Any]) -> None:
    ours, plain = found["feed"][:, 0], found["blend"][:, 0]
    what = f"the next new venue is in the feed's top ten, {len(ours):,} check-ins"
    bench.report(what, f"{ours.mean():.1%}", f"{plain.mean():.1%}", ours.sum() / plain.sum(), ">= 1.3")
    means = {name: measures.mean(axis=0) for name, measures in found.items()}
    bench.table(
        "Top ten",
        ["Holds the next new venue", "Categories", "Repeats a chain"],
        {
            name: [f"{hits:.1%}", f"{kinds:.1f}", f"{repeats:.1%}"]
            for name, (hits, kinds, repeats) in means.items()
        },
    )


def feed_validation(bench: Bench) -> None:
    feed_replay(bench, VALIDATION)
