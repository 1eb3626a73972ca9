"""No erasure makes a venue public, and what only an erased user told us of goes with them."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.support import dump, load_text, totals
from venuerec.app.database import local_server, open_graph
from venuerec.app.settings import Settings
from venuerec.cypher.changes import checksum, read_changes, read_cursor
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.erasure import erase_checkin, erase_user
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.reset import reset_store
from venuerec.cypher.venues import delete_venue, describe_venues
from venuerec.domain.records import VenueFacts

HEADER = "user_id,venue_id,checkin_id,time,name,latitude,longitude\n"
FLAT = HEADER + "".join(f"ann,flat,c{day},2020-01-{day} 20:00,Ann's flat,50.1,6.1\n" for day in range(10, 20))
GUEST = "guest,flat,g,2020-02-01 20:00,Ann's flat,50.1,6.1\n"


def public(graph, venue="flat"):
    found = graph.write(lambda transaction: read_privacy_facts(transaction, [venue]))
    return venue in found and not found[venue].private


losses = st.lists(st.tuples(st.sampled_from(["user", "checkin", "total"]), st.integers(0, 3)), max_size=6)


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.sampled_from([1, 10, 11]), min_size=1, max_size=4), st.booleans(), losses)
@example([10], True, [("checkin", 0), ("user", 0)])
@example([11, 1], False, [("user", 0), ("user", 1)])
@example([10, 10, 1], False, [("checkin", 1), ("user", 0), ("total", 1)])
@example([10, 1, 1, 1], False, [("user", 3), ("total", 0)])
def test_no_loss_of_checkins_makes_a_private_venue_public(graph, counts, categorised, losses):
    reset_store(graph)
    describe_venues(graph, [VenueFacts("flat", "Flat", ("Building",) * categorised)])
    left = {f"u{user}": [f"c{n}" for n in range(count)] for user, count in enumerate(counts)}
    record_checkins(graph, [Checkin(user, "flat", id_) for user, ids in left.items() for id_ in ids])
    for kind, number in losses:
        was_public, user = public(graph), f"u{number}"
        if not left.get(user):
            continue
        if kind == "user":
            erase_user(graph, user)
            del left[user]
        elif kind == "checkin":
            erase_checkin(graph, user, "flat", left[user].pop(), None)
        else:
            load_text(graph, totals({user: {"flat": number % 2}}))
            del left[user]
        assert was_public or not public(graph)


def test_a_home_without_its_owner_needs_three_visitors_even_after_an_export(graph, cli):
    load_text(graph, FLAT, totals({"guest": ["flat"]}))
    erase_user(graph, "ann")
    cli("export", "venues", "venues.csv")
    for guest in ("second", "third"):
        assert not public(graph)
        record_checkins(graph, [Checkin(guest, "flat")])
    assert public(graph)
    assert Path("venues.csv").read_text().splitlines()[1] == "flat,Ann's flat,,,50.1,6.1,,true,,,"


@pytest.mark.parametrize("files", [[FLAT + GUEST], [FLAT, HEADER + GUEST]])
def test_a_home_is_private_though_its_owner_was_erased_before_it_was_loaded(graph, files):
    load_text(graph, totals({"ann": ["bar"]}))
    erase_user(graph, "ann")
    for file in files:
        load_text(graph, file)
    for guest in ("second", "third"):
        assert not public(graph)
        record_checkins(graph, [Checkin(guest, "flat")])
    assert public(graph)


def test_an_erased_regular_s_rows_leave_a_public_place_public(graph):
    describe_venues(graph, [VenueFacts("flat", "Cafe", ("Cafe",))])
    load_text(graph, FLAT + GUEST)
    erase_user(graph, "ann")
    load_text(graph, FLAT + GUEST)
    assert public(graph)


def test_a_home_by_a_taxonomy_is_exported_as_hidden(graph, driver, cli):
    load_text(
        graph, venues="venue_id,category\nflat,Loft", categories="id,name,parent_id\n1,Residence,\n2,Loft,1"
    )
    assert not public(graph)
    cli("export", "venues", "venues.csv")
    reset_store(graph)
    cli("load", "--venues", "venues.csv")
    assert dump(driver)["Venue", "flat"]["hidden"]


@pytest.mark.parametrize("checkins_first", [0, 1, 10])
def test_a_venue_goes_with_the_only_user_who_told_us_of_it(graph, driver, checkins_first):
    rows = FLAT + "ann,cafe,,2020-01-01 09:00,Cafe,50.2,6.2\n"
    load_text(graph, rows, venues="venue_id\ncafe")
    cursor = read_cursor(graph)
    for day in range(10, 10 + checkins_first):
        erase_checkin(graph, "ann", "flat", f"c{day}", None)
    erase_user(graph, "ann")
    assert checksum("flat") in read_changes(graph, cursor, loads=False).deleted
    load_text(graph, rows + "ann,never-loaded,,2020-01-01 08:00,Ann's office,50.3,6.3")
    assert set(dump(driver)) == {("Venue", "cafe")}

    record_checkins(graph, [Checkin("guest", "flat")])
    load_text(graph, rows + "guest,flat,,2020-02-01 20:00,,,")
    assert not {"name", "location"} & dump(driver)["Venue", "flat"].keys()
    assert not public(graph)
    assert not find_mismatches(graph)


def test_a_public_place_that_went_comes_back_with_its_next_visitor(graph, driver):
    load_text(graph, HEADER + "ann,cafe,,2020-01-01 09:00,Cafe,50.2,6.2")
    erase_user(graph, "ann")
    load_text(graph, HEADER + "bo,cafe,,2019-01-01 09:00,Cafe,50.2,6.2")
    assert public(graph, "cafe")
    assert dump(driver)["Venue", "cafe"]["name"] == "Cafe"


def test_a_deleted_home_that_comes_back_is_still_private(graph):
    load_text(graph, FLAT)
    delete_venue(graph, "flat")
    assert record_checkins(graph, [Checkin("ann", "flat")]).new == 1
    assert not public(graph)


@pytest.mark.long
def test_a_restore_into_a_new_folder_purges_erased_ids_from_neo4j_s_files(cli, tmp_path):
    def files_with(text):
        return {
            path.parts[-3] for path in server.home.rglob("*") if path.is_file() and text in path.read_bytes()
        }

    # Neo4j packs short plain text, which would hide it from this search, though not from Neo4j's tools.
    erased, kept = (f"{name}+{os.urandom(40).hex()}@example.org" for name in ("Ann", "Bo"))
    local, env = (
        Settings(home=tmp_path / "home"),
        {"NEO4J_URI": None, "VENUEREC_HOME": str(tmp_path / "home")},
    )
    server = local_server(local)
    try:
        with open_graph(local) as graph:
            record_checkins(graph, [Checkin(erased, "cafe"), Checkin(kept, "cafe")])
            erase_user(graph, erased)
        cli("backup", "clean.zip", env=env)
        cli("db", "stop", env=env)
        assert files_with(erased.encode()) >= {"databases", "transactions"}
        shutil.rmtree(server.home)
        cli("restore", "clean.zip", env=env)
    finally:
        server.stop()
    assert files_with(kept.encode()) >= {"databases", "transactions"}
    assert not files_with(erased.encode())
