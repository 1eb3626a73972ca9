"""A group's list and a venue's audience: their time, and their accuracy on hidden visits."""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import islice

import numpy as np

from benchmarks.bench import Bench, ms
from benchmarks.client import medians, request, timings
from benchmarks.serving import samples, tutorials
from venuerec.app.evaluation.configurations import choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import Holdout, scratch_holdout
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.index.eligibility import most_visited
from venuerec.app.intervals import Rate
from venuerec.app.listing import Page
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.screens.audience import audience
from venuerec.app.screens.group import MOST_FOR_BLEND, GroupOptions, group_list
from venuerec.app.settings import Settings
from venuerec.loaders.reading.dataset import read_dataset

SIZES = 2, 4, 10
MEMBERS = 2000  # of all the groups of one size
SATURDAY_AFTERNOON = "2012-12-15T15:00:00-05:00"
SIMILAR = 30  # a group that is alike is a user and some of so many most similar ones
AUDIENCE = 20


def group(bench: Bench) -> None:
    for name in ("nyc", "foursquare-7642", "city"):
        with bench.database(name) as database, database.product() as ours, database.baselines() as theirs:
            everyone, rng = database.users_by_history(), random.Random(1)
            warm, users = samples(everyone, 150)
            tens = [
                request("/v1/recommendations/group", {"user_ids": rng.sample(everyone, 10)})
                for _ in range(200)
            ]
            timings(ours.port, tens[150:])
            timings(theirs.port, tutorials(warm) * 2)
            product, baseline = medians((ours.port, tens[:150]), (theirs.port, tutorials(users)))
            bench.report(f"a group of ten, {name}", ms(product), ms(baseline), product / baseline, "<= 2")
            venues = database.venues_by_crowd()[:50]
            (seconds,) = medians((ours.port, [request(f"/v1/venues/{venue}/audience") for venue in venues]))
            bench.report(f"an audience, {name}", ms(seconds))


def group_accuracy(bench: Bench) -> None:
    """On nyc, with its latest fifth hidden."""
    files, settings, design = bench.files("nyc"), Settings(home=bench.scratch), EvaluationDesign(split="time")
    source = SourceData(read_dataset([files.checkins], venues=[files.venues]).dataset)
    with scratch_holdout(settings, split_data(source, design), design) as holdout:
        _audiences(bench, holdout)
        _groups(bench, holdout)


def _audiences(bench: Bench, holdout: Holdout) -> None:
    """Against the users who have been to most venues, and not to this one."""
    index, newcomers = holdout.recommender.index.current(), defaultdict(set)
    for user, venues in holdout.truth.items():
        for venue in venues:
            newcomers[venue].add(user)
    visited = {user: holdout.visited(user) for user in index.users.positions}
    active = sorted(visited, key=lambda user: (-len(visited[user]), user))
    ours, naive = [], []
    for venue, users in newcomers.items():
        found = (item["user_id"] for item in audience(venue, Page(n=AUDIENCE), index)["items"])
        ours.append(len(users.intersection(found)) / len(users))
        found = islice((user for user in active if venue not in visited[user]), AUDIENCE)
        naive.append(len(users.intersection(found)) / len(users))
    _report(bench, f"new visitors among an audience of {AUDIENCE}, {len(ours):,} venues", ours, naive)


def _groups(bench: Bench, holdout: Holdout) -> None:
    """Against the ten most popular named venues that no member has been to."""
    recommender, rng, truth = holdout.recommender, random.Random(1), holdout.truth
    index, options = recommender.index.current(), GroupOptions(at=SATURDAY_AFTERNOON, named_only=True)
    popular = index.venues.ids.at(most_visited(index, recommender.filters(options), 1000))
    everyone = sorted(truth)

    @cache
    def like(user: str) -> list[str]:
        similar = recommender.similar_users(user, RecommendationOptions(n=SIMILAR), index)
        return [other.user_id for other in similar if other.user_id in truth]

    def alike(size: int) -> list[str]:
        while len(others := like(user := rng.choice(everyone))) < size - 1:
            pass
        return [user, *rng.sample(others, size - 1)]

    kinds = {"at random": partial(rng.sample, everyone), "alike": alike}
    groups = {
        (size, kind): [draw(size) for _ in range(MEMBERS // size)]
        for kind, draw in kinds.items()
        for size in SIZES
    }

    def served(members: list[str], venues: Iterable[str]) -> float:
        ten = set(islice(venues, 10))
        return sum(not ten.isdisjoint(truth[user]) for user in members) / len(members)

    def measure(size: int, kind: str) -> None:
        ours, naive = [], []
        for members in groups[size, kind]:
            answer = group_list(recommender, members, options, index)
            visited = set().union(*map(holdout.visited, members))
            ours.append(served(members, (item["venue_id"] for item in answer["items"])))
            naive.append(served(members, (venue for venue in popular if venue not in visited)))
        _report(bench, f"members who went to one of ten; {size} {kind}, {answer['strategy']}", ours, naive)

    for size, kind in groups:
        measure(size, kind)
    holdout.prepare(choose_configurations(recommender.settings, ["blend"], holdout.design.seed)[0])
    for size, kind in groups:
        if size <= MOST_FOR_BLEND:
            measure(size, kind)


def _report(bench: Bench, what: str, ours: list[float], naive: list[float]) -> None:
    shares = (Rate.of(values).estimate().text(".3f") for values in (ours, naive))
    bench.report(what, *shares, np.mean(ours) / np.mean(naive), ">= 1")
