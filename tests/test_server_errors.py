"""Someone else's Neo4j has its own name for the database, and its own reasons to refuse a write."""

import json
from dataclasses import replace

import pytest
from neo4j.exceptions import ClientError

from tests.support import EXAMPLE
from venuerec.app.settings import Settings
from venuerec.cypher.driver_errors import explain
from venuerec.cypher.store import open_store


@pytest.fixture
def one_venue_only(graph, driver):
    """A rule of the server's owner that the product knows nothing of: no two venues agree in `travel`."""
    driver.execute_query("CREATE CONSTRAINT theirs FOR (venue:Venue) REQUIRE venue.travel IS UNIQUE")
    yield
    driver.execute_query("DROP CONSTRAINT theirs")


def test_a_refusal_is_given_in_the_servers_words(one_venue_only, api, cli):
    answer = api.post("/v1/checkins", json=[{"user_id": "u", "venue_id": venue} for venue in "ab"])
    assert answer.status_code == 409
    for message in (answer.json()["detail"], cli("load", EXAMPLE, ok=False).stderr):
        assert "already exists with label `Venue`" in " ".join(message.split())
        assert "Lift the limit" in message


def test_a_full_plan_is_named_with_its_remedy(store):
    class FullError(ClientError):
        code = "Neo.ClientError.Transaction.TransactionHookFailed"
        message = "You have exceeded the logical size limit of 200000 nodes in your database."

    explanation = explain(FullError(), store.address)
    assert "limit of 200000 nodes" in explanation.cause
    assert "larger plan" in explanation.remedy


def test_the_home_database_is_the_default(example, cli):
    assert Settings().neo4j_database is None
    with open_store(replace(example.address, database=None)) as graph:
        assert graph.address.database == "neo4j"
    assert json.loads(cli("stats", "--json", env={"NEO4J_DATABASE": ""}).stdout)["users"] > 0
