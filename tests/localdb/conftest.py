"""One local server for these tests, since each start takes many seconds."""

import os
import subprocess
import sys

import neo4j
import pytest

from venuerec.app.database import local_server
from venuerec.app.settings import Settings

HOLD = """
import sys
from venuerec.app import progress
from venuerec.app.cli import terminal
from venuerec.app.database import reach_database
from venuerec.app.settings import Settings

with progress.reporting_to(terminal), reach_database(Settings(), stop_if_started=True) as address:
    print(address.uri, flush=True)
    sys.stdin.read()
"""


def query(address, text):
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver:
        return [tuple(row) for row in driver.execute_query(text, database_=address.database).records]


def python(server, code, *arguments, **variables):
    """Starts Python as another command, in a process group of its own like a terminal's job."""
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        env=os.environ | {"VENUEREC_HOME": str(server.settings.home), **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )


def venuerec(server, *arguments, **variables):
    command = python(server, "from app.cli import main; main()", *arguments, **variables)
    output, notes = command.communicate()
    return subprocess.CompletedProcess(arguments, command.returncode, output, notes)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """In whatever state the last test left it."""
    server = local_server(Settings(home=tmp_path_factory.mktemp("localdb") / "Zoë's données"))
    yield server
    server.stop(patience=0)


@pytest.fixture
def running(server):
    server.start()
    return server


@pytest.fixture
def unstarted(tmp_path):
    server = local_server(Settings(home=tmp_path))
    yield server
    server.stop(patience=0)
