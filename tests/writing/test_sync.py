"""What loading a catalogue reports, and what a sync closes."""

from pathlib import Path

import pandas as pd
import pytest

import venuerec
from tests.support import check_in, dump, ids, recommended
from venuerec.cypher.reset import reset_store


@pytest.fixture
def load(graph, cli):
    def run(rows, *flags, heading="venue_id,name", **options):
        rows = [f"{venue},{venue.upper()}" for venue in rows] if isinstance(rows, str) else rows
        Path("venues.csv").write_text("\n".join([heading, *rows]))
        return cli("load", "--venues", "venues.csv", *flags, **options).output

    return run


def closed(driver):
    return "".join(sorted(key[1] for key, node in dump(driver).items() if node.get("closed")))


def test_the_summary_counts_what_changed(load):
    assert "3 venues in the catalogue: 3 added, 0 changed, 0 closed, 0 reopened" in load("abc")
    summary = load(["a,A,", "b,New,", "c,C,true", "d,D,"], heading="venue_id,name,closed")
    assert "4 venues in the catalogue: 1 added, 1 changed, 1 closed, 0 reopened" in summary
    assert "rows read" not in summary


def test_only_what_a_catalogue_had_is_closed_and_only_a_sync_reopens_it(load, api, cli, graph, driver):
    load("abcd")
    check_in(api, "ann", "x")
    api.put("/v1/venues/y", json={"name": "Y"})
    api.put("/v1/venues/c", json={"name": "Mine"})
    assert "0 added, 0 changed, 2 closed, 0 reopened" in load("ab", "--sync")
    assert sorted(ids(recommended(api, "new"))) == ["a", "b", "x", "y"]
    load("abcd")
    assert closed(driver) == "cd"
    cli("backup", "backup.zip")
    reset_store(graph)
    cli("restore", "backup.zip")
    assert "0 closed, 1 reopened" in load("abc", "--sync")
    assert closed(driver) == "d"


def test_it_overrules_neither_the_api_nor_a_closed_column(load, api, driver):
    load("abcdefghij")
    load(["e,true"], heading="venue_id,closed")
    api.patch("/v1/venues/a", json={"closed": False})
    load("fghij", "--sync")
    assert closed(driver) == "bcde"
    api.patch("/v1/venues/b", json={"closed": False})
    api.patch("/v1/venues/c", json={"closed": True})
    load("cdefghij", "--sync")
    assert closed(driver) == "ce"


def test_closing_most_asks_before_anything_is_written(load, driver):
    load("abc")
    before = dump(driver)
    for answer in ("n\n", ""):
        said = load("axyz", "--sync", input=answer, ok=False)
        assert "close 2 of the 3" in said
        assert "--yes" in said
    assert "bad rows" in load(["a,A", "b,B", ",C"], "--sync", "--skip-bad-rows", ok=False)
    load([], "--sync", "--yes", ok=False)
    assert dump(driver) == before
    load("a", "--sync", input="y\n")
    assert closed(driver) == "bc"
    load("b", "--sync", "--yes")
    assert closed(driver) == "ac"


def test_in_python(graph):
    address, venues = graph.address, pd.DataFrame({"venue_id": list("abc")})
    with venuerec.open(neo4j_uri=address.uri, neo4j_password=address.password) as db:
        assert db.load(venues=venues).catalogue.added == 3
        with pytest.raises(venuerec.ConflictError, match="yes=True"):
            db.load(venues=venues[:1], sync=True)
        assert db.load(venues=venues[:1], sync=True, yes=True).catalogue.closed == 2
