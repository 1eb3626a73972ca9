import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.exporting.awkward import fill_beyond_exports
from tests.exporting.writers import checking_in
from tests.support import EXAMPLE, dump, load_text, totals, wait_until
from venuerec.cypher import check
from venuerec.cypher.check import find_mismatches, repair_mismatches
from venuerec.cypher.checkins import Checkin, record_checkins
from venuerec.cypher.erasure import erase_user
from venuerec.cypher.jobs import job_is_running
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.writing.load import write_load
from venuerec.loaders.writing.plan import plan_load

DAMAGE = {
    "SET r.count = 99": "visit.count",
    "REMOVE r.weight": "visit.weight",
    "SET r.last = r.last + 1": "visit.last",
    "SET r.times = r.times + r.times[1], r.ids = r.ids + r.ids[1], r.count = r.count + 1": "visit.checkins",
    "CREATE (u)-[copy:VISITED]->(v) SET copy = properties(r)": "visit.relationships",
    "SET u.norm_log = u.norm_log + 0.0001": "user.norm_log",
    "SET u.norm_raw = 0.0 / 0": "user.norm_raw",
    "REMOVE u.norm_binary": "user.norm_binary",
    "SET v.loading = true": "venue.loading",
    "SET v.travel = true": "venue.travel",
    "SET v.kinds = ['bar']": "venue.kinds",
    "SET v.residence = true": "venue.residence",
    "SET v.title = 'x'": "venue.title",
}


def damage(driver, change):
    driver.execute_query("MATCH (u:User {id: 'ada'})-[r:VISITED]->(v:Venue {id: 'inn'}) " + change)


def test_each_kind_of_damage_is_found_and_repaired(graph, driver):
    fill_beyond_exports(graph)
    sound = dump(driver)
    assert not find_mismatches(graph)
    for change, kind in DAMAGE.items():
        damage(driver, change)
        findings = find_mismatches(graph)
        assert findings.mismatches[kind] == 1, change
        repair_mismatches(graph, findings)
        assert dump(driver) == sound, change


def test_the_command_fails_until_it_is_asked_to_repair(graph, driver, cli):
    load_text(graph, totals({"ada": {"inn": 2}}))
    damage(driver, "SET v.title = 'x'")
    assert "--repair" in cli("check", ok=False).stderr
    report = json.loads(cli("check", "--json", ok=False).stdout)
    assert (report["ok"], report["left"]) == (False, {"venue.title": 1})
    assert report["examples"] == [
        {"user_id": None, "venue_id": "inn", "field": "title", "stored": "x", "expected": "inn"}
    ]
    assert "Repaired: 1" in cli("check", "--repair").stdout
    assert json.loads(cli("check", "--json").stdout)["ok"]


def test_a_lost_fact_is_not_passed_off_as_repaired(graph, driver, cli):
    load_text(graph, totals({"ada": {"inn": 2}}))
    damage(driver, "REMOVE r.count")
    assert "Restore a backup" in cli("check", "--repair", ok=False).stderr


def test_a_check_in_from_before_an_erasure_leaves_no_venue_uncounted(graph):
    record_checkins(graph, [Checkin("ada", "inn")])
    erase_user(graph, "ada")
    assert record_checkins(graph, [Checkin("ada", "new", time=1)]).erased == 1
    assert not find_mismatches(graph)


def test_check_ins_under_way_raise_no_alarm(graph):
    with checking_in(graph):
        for _ in range(15):
            assert not find_mismatches(graph)


@pytest.mark.parametrize("killed", [False, True])
def test_a_load_is_waited_for_and_a_broken_one_is_found(graph, monkeypatch, killed):
    dataset = read_dataset([EXAMPLE]).dataset
    answers, checks = [], []
    monkeypatch.setattr(check, "job_is_running", lambda g: answers.append(job_is_running(g)) or answers[-1])

    def midway(_):
        if not checks:
            checks.append(threads.submit(find_mismatches, graph))
            wait_until(lambda: answers)
        if killed:
            raise InterruptedError

    with ThreadPoolExecutor() as threads, suppress(InterruptedError):
        write_load(graph, dataset, plan_load(graph, dataset, None), midway)
    assert answers[0]
    assert ("venue.loading" in checks[0].result().mismatches) == killed
