import json
import random
import re
from zipfile import ZipFile

import pytest

from tests.exporting.awkward import ERASED, LOG, NOON, fill_beyond_exports, show_lists
from tests.exporting.writers import checking_in
from tests.support import ROOT, dump, load_text, totals
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.checkins import Checkin, list_checkins, record_checkins
from venuerec.cypher.erasure import erase_checkin, erase_user
from venuerec.cypher.experiments import read_experiment, stream_exposures
from venuerec.cypher.graph import query_text
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import count_nodes
from venuerec.cypher.users import save_users
from venuerec.cypher.venues import delete_venue
from venuerec.cypher.visits import record
from venuerec.domain.counting import PairUpdate, Source
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.records import UserFacts
from venuerec.loaders.backup import restoring, saving
from venuerec.loaders.backup.archive import open_archive
from venuerec.loaders.backup.restoring import restore_backup
from venuerec.loaders.backup.saving import save_backup
from venuerec.loaders.writing.load import finish_venues, resolve_venues

FORMAT_1 = ROOT / "tests" / "data" / "backup-format-1.zip"  # never to be written again


def everything(driver):
    others = driver.execute_query(
        "MATCH (n) WHERE NOT n:User|Venue|Venuerec|VenuerecLock|VenuerecRestore|VenuerecDeletion "
        "RETURN labels(n)[0], n {.*, token: null} ORDER BY labels(n)[0], n.id"
    )
    return dump(driver), [tuple(row) for row in others.records]


def restore(graph, path, **options):
    with open_archive(path) as archive:
        return restore_backup(graph, archive, **options)


def test_a_restore_gives_the_same_database(graph, driver, cli):
    fill_beyond_exports(graph)
    weighed = {"cy": {"bare": PairUpdate(total=3.0, total_time=NOON, total_rows=1)}}
    handles = resolve_venues(graph, ["bare"])
    graph.write(lambda transaction: record(transaction, weighed, Source.LOG, handles))
    finish_venues(graph, ["bare"], changed=True)
    before = everything(driver)
    kinds = set(re.findall(r"Venuerec\w+", query_text("store/delete_nodes"))) - {
        "VenuerecRestore",
        "VenuerecDeletion",
    }
    assert kinds <= {label for label, _ in before[1]}, "a new kind of node needs its place in the backup"
    cli("backup", "saved")
    reset_store(graph)
    assert "was not replaced" in cli("backup", "saved", ok=False).stderr
    assert json.loads(cli("restore", "saved", "--json").stdout)["users"] == count_nodes(graph)[0]
    assert everything(driver) == before
    assert "already" in cli("restore", "saved").stdout


def test_a_restore_keeps_the_neighbour_of_an_erased_checkin(graph, driver, tmp_path):
    record_checkins(graph, [Checkin("ada", "cafe"), Checkin("ada", "cafe")])
    erase_checkin(graph, "ada", "cafe", None, list_checkins(graph, "ada")[0].time)
    before = dump(driver)
    save_backup(graph, tmp_path / "saved")
    reset_store(graph)
    restore(graph, tmp_path / "saved")
    assert dump(driver) == before
    assert before["VISITED", "ada", "cafe"]["count"] == 1


def test_the_first_format_still_opens(graph, driver):
    restore(graph, FORMAT_1)
    found = dump(driver)
    assert count_nodes(graph) == (19, 22)
    assert found["VISITED", "ada", "inn"]["count"] == 10.5
    assert found["VISITED", "ada", "inn"]["ids"] == ["", "c1"]
    assert found["User", "ada"]["dismissed"] == ["nan", "007"]
    assert found["User", "back"]["home"].latitude == 48.1
    assert [found["Venue", venue]["travel"] for venue in ("barge", "stop", "inn")] == [True, False, False]
    assert found["Venue", "den"]["withheld"]
    assert found["Venue", "path"]["attr_tags"] == ["a|b", "+1", "c, d"]
    assert read_experiment(graph, "trial").weights == [1, 3]
    assert {exposure.user for exposure in stream_exposures(graph)} == {"ada"}  # the stranger is no user
    assert load_text(graph, LOG, choice="add").new == 0
    assert load_text(graph, ERASED).erased == 2
    assert not find_mismatches(graph)


def test_an_interrupted_restore_is_finished_by_the_next(graph, driver, cli, monkeypatch):
    restore(graph, FORMAT_1)
    whole = everything(driver)
    reset_store(graph)
    monkeypatch.setattr(restoring, "BATCH_PAIRS", 5)

    def interrupt(_):
        if count_nodes(graph)[0]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(graph, FORMAT_1, advance=interrupt)
    assert 0 < count_nodes(graph)[0] < 19
    assert "run it again" in cli("backup", "partial", ok=False).stderr
    assert "interrupted" in cli("check", ok=False).stderr
    assert restore(graph, FORMAT_1)
    assert everything(driver) == whole


@pytest.mark.parametrize("restored_before", [False, True])
def test_a_database_with_other_data_is_refused(graph, driver, restored_before):
    if restored_before:
        restore(graph, FORMAT_1)
    record_checkins(graph, [Checkin("other", "inn")])
    before = everything(driver)
    with pytest.raises(ConflictError, match="other users or venues"):
        restore(graph, FORMAT_1)
    assert everything(driver) == before


def contents(path):
    with open_archive(path) as archive:
        return {name: list(archive.records(name)) for name in archive.manifest.parts}


def test_damage_is_refused_unless_it_leaves_the_contents_whole(tmp_path):
    good, whole, path = FORMAT_1.read_bytes(), contents(FORMAT_1), tmp_path / "damaged"
    chance = random.Random(1)
    for position in range(0, len(good), 7):
        path.write_bytes(good[:position])
        with pytest.raises(InputError, match="cut short"):
            contents(path)
        path.write_bytes(good[:position] + chance.randbytes(1) + good[position + 1 :])
        try:
            found = contents(path)
        except InputError:
            continue
        assert found == whole


@pytest.mark.parametrize(
    ("part", "old", "new", "message"),
    [
        ("manifest.json", b'"venuerec_backup": 1', b'"venuerec_backup": 99', "Upgrade venuerec"),
        ("manifest.json", b'"tombstones"', b'"tombstone"', "damaged"),
        ("users.jsonl", b"7.5", b"9.5", "damaged"),
    ],
)
def test_a_newer_or_edited_backup_is_refused_before_any_write(graph, driver, cli, part, old, new, message):
    with ZipFile(FORMAT_1) as source, ZipFile("edited.zip", "w") as edited:
        for name in source.namelist():
            edited.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    before = everything(driver)
    assert message in cli("restore", "edited.zip", ok=False).stderr
    assert everything(driver) == before


def test_no_write_is_saved_in_part(graph, tmp_path):
    seen = set()
    with checking_in(graph):
        for _ in range(10):
            save_backup(graph, tmp_path / "saved")
            for user in contents(tmp_path / "saved")["users"]:
                (checkins,) = {len(visit["times"]) for visit in user["visits"].values()}
                seen.add(checkins)
    assert len(seen) > 2


def once(action):
    waiting = [action]
    return lambda _: waiting and waiting.pop()()


def test_what_is_deleted_during_a_backup_stays_deleted(graph, driver, tmp_path):
    load_text(graph, totals({"a": ["bar", "doomed"], "b": {"den": 10}, "c": ["doomed"]}))
    save_users(graph, [UserFacts("b", (50.9, 6.9))], unless_erased=False)
    save_backup(
        graph, tmp_path / "saved", once(lambda: (erase_user(graph, "b"), delete_venue(graph, "doomed")))
    )
    after = everything(driver)
    reset_store(graph)
    restore(graph, tmp_path / "saved")
    assert everything(driver) == after


def test_lists_shown_to_a_user_erased_during_a_backup_stay_erased(graph, tmp_path, monkeypatch):
    def erasing_afterwards(graph):
        yield from stream_exposures(graph)
        erase_user(graph, "a")

    load_text(graph, totals({"a": ["inn"], "b": ["inn"]}))
    show_lists(graph, "a", "b")
    monkeypatch.setattr(saving, "stream_exposures", erasing_afterwards)
    save_backup(graph, tmp_path / "saved")
    reset_store(graph)
    restore(graph, tmp_path / "saved")
    assert [exposure.user for exposure in stream_exposures(graph)] == ["b"]


@pytest.mark.parametrize("guests", [{}, {"guest": ["flat"]}])
def test_the_home_of_a_user_erased_late_in_a_backup_stays_private(graph, tmp_path, monkeypatch, guests):
    def erasing_first(graph):
        erase_user(graph, "ann")
        yield from stream_exposures(graph)

    load_text(graph, totals({"ann": {"flat": 300}} | guests))
    monkeypatch.setattr(saving, "stream_exposures", erasing_first)
    save_backup(graph, tmp_path / "saved")
    reset_store(graph)
    restore(graph, tmp_path / "saved")
    found = graph.write(lambda transaction: read_privacy_facts(transaction, ["flat"]))
    assert [facts.private for facts in found.values()] == [True] * len(guests)  # with no guest, it is gone


def test_a_log_added_during_a_backup_fails_it(graph, tmp_path):
    load_text(graph, totals({"ada": ["inn"]}))
    with pytest.raises(ConflictError, match="--add"):
        save_backup(graph, tmp_path / "saved", once(lambda: load_text(graph, LOG, choice="add")))
    assert not list(tmp_path.iterdir())


def test_a_backup_replaces_only_a_backup(example, cli, tmp_path):
    (tmp_path / "checkins.csv").write_text("precious")
    assert "is not a backup" in cli("backup", "checkins.csv", ok=False).stderr
    assert (tmp_path / "checkins.csv").read_text() == "precious"
    for _ in range(2):
        cli("backup", "nightly.zip")


def test_another_programs_zip_is_not_replaced(example, cli, tmp_path):
    with ZipFile(tmp_path / "extension.zip", "w") as archive:
        archive.writestr("manifest.json", "{}")
    assert "is not a backup" in cli("backup", "extension.zip", ok=False).stderr
