"""One throwaway Neo4j serves the whole suite. `graph` empties it; every fixture below starts from that."""

import neo4j
import pytest
from click.testing import CliRunner

from tests.support import EXAMPLE, environment, load_files, served
from venuerec.app.cli import main
from venuerec.app.settings import Settings
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import open_store

pytest_plugins = ["tests.neo4j_server"]


@pytest.fixture(scope="session")
def store(neo4j_address):
    """The database as the last test left it: for module fixtures that load once and only read."""
    with open_store(neo4j_address) as graph:
        yield graph


@pytest.fixture
def graph(store):
    ModelFolder(store, Settings()).withdraw_all()  # a feed or a group would use those of an earlier test
    reset_store(store)
    return store


@pytest.fixture
def example(graph):
    load_files(graph, EXAMPLE)
    return graph


@pytest.fixture(scope="session")
def driver(neo4j_address):
    """For looking at the graph, or damaging it, behind the product's back."""
    auth = neo4j_address.username, neo4j_address.password
    with neo4j.GraphDatabase.driver(neo4j_address.uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield driver


@pytest.fixture(scope="session")
def client(store):
    """An HTTP client of the service with its default settings. It does not empty the database."""
    with served(store.address) as client:
        yield client


@pytest.fixture
def api(graph, client):
    return client


@pytest.fixture
def cli(store, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder. Use it with `graph` or `example`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, ok=True, env=None, input=None):
        variables = environment(store.address) | (env or {})
        result = CliRunner().invoke(main, list(map(str, arguments)), input, variables, catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result

    return run
