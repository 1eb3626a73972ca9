"""Ways to fill the graph, to look at it, and to run the service."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import quote

import httpx
import pandas as pd
import pytest
import uvicorn
from more_itertools import chunked

from venuerec.app.api.application import create_app
from venuerec.app.api.protocol import HttpWithProblems
from venuerec.app.api.server import listening
from venuerec.app.settings import Settings
from venuerec.app.training.choices import choose_settings
from venuerec.app.training.trainer import train_models
from venuerec.domain.values import NO_TIME
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.tables import Dataset, FeedbackTable
from venuerec.loaders.writing.load import load_dataset

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "tests" / "data" / "checkins.csv"
VENUEREC = str(Path(sys.executable).with_name("venuerec"))


def load_files(graph, *files, choice=None, **others):
    return load_dataset(graph, read_dataset(files, **others).dataset, choice)


def load_text(graph, *texts, choice=None, **others):
    """Each text is a CSV file. `venues=`, `users=` and `categories=` take one text each."""
    with TemporaryDirectory() as folder:

        def saved(name, text):
            path = Path(folder, f"{name}.csv")
            path.write_text(text, encoding="utf-8")
            return path

        files = [saved(number, text) for number, text in enumerate(texts)]
        return load_files(
            graph, *files, choice=choice, **{key: [saved(key, text)] for key, text in others.items()}
        )


def train(graph, strategies, *assignments, **settings):
    settings = Settings(**settings)
    return train_models(graph, settings, choose_settings(settings, strategies, assignments))


def totals(visits):
    """CSV text for `{user: {venue: count}}`; a list of venues stands for one visit to each."""
    rows = [
        f"{user},{venue},{venues[venue] if isinstance(venues, dict) else 1}"
        for user, venues in visits.items()
        for venue in venues
    ]
    return "\n".join(["user_id,venue_id,count", *rows])


def dump(driver):
    """Every user, venue and relationship with its properties, but for the counters that serve the cache."""

    def rounded(properties):
        kept = {key: value for key, value in properties.items() if key != "version"}
        return {key: round(value, 9) if type(value) is float else value for key, value in kept.items()}

    nodes = driver.execute_query("MATCH (n:User|Venue) RETURN labels(n)[0], n.id, properties(n)").records
    visits = driver.execute_query("MATCH (u:User)-[r]->(v) RETURN type(r), u.id, v.id, properties(r)").records
    found = {(label, id_): rounded(properties) for label, id_, properties in nodes}
    found |= {(type_, user, venue): rounded(properties) for type_, user, venue, properties in visits}
    assert len(found) == len(nodes) + len(visits), "a node or a relationship exists twice"
    return found


def environment(address):
    return {"NEO4J_URI": address.uri, "NEO4J_USERNAME": address.username, "NEO4J_PASSWORD": address.password}


def path_of(user):
    return "/v1/users/" + quote(user, safe="")


def recommended(client, user, **parameters):
    response = client.get(path_of(user) + "/recommendations", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()["items"]


def ids(items):
    return [item["venue_id"] for item in items]


def check_in(client, user, venue, **fields):
    response = client.post("/v1/checkins", json={"user_id": user, "venue_id": venue, **fields})
    assert response.status_code == 200, response.text
    return response.json()


def say(client, *feedback):
    """Each is a user, a venue, a kind or else a rating, and perhaps a time."""
    body = [
        {"user_id": user, "venue_id": venue, "time": time[0] if time else None}
        | ({"kind": said} if isinstance(said, str) else {"kind": "rating", "value": said})
        for user, venue, said, *time in feedback
    ]
    for some in chunked(body, 1000):
        response = client.post("/v1/feedback", json=some)
        assert response.status_code == 200, response.text


def give_feedback(client, user, venue, kind, value=None, **fields):
    body = {"user_id": user, "venue_id": venue, "kind": kind, "value": value, **fields}
    response = client.post("/v1/feedback", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def feedback_table(rows, **stated):
    """Each row is a user, a venue, a kind and, optionally, a value, a time and an id."""
    filled = [(*row, *(None, NO_TIME, None)[len(row) - 3 :]) for row in rows]
    table = pd.DataFrame(filled, columns=["user_id", "venue_id", "kind", "value", "time", "feedback_id"])
    types = dict.fromkeys(["user_id", "venue_id", "kind"], "category") | {
        "value": float,
        "feedback_id": "str",
    }
    return FeedbackTable("feedback.csv", table.astype(types), **stated)


def load_feedback(graph, rows, **stated):
    return load_dataset(graph, Dataset(feedback=[feedback_table(rows, **stated)]))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"waited {seconds} s in vain")
        time.sleep(0.05)
    return outcome


@contextmanager
def served(address, **settings):
    """The service on a real socket, in a thread of this process. Yields a client that has its `service`."""
    # The generous limit keeps a busy test machine from looking like an overloaded database.
    settings = Settings(**{"port": 0, "access_log": False, "query_seconds": 60} | settings)
    app = inner = create_app(address, settings)
    while not hasattr(inner, "state"):
        inner = getattr(inner, "_app", None) or inner.app
    config = uvicorn.Config(app, log_config=None, lifespan="on", http=HttpWithProblems)
    server = uvicorn.Server(config)
    with listening(settings) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started or not thread.is_alive())
            with httpx.Client(base_url=url, timeout=90, trust_env=False) as client:
                client.service = inner.state.service
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving_process(log, *arguments, env, program=VENUEREC):
    """A command that serves, as a process of its own that writes to `log`. Yields it and its client."""
    variables = os.environ | {"VENUEREC_QUERY_SECONDS": "60"} | env
    with log.open("wb") as output:
        process = subprocess.Popen(
            [program, *arguments, "--port", "0"], env=variables, stdout=output, stderr=output
        )
    try:

        def address():
            text = log.read_text(encoding="utf-8")
            assert process.poll() is None, text
            return re.search(r"Serving on http://[\d.]+:(\d+)", text)

        url = f"http://127.0.0.1:{wait_until(address, 300)[1]}"
        with httpx.Client(base_url=url, timeout=90, trust_env=False) as client:
            wait_until(lambda: _answers(client))
            yield process, client
    finally:
        process.terminate()
        process.wait()


def _answers(client):
    try:
        return client.get("/healthz").is_success
    except httpx.TransportError:
        return False
