"""Freshness, across two processes that reach one server through the routing scheme."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.recommend import town
from tests.support import (
    check_in,
    environment,
    ids,
    load_text,
    recommended,
    serving_process,
    totals,
    wait_until,
)  # fmt: skip
from venuerec.app.strategies import cosine

LIST = "/v1/users/007/recommendations"


@pytest.fixture(scope="module")
def replicas(store, tmp_path_factory):
    routed = replace(store.address, uri="neo4j://" + store.address.uri.partition("://")[2])
    logs = tmp_path_factory.mktemp("replicas")
    with ExitStack() as running:
        yield [
            running.enter_context(serving_process(logs / name, "serve", env=environment(routed)))[1]
            for name in "ab"
        ]


def cached(client, path=LIST):
    """The answer, once it comes from the cache."""
    return wait_until(lambda: (response := client.get(path)).headers.get("X-Cache") and response).json()[
        "items"
    ]


def test_a_write_on_one_replica_shows_at_once_on_the_other(example, replicas):
    reader, writer = replicas
    writes = {
        "v10": lambda: check_in(writer, "007", "v10"),
        "v05": lambda: writer.patch("/v1/venues/v05", json={"hidden": True}),
        "v07": lambda: writer.put("/v1/users/007/dismissals/v07"),
        "v11": lambda: load_text(example, totals({"007": ["v11"]})),
    }
    for venue, write in writes.items():
        assert venue in ids(cached(reader))
        write()
        assert venue not in ids(recommended(reader, "007"))
    cached(reader)
    writer.delete("/v1/users/007")
    assert reader.get(LIST).json()["known_user"] is False


def test_no_stale_answer_amid_other_requests_and_a_load(graph, replicas):
    town.load_town(graph)
    crowd = totals({f"extra{n}": town.BARS[n % 50 : n % 50 + 10] for n in range(3000)})

    def follow_the_list(number):
        user, (reader, writer) = f"sipper{number}", replicas[:: 1 if number % 2 else -1]
        for _ in range(12):
            first = ids(recommended(reader, user))[0]
            recommended(reader, user)
            check_in(writer, user, first)
            assert first not in ids(recommended(reader, user))

    with ThreadPoolExecutor(7) as threads:
        loading = threads.submit(load_text, graph, crowd)
        list(threads.map(follow_the_list, range(6)))
        assert loading.result().new == 30_000


def test_others_checkins_show_once_the_grace_is_over_and_quiet_expires_nothing(example, api, monkeypatch):
    monkeypatch.setattr(cosine, "OTHERS_SECONDS", 2.5)
    cached(api)
    time.sleep(3)
    assert api.get(LIST).headers["X-Cache"] == "hit"
    check_in(api, "7", "brand-new")
    wait_until(lambda: "brand-new" in ids(recommended(api, "007")), seconds=20)
