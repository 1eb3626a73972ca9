"""What 0.2.0 stored opens whole. The store and the backup were written by it, from the same invented data."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from neo4j.spatial import WGS84Point

from tests.exporting.awkward import ERASED, LOG
from tests.support import ROOT, dump, load_text
from venuerec.cypher import migrations
from venuerec.cypher.changes import read_changes, read_cursor
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.erasure import erase_user
from venuerec.cypher.locks import RANGE
from venuerec.cypher.reset import reset_store
from venuerec.cypher.rules import read_rules
from venuerec.cypher.store import open_store, prepare
from venuerec.cypher.venues import edit_venues
from venuerec.domain.privacy import Withheld
from venuerec.domain.records import Origin

DATA = ROOT / "tests" / "data"  # these two files are never to be written again
ROWS = list(map(json.loads, (DATA / "store-0.2.0.jsonl").read_text(encoding="utf-8").splitlines()))
BACKUP = DATA / "backup-0.2.0.zip"


def rows(kind):
    return [row[1:] for row in ROWS if row[0] == kind]


def schema(driver):
    return {row[0] for row in driver.execute_query("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'")[0]}


def marker(driver):
    return driver.execute_query("MATCH (store:Venuerec) RETURN properties(store)").records[0][0]


def records(driver):
    query = "MATCH (n) WHERE NOT n:User|Venue|Venuerec|VenuerecLock|VenuerecRestore RETURN n {.*, token: 0}"
    return sorted(json.dumps(row[0], sort_keys=True) for row in driver.execute_query(query).records)


@pytest.fixture
def old(graph, driver):
    """The database as 0.2.0 left it."""
    statements = [statement for (statement,) in rows("schema")]
    for name in schema(driver):
        if not any(f"`{name}`" in statement for statement in statements):
            driver.execute_query(f"DROP CONSTRAINT {name} IF EXISTS")
            driver.execute_query(f"DROP INDEX {name} IF EXISTS")
    for statement in statements:
        driver.execute_query(statement.replace(" FOR ", " IF NOT EXISTS FOR ", 1))
    nodes = {}
    for label, properties in rows("node"):
        places = {
            key: WGS84Point((value["longitude"], value["latitude"]))
            for key, value in properties.items()
            if isinstance(value, dict)
        }
        nodes.setdefault(label, []).append(properties | places)
    with driver.session() as session, session.begin_transaction() as transaction:
        transaction.run("MATCH (n) DETACH DELETE n")
        for label, some in nodes.items():
            transaction.run(f"UNWIND $rows AS row CREATE (n:{label}) SET n = row", rows=some)
        transaction.run(
            "UNWIND $rows AS row MATCH (u:User {id: row[0]}), (v:Venue {id: row[1]}) "
            "CREATE (u)-[r:VISITED]->(v) SET r = row[2]",
            rows=rows("visit"),
        )
    yield graph
    prepare(graph)


def assert_migrated(driver, before):
    found, (nodes, others) = dump(driver), before
    dropped = {"visitors", "checkins", "squares", "last", "search"}
    venues = {
        key: {name: node[name] for name in node.keys() - dropped} | {"origin": Origin.UNKNOWN}
        for key, node in nodes.items()
        if key[0] == "Venue"
    }
    for key, venue in venues.items():
        if groups := set(found[key].get("kinds", ())) & {"food", "nightlife", "travel"}:
            venue["kinds"] = sorted({*venue["kinds"], *groups})
    assert "food" in found["Venue", "NA"]["kinds"]
    venues["Venue", "den"]["withheld"] = Withheld.REGULAR_GONE
    venues["Venue", "path"]["kinds"] = ["\\", "bar", "c", "c:\\", "nightlife"]  # a colon now parts a path
    assert found == nodes | venues
    assert [one for one in records(driver) if "not_travel" not in one] == [
        one for one in others if "not_travel" not in one
    ]
    assert (marker(driver)["format"], marker(driver)["steps"]) == (2, list(migrations.STEPS))
    assert {"venuerec_user_version", "venuerec_venue_version", "venuerec_deletion"} <= schema(driver)
    locks = driver.execute_query("MATCH (l:VenuerecLock) RETURN l.id, l.writes, l.awaited").records
    numbered = [
        (lock["id"], (lock["id"] + 1) * RANGE + lock["writes"], 0)
        for label, lock in rows("node")
        if label == "VenuerecLock"
    ]
    first, *rest = sorted(map(tuple, locks))
    assert rest == numbered[1:]
    assert first > numbered[0]  # it notes each batch of venues that changed


def test_the_store_opens_whole_and_works_on(old, driver, cli):
    before, identity = (dump(driver), records(driver)), marker(driver)["identity"]
    cli("check")
    assert_migrated(driver, before)
    assert marker(driver)["identity"] == identity  # trained models go by it
    assert load_text(old, LOG, choice="add").new == 0
    assert load_text(old, ERASED).erased == 2
    cursor = read_cursor(old)
    record_checkins(old, [Checkin("ada", "new")])
    page = read_changes(old, cursor, loads=False)
    assert (page.users, page.venues) == (["ada"], [])


def test_edits_and_erasures_hold_for_venues_that_it_stored(old, driver):
    prepare(old)
    edit_venues(old, [("inn", lambda facts: replace(facts, name=None))], create=False)
    assert load_text(old, venues="venue_id,name\ninn,@Inn").held_values == 1
    erase_user(old, "ann")
    found = dump(driver)
    assert ("Venue", "loft") not in found
    assert found["Venue", "kiosk"]["name"] == "Kiosk"  # a catalogue may have told us of it


def test_it_gains_the_newer_built_in_names_but_none_that_were_taken_off(old, driver):
    driver.execute_query(
        "MATCH (rules:VenuerecRules), (inn:Venue {id: 'inn'}), (kiosk:Venue {id: 'kiosk'}) "
        'SET rules.text = replace(rules.text, \'["Subway"]\', \'["Subway","Airline"]\'),'
        "rules.token = 'other',"
        "inn.categories = ['condominium'], inn.kinds = [], kiosk.categories = ['coach_bus'], kiosk.kinds = []"
    )
    prepare(old)
    rules, found = old.write(read_rules), dump(driver)
    assert {"Ships", "accommodation"} <= set(rules.lists["travel"].listed)
    assert not {"Subway", "airline"} & set(rules.lists["travel"].listed)
    assert found["Venue", "inn"]["residence"]
    assert found["Venue", "kiosk"]["travel"]
    assert not find_mismatches(old)


def test_a_sync_closes_its_venues_only_once_a_catalogue_has_listed_them(old, driver, cli, tmp_path):
    (tmp_path / "earlier.csv").write_text("venue_id\ninn\nkiosk")
    (tmp_path / "later.csv").write_text("venue_id\ninn")
    first = cli("load", "--venues", "later.csv", "--sync").output
    assert "0 closed" in first
    assert "stay open" in first
    cli("load", "--venues", "earlier.csv")
    cli("load", "--venues", "later.csv", "--sync")
    assert [key for key, node in dump(driver).items() if node.get("closed")] == [("Venue", "kiosk")]


def test_the_backup_gives_the_graph_that_the_store_does(old, driver, cli):
    prepare(old)
    # A list shown to someone who is no user counts in no experiment, and is not restored.
    migrated = dump(driver), [record for record in records(driver) if "stranger" not in record]
    reset_store(old)
    cli("restore", BACKUP)
    assert (dump(driver), records(driver)) == migrated
    assert not find_mismatches(old)


def test_a_kill_within_or_after_any_batch_loses_nothing(old, driver, monkeypatch):
    before, next_batch = (dump(driver), records(driver)), migrations._next_batch
    monkeypatch.setattr(migrations, "BATCH", 5)
    batches = 0

    def killed_in_second_batch(transaction):
        nonlocal batches
        batches += 1
        more = next_batch(transaction)
        if batches % 2 == 0:
            raise KeyboardInterrupt
        return more

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "_next_batch", killed_in_second_batch)
        while marker(driver).get("steps") != list(migrations.STEPS):
            with pytest.raises(KeyboardInterrupt):
                prepare(old)
            assert marker(driver)["format"] == 2  # 0.2.0 refuses it from the first batch on
    assert batches > 2 * len(migrations.STEPS)
    assert_migrated(driver, before)


def test_processes_that_open_it_at_once_migrate_it_once(old, driver, monkeypatch):
    before = dump(driver), records(driver)
    monkeypatch.setattr(migrations, "BATCH", 3)

    def steps_on_opening(_):
        with open_store(old.address):
            return marker(driver)["steps"]

    with ThreadPoolExecutor(4) as processes:
        assert list(processes.map(steps_on_opening, range(4))) == [list(migrations.STEPS)] * 4
    assert_migrated(driver, before)
