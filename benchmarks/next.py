"""The check-in picker on nyc, through its route: accuracy as the later check-ins are posted, then speed."""

import json
from urllib.parse import urlencode

import pandas as pd
from more_itertools import chunked

from benchmarks.bench import Bench, ms
from benchmarks.client import Connection, medians, request, timings
from benchmarks.serving import samples, tutorials
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import load_training_part
from venuerec.app.evaluation.next_checkin import rank_metrics, rank_of
from venuerec.app.evaluation.replay import Replay, Step
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.fields import MAX_LIST
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import open_store
from venuerec.domain.values import to_moment
from venuerec.loaders.reading.dataset import read_dataset

TARGETS = {"acc@1": ">= 0.40", "acc@5": ">= 0.60", "acc@10": ""}
TIMED = {  # with the least ratio of the tutorial's time to ours
    "/v1/users/{user}/next": ">= 2",
    "/v1/users/{user}/next?near=40.73,-73.99": ">= 2",
    "/v1/users/{user}/next?strategy=habit": ">= 2",
    "/v1/users/{user}/favourites": "",
    "/v1/venues/{venue}/next": "",
    "/v1/venues/{busy}/next": "",
}


def next_checkin(bench: Bench) -> None:
    files = bench.files("nyc")
    source = SourceData(read_dataset([files.checkins], venues=[files.venues] if files.venues else []).dataset)
    split = split_data(source, EvaluationDesign(split="time"))
    with bench.database("nyc", loaded=False, copy="-replay") as database:
        with open_store(database.server.address) as graph:
            reset_store(graph)
            load_training_part(graph, split.train)
        seconds, peak = database.watched_command("train", "--strategy", "next")
        bench.report("train next, 80% of nyc", f"{seconds:.0f} s, {peak / 2**20:,.0f} MB")
        with database.product() as ours, database.baselines() as theirs:
            _report_accuracy(bench, ours.port, Replay(split, None, 0, groups=["last"]))
            warm, users = samples(database.users_by_history())
            venues = database.venues_by_crowd()
            subjects = [
                {"user": user, "venue": venues[n * len(venues) // len(users)], "busy": venues[n % 50]}
                for n, user in enumerate(users)
            ]
            timings(theirs.port, tutorials(warm) * 2)
            for path, target in TIMED.items():
                requests = [request(path.format(**subject)) for subject in subjects]
                timings(ours.port, requests[::3])
                product, baseline = medians((ours.port, requests), (theirs.port, tutorials(users)))
                bench.report(f"`{path}`, nyc", ms(product), ms(baseline), baseline / product, target)


def _report_accuracy(bench: Bench, port: int, replay: Replay) -> None:
    with Connection(port) as client:
        cases = pd.DataFrame([(step.user, _rank(client, step)) for step in replay], columns=["user", "rank"])
    metrics = rank_metrics(cases["user"], cases["rank"])
    for name, target in TARGETS.items():
        what = f"{name} of `/next`, {len(cases)} users' last check-ins, nyc"
        bench.report(what, metrics[name].text(".3f"), "", metrics[name].value, target)


def _rank(client: Connection, step: Step) -> float:
    for venue in step.new_venues:
        place = dict(zip(("latitude", "longitude"), venue.location or (), strict=False))
        client.ask(request(f"/v1/venues/{venue.id}", {"category": venue.categories, **place}, "PUT"))
    for some in chunked(step.checkins, MAX_LIST):
        body = [{"user_id": one.user, "venue_id": one.venue, "time": _written(one.time)} for one in some]
        client.ask(request("/v1/checkins", body))
    query = urlencode({"at": _written(step.time), "strategy": "next"})
    items = json.loads(client.ask(request(f"/v1/users/{step.user}/next?{query}")))["items"]
    return rank_of(step.venue, [item["venue_id"] for item in items])


def _written(time: int | None) -> str:
    return f"{to_moment(time):%Y-%m-%dT%H:%M:%SZ}"
