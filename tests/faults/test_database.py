"""Neo4j is killed, paused, short of disk or put back to an earlier day, under a running service."""

import shutil
import time
from dataclasses import replace
from random import Random

import neo4j
import psutil
import pytest

from tests.faults.loads import finish, launch, loaded_counts, write_visits
from tests.faults.traffic import Traffic
from tests.support import served, wait_until
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.settings import Settings
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import open_store, read_stats
from venuerec.domain.errors import UnavailableError

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def server(isolated_environment):
    """Not the suite's own, which may be in a container and which other tests need whole."""
    with scratch_server(Settings()) as server:
        yield server


@pytest.fixture
def traffic(server):
    with open_store(server.address) as graph:
        reset_store(graph)
    return Traffic()


@pytest.fixture
def service(server, traffic):
    with served(server.address, query_seconds=Settings().query_seconds) as client:
        yield client


def driver_of(server):
    address = server.address
    auth = address.username, address.password
    return neo4j.GraphDatabase.driver(address.uri, auth=auth, notifications_min_severity="OFF")


def confirm(server, traffic, counts=None):
    assert set(traffic.statuses) == {200, 503}
    with open_store(server.address) as graph, driver_of(server) as driver:
        traffic.confirm(graph, driver)
        assert loaded_counts(driver) == (counts or {})


def test_killed_and_stopped_under_writers_and_a_load(server, service, traffic, tmp_path):
    path = tmp_path / "visits.csv"
    counts = write_visits(path, "bare", 1400)
    with traffic.flowing(service):
        load = launch(server.address, "load", path, "--add")
        wait_until(lambda: service.get("/v1/users?q=u").json().get("items"), 300)
        server.stop(patience=0)
        finish(load, status=1)
        server.start()
        for patience in (0, 60):
            traffic.wait_for_more(Random(patience).randint(5, 50))
            server.stop(patience)
            server.start()
        traffic.wait_for_more()
        finish(launch(server.address, "load", path, "--add"))
    confirm(server, traffic, counts)


def test_paused(server, service, traffic):
    process = server.process()
    with traffic.flowing(service):
        time.sleep(Random(0).random())
        process.suspend()
        try:
            for path in ("/readyz", "/v1/users/ada/recommendations", "/v1/stats", "/v1/venues/v0/similar"):
                response = service.get(path)
                print(path, response.elapsed.total_seconds())
                assert response.status_code == 503
            assert service.get("/healthz").is_success
        finally:
            process.resume()
        traffic.wait_for_more()
    traffic.send_again(service)
    confirm(server, traffic)


def test_a_full_disk(server, service, traffic, tmp_path):
    """A limit on the size of its files fails the server's writes as a full disk does, and needs no root."""
    path = tmp_path / "visits.csv"
    counts = write_visits(path, "timed", 50)
    with traffic.flowing(service):
        log = max((server.home / "data/transactions/neo4j").glob("neostore.transaction.db.*"))
        limit = log.stat().st_size + Random(0).randint(5_000, 50_000)
        server.process().rlimit(psutil.RLIMIT_FSIZE, (limit, limit))
        wait_until(lambda: log.stat().st_size == limit)
        assert "disk" in finish(launch(server.address, "load", path), status=1)
        server.stop()
        server.start()
        traffic.wait_for_more()
        finish(launch(server.address, "load", path))
    traffic.send_again(service)
    confirm(server, traffic, counts)


def test_an_earlier_copy_of_the_database_is_put_back(server, traffic, tmp_path):
    """The driver's bookmarks then name transactions that the server has never seen."""
    data = server.home / "data"
    routed = replace(server.address, uri=server.address.uri.replace("bolt:", "neo4j:"))
    server.stop()
    shutil.copytree(data, tmp_path / "copy")
    server.start()
    with open_store(server.address) as direct, open_store(routed) as clustered:
        for graph in (direct, clustered) * 20:
            record_checkins(graph, [Checkin("ada", "inn")])
        server.stop(patience=0)
        shutil.rmtree(data)
        shutil.move(tmp_path / "copy", data)
        server.start()
        record_checkins(direct, [Checkin("ada", "inn")])
        wait_until(lambda: answers(clustered), 300)  # once the server has given up waiting for them
        record_checkins(clustered, [Checkin("ada", "inn")])
        assert read_stats(direct).checkins == 2


def answers(graph):
    try:
        graph.ping()
    except UnavailableError:
        return False
    return True
