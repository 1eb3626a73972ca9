"""`neo4j-admin database import`, which must never harm a database or its users."""

import time

import pytest

from tests.localdb.conftest import HOLD, python, query
from venuerec.app.localdb.bulk_import import ImportRefusedError, bulk_import
from venuerec.domain.errors import UnavailableError

CONNECT = """
import sys
from venuerec.app.database import local_server
from venuerec.app.settings import Settings
from venuerec.cypher.graph import Graph

with Graph(local_server(Settings()).address) as graph:
    print(graph.verify(), flush=True)
    sys.stdin.read()
"""
IMPORT = """
import sys
from venuerec.app.database import local_server
from venuerec.app.localdb.bulk_import import bulk_import
from venuerec.app.settings import Settings

bulk_import(local_server(Settings()), sys.argv[1:], lambda _: True)
"""
IDS = "MATCH (n:Imported) RETURN n.id ORDER BY n.id"


@pytest.fixture
def arguments(tmp_path):
    nodes = tmp_path / "les nœuds.csv"
    nodes.write_text("id:ID\n007\nKöln 1\n", encoding="utf-8")
    return [f"--nodes=Imported={nodes}"]


def is_empty(address):
    return query(address, "MATCH (n) RETURN count(n)") == [(0,)]


def test_an_empty_database_is_replaced_but_no_other(server, arguments):
    with server.in_use():
        before = server.address
        with pytest.raises(UnavailableError, match=r"absent\.csv"):
            bulk_import(server, ["--nodes=absent.csv"], is_empty)
        assert bulk_import(server, arguments, is_empty) == before
    with pytest.raises(ImportRefusedError, match="not empty"):
        bulk_import(server, arguments, is_empty)
    assert query(before, IDS) == [("007",), ("Köln 1",)]
    assert not server.store.staging.exists()
    query(before, "MATCH (n:Imported) DELETE n")


@pytest.mark.parametrize("user", [HOLD, CONNECT], ids=["a command", "a program with the address"])
def test_a_server_in_use_is_left_alone(running, arguments, user):
    pid = running.process().pid
    with python(running, user) as other:
        assert other.stdout.readline()
        with pytest.raises(ImportRefusedError, match="in use"):
            bulk_import(running, arguments, is_empty)
    assert running.process().pid == pid


@pytest.mark.long
@pytest.mark.parametrize("moment", ["importing", "stopped", "restarting"])
def test_a_kill_leaves_all_of_the_import_or_none(unstarted, arguments, moment):
    unstarted.start()
    system = unstarted.home / "data/databases/system/neostore"
    signs = {
        "importing": [lambda: any(unstarted.store.staging.glob("*/data/databases/neo4j/neostore"))],
        "stopped": [lambda: not unstarted.process()],
        "restarting": [lambda: not system.exists(), system.exists],
    }
    with python(unstarted, IMPORT, *arguments) as command:
        for sign in signs[moment]:
            while not sign():
                assert command.poll() is None
                time.sleep(0.005)
        command.kill()
    unstarted.stop(patience=0)
    unstarted.start()
    assert query(unstarted.address, IDS) in ([], [("007",), ("Köln 1",)])
