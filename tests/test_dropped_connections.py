"""Load balancers and firewalls forget idle connections, and no caller should notice."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.proxy import Proxy
from tests.support import served
from venuerec.cypher import graph as connection
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.graph import Graph
from venuerec.cypher.store import read_stats

POOLED = 4


def hold_transaction(graph):
    with graph.idle_transaction(job="test"):
        return True


WORK = {
    "read": lambda graph: graph.read("store/ping"),
    "leader": lambda graph: graph.run_on_leader("store/ping"),
    "stream": lambda graph: len(list(graph.stream("store/ping"))) == 1,
    "write": lambda graph: record_checkins(graph, [Checkin("u", "v")]).new == read_stats(graph).checkins == 1,
    "job": hold_transaction,
}


def fill_pool(graph):
    together = Barrier(POOLED)
    with ThreadPoolExecutor(POOLED) as threads:
        list(threads.map(lambda _: graph.write(lambda _: together.wait(60)), range(POOLED)))


@pytest.mark.parametrize("work", WORK)
@pytest.mark.parametrize("silently", [False, True])
def test_work_goes_on(graph, monkeypatch, work, silently):
    if silently:
        monkeypatch.setattr(connection, "CONNECTION_SECONDS", 0.3)
    with Proxy(graph.address) as proxy, Graph(proxy.address, 30) as relayed:
        fill_pool(relayed)
        time.sleep(0.3 * silently)
        proxy.forget(silently=silently)
        assert WORK[work](relayed)
        assert proxy.connections > POOLED


def test_a_busy_connection_carries_only_its_queries(graph):
    sent = []
    with Proxy(graph.address) as proxy, Graph(proxy.address) as relayed:
        relayed.ping()
        proxy.loses_reply_to = sent.append
        for _ in range(10):
            relayed.read("store/ping")
        assert (len(sent), proxy.connections) == (10, 1)


def test_the_service_answers(example):
    with Proxy(example.address) as proxy, served(proxy.address) as client:
        for path in (
            "/v1/users/007/recommendations",
            "/v1/users/007/recommendations",
            "/readyz",
            "/v1/stats",
        ):
            proxy.forget(silently=False)
            assert client.get(path).status_code == 200
