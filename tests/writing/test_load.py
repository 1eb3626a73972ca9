"""`venuerec load`, from the command to the graph."""

import json
import math
import socket
from pathlib import Path

import pytest

from tests.support import EXAMPLE, check_in, dump, ids, load_files, load_text, path_of, recommended, totals
from venuerec.cypher.store import read_stats
from venuerec.domain.errors import ConflictError

BARE = "user_id,venue_id\n"


def counts(graph, user):
    return {venue: pair["count"] for venue, pair, _ in graph.read("visits/of_user", user=user)}


def everything(driver):
    return sorted(map(str, driver.execute_query("MATCH (n) RETURN labels(n), properties(n)").records))


def test_what_is_stored(example, driver):
    graph = dump(driver)
    assert graph["VISITED", "007", "v04"] == {
        "count": 2,
        "weight": pytest.approx(1 + math.log(2)),
        "ids": ["c009", "c010"],
        "times": [1336093020_000000, 1336119000_000000],
        "last": 1336119000_000000,
    }
    weights = [1 + math.log(count) for count in (3, 1, 2)]
    norms = [graph["User", "007"][f"norm_{name}"] for name in ("log", "raw", "binary")]
    assert norms == pytest.approx([math.hypot(*weights), math.hypot(3, 1, 2), math.sqrt(3)])
    venue = graph["Venue", "v02"]
    assert (venue["name"], venue["category"], venue["travel"]) == ("Café Löwenzahn", "Food", False)
    assert (venue["location"].latitude, venue["location"].longitude) == (50.937, 6.947)
    assert "loading" not in venue


def test_a_second_run_changes_nothing(example, driver, cli):
    before = everything(driver), dump(driver)
    report = json.loads(cli("load", EXAMPLE, "--json").stdout)
    assert (report["loaded"], report["duplicates"], report["new_users"]) == (0, 54, 0)
    assert (everything(driver), dump(driver)) == before


def test_overlapping_exports_give_the_graph_of_the_whole(graph, driver, cli):
    header, *lines = EXAMPLE.read_text(encoding="utf-8").splitlines()
    for part in (lines[:35], lines[20:]):
        cli("load", "-", input="\n".join([header, *part]))
    pieced = dump(driver)
    cli("reset", "--yes")
    load_files(graph, EXAMPLE)
    assert dump(driver) == pieced


def test_totals_add_within_a_file_and_replace_between_files(graph):
    load_text(graph, "user,venue,count\nu,a,2\nu,a,0.5\nu,b,3\nu,c,0\nghost,c,0")
    assert counts(graph, "u") == {"a": 2.5, "b": 3}
    assert (read_stats(graph).users, read_stats(graph).venues) == (1, 2)
    for _ in range(2):
        load_text(graph, totals({"u": {"a": 7, "b": 0}}), totals({"u": {"a": 9}}))
        assert counts(graph, "u") == {"a": 9}


def test_a_different_bare_file_that_meets_stored_pairs_must_say_what_it_is(graph, driver):
    monday, tuesday = BARE + "u,a\nu,a\nu,b", BARE + "u,a\nu,c"
    load_text(graph, monday)
    load_text(graph, BARE + "u,b\nu,a\nu,a", BARE + "someone,a")
    before = dump(driver)
    with pytest.raises(ConflictError, match=r"--replace.*--add"):
        load_text(graph, tuesday, venues="venue_id,name\na,Named")
    assert dump(driver) == before
    for choice in ("add", "add", None):
        load_text(graph, tuesday, choice=choice)
        assert counts(graph, "u") == {"a": 3, "b": 1, "c": 1}
    load_text(graph, BARE + "u,a", choice="replace")
    assert counts(graph, "u") == {"a": 1, "b": 1, "c": 1}


def test_bare_files_that_meet_each_other_must_say_so_too(graph):
    days = BARE + "u,a\nu,b", BARE + "u,a"
    with pytest.raises(ConflictError):
        load_text(graph, *days)
    assert read_stats(graph).users == 0
    load_text(graph, *days, choice="add")
    assert counts(graph, "u") == {"a": 2, "b": 1}


def test_the_log_of_a_post_does_not_count_it_again(graph, api):
    check_in(api, "u", "a")
    (stamped,) = api.get("/v1/users/u/checkins").json()["items"]
    load_text(graph, f"user,venue,time\nu,a,{stamped['time'][:19]}")
    assert counts(graph, "u") == {"a": 1}


def test_an_empty_value_erases_nothing(example, api):
    load_text(example, venues="venue_id,name,category,latitude,longitude,city,seats\nv02,,,,,,40")
    venue = api.get("/v1/venues/v02").json()
    assert (venue["name"], venue["category"], venue["latitude"]) == ("Café Löwenzahn", "Food", 50.937)
    assert venue["attributes"] == {"city": "Köln", "seats": 40}


def test_awkward_ids_stay_apart(graph, api):
    awkward = ["007", "7", "nan", "NA", "1e5", "a/b", "a%2Fb", "Köln 1?#", "x/visits"]
    load_text(graph, totals({id_: {id_: n} for n, id_ in enumerate(awkward, 1)}))
    for n, id_ in enumerate(awkward, 1):
        (visit,) = api.get(path_of(id_) + "/visits").json()["items"]
        assert (visit["venue_id"], visit["count"]) == (id_, n)
    assert sorted(ids(recommended(api, "a/b"))) == sorted(set(awkward) - {"a/b"})


def test_rows_are_all_accounted_for_and_rejects_are_saved(graph, cli):
    Path("rejects.csv").write_text("precious")
    rows = "user,venue,count\nu,a,1\n,b,1\nu,c,0\nu,d,-1\n"
    report = json.loads(cli("load", "-", "--skip-bad-rows", "--json", input=rows).stdout)
    assert (report["rows_read"], report["loaded"], report["duplicates"], report["skipped"]) == (4, 1, 0, 3)
    assert len(Path("rejects-2.csv").read_text().splitlines()) == 3
    assert Path("rejects.csv").read_text() == "precious"

    Path("rows.csv").write_text(rows)
    cli("load", "rows.csv", "--skip-bad-rows", "--rejects", "./rows.csv", ok=False)
    assert Path("rows.csv").read_text() == rows


def test_failures_give_cause_and_remedy_and_write_nothing(graph, cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = {"NEO4J_URI": f"bolt://127.0.0.1:{closed.getsockname()[1]}"}
        assert "does not answer" in cli("load", EXAMPLE, env=nowhere, ok=False).stderr
    refused = cli("load", EXAMPLE, env={"NEO4J_PASSWORD": "not-the-password"}, ok=False).stderr
    assert "NEO4J_PASSWORD" in refused
    assert "not-the-password" not in refused
    for uri in ("http://127.0.0.1", "127.0.0.1:7687", "bolt://127.0.0.1:port", "bolt://me:secret@127.0.0.1"):
        refused = cli("load", EXAMPLE, env={"NEO4J_URI": uri}, ok=False).stderr
        assert "NEO4J_URI" in refused
        assert "secret" not in refused
    assert "NEO4J_DATABASE" in cli("load", EXAMPLE, env={"NEO4J_DATABASE": "other"}, ok=False).stderr
    assert "missing.csv" in cli("load", EXAMPLE, "missing.csv", ok=False).stderr
    assert "line 3" in cli("load", EXAMPLE, "-", input="user,venue\nu,a\n,b\n", ok=False).stderr
    assert "skipped" in cli("load", "-", input="user,venue,count\nu,a,0\n", ok=False).stderr
    assert "Nothing was written" in cli("load", EXAMPLE, "--dry-run").stdout
    assert (read_stats(graph).users, read_stats(graph).venues) == (0, 0)


@pytest.mark.parametrize(
    ("damage", "repair", "message"),
    [
        (
            "MATCH (s:Venuerec) SET s:Aside REMOVE s:Venuerec",
            "MATCH (s:Aside) SET s:Venuerec REMOVE s:Aside",
            "did not write",
        ),
        (
            "MATCH (s:Venuerec) SET s.format = s.format + 1",
            "MATCH (s:Venuerec) SET s.format = s.format - 1",
            "Upgrade",
        ),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(example, driver, cli, damage, repair, message):
    driver.execute_query(damage)
    try:
        before = everything(driver)
        assert message in cli("load", "-", input=BARE + "new,v01", ok=False).stderr
        assert message in cli("reset", "--yes", ok=False).stderr
        assert everything(driver) == before
    finally:
        driver.execute_query(repair)
