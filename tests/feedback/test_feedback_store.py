"""Feedback through the API, loads and commands, and all that must stay true of the graph."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from tests.support import check_in, dump, feedback_table, give_feedback, load_feedback, load_text, totals
from venuerec.app.loading import run_load
from venuerec.app.settings import Settings
from venuerec.cypher.changes import read_changes, read_cursor, read_head
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.feedback_rules import read_feedback_rules
from venuerec.cypher.privacy import read_privacy_facts
from venuerec.cypher.reset import reset_store
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback import KEPT, FeedbackRules, Kind, Scale
from venuerec.domain.records import VenueFacts
from venuerec.domain.values import now
from venuerec.loaders.tables import Dataset
from venuerec.loaders.writing.load import load_dataset, write_load
from venuerec.loaders.writing.plan import plan_load

NEW, REPEAT, ERASED = (
    {"recorded": 0, "duplicates": 0, "erased": 0} | {name: 1} for name in ("recorded", "duplicates", "erased")
)
THEN = 1_500_000_000 * 10**6


def listed(api, user="ann", **which):
    items = api.get(f"/v1/users/{user}/feedback", params=which | {"n": 1000}).json()["items"]
    return [(item["venue_id"], item["kind"], item["value"]) for item in items]


def erase(api, user="ann", **which):
    assert api.delete(f"/v1/users/{user}/feedback", params=which).status_code == 204


def test_feedback_leaves_the_count_and_follows_later_checkins(graph, api, driver):
    load_text(graph, totals({"ann": {"bar": 27}}))
    plain = dump(driver)
    assert give_feedback(api, "ann", "bar", "rating", 5, id="r") == NEW
    assert give_feedback(api, "ann", "bar", "rating", 5, id="r") == REPEAT
    before = dump(driver)["FEEDBACK", "ann", "bar"]["strength"]
    check_in(api, "ann", "bar", id="c")
    stored = dump(driver)
    assert stored["VISITED", "ann", "bar"]["count"] == 28
    assert stored["FEEDBACK", "ann", "bar"]["strength"] == stored["User", "ann"]["norm_raw"] == before + 1
    give_feedback(api, "ann", "bar", "dislike")
    assert dump(driver)["User", "ann"]["norm_log"] == 0
    assert listed(api) == [("bar", "dislike", None), ("bar", "rating", 5)]
    erase(api)
    api.delete("/v1/users/ann/checkins?venue_id=bar&id=c")
    assert dump(driver) == plain


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"kind": "love"}, "no kind of feedback named 'love'"),
        ({"kind": "rating", "value": 6}, "off the scale, which is 1 to 5"),
        ({"kind": "rating"}, "needs a value"),
        ({"kind": "rating", "value": True}, "valid number"),
        ({"kind": "like", "value": 1}, "Only a rating has a value"),
        ({"kind": "rating", "stars": 4}, "the nearest is value"),
    ],
)
def test_one_wrong_item_refuses_the_whole_list(api, driver, wrong, said):
    pair = {"user_id": "ann", "venue_id": "bar"}
    response = api.post("/v1/feedback", json=[pair | {"kind": "like"}, pair | wrong])
    assert (response.status_code, said in response.text) == (422, True), response.text
    assert not dump(driver)


def test_an_empty_or_misspelled_filter_erases_nothing(api):
    give_feedback(api, "ann", "bar", "like")
    for query in ("venue_id=", "venue=bar", "kind=", "kind=liek", "id=%20"):
        assert api.delete(f"/v1/users/ann/feedback?{query}").status_code == 422, query
    assert listed(api) == [("bar", "like", None)]
    assert api.get("/v1/users/bob/feedback").status_code == 404
    assert api.delete("/v1/users/bob/feedback").status_code == 404


def test_the_change_feed_hears_of_feedback_but_not_of_showings(graph, api):
    give_feedback(api, "ann", "bar", "shown", source="home")
    assert api.get("/v1/users/ann").status_code == 200
    cursor = read_cursor(graph)
    give_feedback(api, "ann", "bar", "shown")
    assert read_head(graph) == cursor.head
    give_feedback(api, "ann", "bar", "view")
    assert read_head(graph) != cursor.head
    assert read_changes(graph, cursor, loads=False).users == ["ann"]


def test_racing_retries_and_checkins_count_once(graph, api, driver):
    kinds = [("rating", 1), ("rating", 5), ("view", None), ("save", None), ("shown", None), (None, None)]
    jobs = [(f"u{n % 2}", f"v{n % 5}", *kinds[n // 10], f"id{n}") for n in range(60)] * 3
    Random(0).shuffle(jobs)

    def post(job):
        user, venue, kind, value, id_ = job
        answer = (
            give_feedback(api, user, venue, kind, value, id=id_)
            if kind
            else check_in(api, user, venue, id=id_)
        )
        return answer["recorded"]

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(post, jobs)) == 60
    assert len(listed(api, "u0")) == len(listed(api, "u1")) == 25
    assert not find_mismatches(graph)


def test_every_kind_of_write_keeps_derived_values_right(graph, api):
    random = Random(1)
    for step in range(120):
        user, venue = random.choice("ab"), random.choice("xyz")
        random.choice(
            [
                lambda u, v: give_feedback(api, u, v, "rating", random.randint(1, 5)),
                lambda u, v: give_feedback(api, u, v, random.choice(["like", "dislike", "view", "shown"])),
                lambda u, v: give_feedback(api, u, v, "save"),
                lambda u, v: check_in(api, u, v),
                lambda u, v: load_text(graph, totals({u: {v: random.choice([0, 0.5, 3])}})),
                lambda u, v: api.delete(f"/v1/users/{u}/feedback?venue_id={v}"),
                lambda u, v: api.put(f"/v1/venues/{v}", json={"travel": random.random() < 0.5}),
                lambda u, v: random.random() < 0.2 and api.delete(f"/v1/venues/{v}"),
            ]
        )(user, venue)
        assert not find_mismatches(graph).examples, step


def test_what_is_taken_back_stays_erased_and_can_be_said_again(graph, api):
    old = [("ann", "bar", "save", None, THEN), ("ann", "bar", "save"), ("ann", "bar", "like")]
    load_feedback(graph, old)
    give_feedback(api, "ann", "bar", "save", id="s1")
    erase(api, venue_id="bar", kind="save")
    assert give_feedback(api, "ann", "bar", "save", id="s1") == ERASED
    assert load_feedback(graph, old).erased == 2
    assert listed(api) == [("bar", "like", None)]
    assert give_feedback(api, "ann", "bar", "save") == NEW


def test_erasing_one_rating_lets_the_earlier_hold(graph, api, driver):
    reviews = [("ann", "bar", "rating", 5, THEN, "a"), ("ann", "bar", "rating", 1, THEN + 1, "b")]
    load_feedback(graph, reviews)
    assert dump(driver)["FEEDBACK", "ann", "bar"]["disliked"]
    erase(api, id="b")
    assert load_feedback(graph, [*reviews, reviews[1][:-1]]).erased == 2
    assert not dump(driver)["FEEDBACK", "ann", "bar"].get("disliked")


@pytest.mark.parametrize("path", ["/v1/users/ann", "/v1/venues/flat", "/v1/users/ann/feedback"])
def test_no_file_or_retry_brings_back_an_erased_user_or_a_deleted_venue(graph, api, driver, path):
    rows = [("ann", "flat", "rating", 4), ("ann", "flat", "shown", None, THEN)]
    dataset = Dataset(feedback=[feedback_table(rows)], mentioned=[VenueFacts("flat", "Ann's flat")])
    load_dataset(graph, dataset)
    give_feedback(api, "ann", "flat", "like", id="l")
    assert api.delete(path).status_code == 204
    erased = dump(driver)
    assert set(erased) <= {("User", "ann")}
    assert give_feedback(api, "ann", "flat", "like", id="l") == ERASED
    outcome = load_dataset(graph, dataset)
    assert (outcome.erased + outcome.deleted, dump(driver)) == (2, erased)
    assert not find_mismatches(graph)


def test_no_feedback_brings_back_a_deleted_venue(graph, api, driver):
    catalogue = "venue_id,name,latitude,longitude\nbar,Bar,50.1,6.1"
    load_text(graph, venues=catalogue)
    api.delete("/v1/venues/bar")
    for kind in ("shown", "view", "like"):
        assert give_feedback(api, "bob", "bar", kind) == ERASED
    assert load_feedback(graph, [("bob", "bar", "rating", 5, now())]).deleted == 1
    load_text(graph, venues=catalogue)
    assert ("Venue", "bar") not in dump(driver)
    check_in(api, "ann", "bar")
    assert give_feedback(api, "bob", "bar", "view") == NEW


def test_others_interest_keeps_no_venue_that_erased_checkins_told_of(graph, api, driver):
    log = "user_id,venue_id,time,name,latitude,longitude\nann,flat,2020-01-10 20:00,Ann's flat,50.1,6.1"
    load_text(graph, log)
    for kind in ("shown", "view", "save"):
        give_feedback(api, "bob", "flat", kind)
    give_feedback(api, "bob", "inn", "save")
    give_feedback(api, "ann", "inn", "like")
    cursor = read_cursor(graph)
    api.delete("/v1/users/ann")
    assert give_feedback(api, "bob", "flat", "shown") == ERASED
    assert ("Venue", "flat") not in dump(driver)
    assert listed(api, "bob") == [("inn", "save", None)]
    assert read_changes(graph, cursor, loads=False).users == ["bob"]
    assert not find_mismatches(graph)


def test_a_view_in_an_old_file_does_not_give_an_erased_home_its_name_back(graph, api, driver, cli):
    Path("log.csv").write_text("user_id,venue_id,time,name\nann,flat,2020-01-10 20:00,Ann's flat\n")
    Path("views.csv").write_text("user_id,venue_id,kind,time\nbob,flat,view,2020-01-11 20:00\n")
    cli("load", "log.csv", "views.csv")
    assert dump(driver)["Venue", "flat"]["name"] == "Ann's flat"
    api.delete("/v1/users/ann")
    cli("load", "log.csv", "views.csv")
    assert "Ann's flat" not in str(dump(driver))


def test_a_post_and_its_row_in_a_log_count_once(graph, api, driver):
    give_feedback(api, "ann", "bar", "view", id="v")
    give_feedback(api, "ann", "bar", "shown")
    give_feedback(api, "ann", "inn", "view", time="2017-07-14T02:40:00.250Z")
    second = now() // 10**6 * 10**6
    log = [("ann", "bar", kind, None, second + 2 * 10**6) for kind in ("view", "shown")]
    for _ in range(2):
        outcome = load_feedback(graph, [*log, ("ann", "inn", "view", None, THEN)])
        assert (outcome.new, outcome.repeated, len(listed(api))) == (0, 3, 3)
    assert not find_mismatches(graph)


@pytest.mark.parametrize("time", [{}, {"time": "2017-07-14T02:40:00.250Z"}])
def test_the_row_in_a_log_brings_back_no_erased_rating(graph, api, time):
    give_feedback(api, "ann", "bar", "rating", 5, id="kept", **time)
    give_feedback(api, "ann", "bar", "rating", 1, id="r", **time)
    erase(api, id="r")
    second = THEN if time else now() // 10**6 * 10**6
    outcome = load_feedback(graph, [("ann", "bar", "rating", value, second) for value in (5, 1)])
    assert (outcome.erased, listed(api)) == (1, [("bar", "rating", 5)])


def test_a_review_can_be_edited_back(api, driver):
    assert [give_feedback(api, "ann", "bar", "rating", value, id="r1") for value in (5, 1, 5)] == [NEW] * 3
    assert not dump(driver)["FEEDBACK", "ann", "bar"].get("disliked")


def test_feedback_makes_no_home_public_and_outlasts_its_owner(graph, api):
    load_text(graph, totals({"ann": {"flat": 40}}))
    load_feedback(graph, [(f"guest{n}", "flat", "rating", 5) for n in range(6)])
    give_feedback(api, "ann", "flat", "dislike")
    for _ in range(2):
        assert graph.write(lambda transaction: read_privacy_facts(transaction, ["flat"]))["flat"].private
        assert listed(api, "guest0") == [("flat", "rating", 5)]
        api.delete("/v1/users/ann")
    assert not find_mismatches(graph)


def test_a_load_accounts_for_every_row(graph, api):
    give_feedback(api, "gone", "bar", "like")
    api.delete("/v1/users/gone")
    rows = [("ann", "bar", "view", None, THEN + n * 10**6) for n in range(KEPT + 3)]
    rows += [("ann", "bar", "rating", 1), ("ann", "bar", "rating", 4), ("gone", "bar", "like")]
    dataset = Dataset(feedback=[feedback_table(rows, skipped={"bad": 2})])
    skipped = {"bad": 2, "erased earlier": 1, f"older than a pair's latest {KEPT}": 3}
    for counted in ((KEPT + 1, 1), (0, KEPT + 2)):
        report = run_load(Settings(), graph.address, dataset)
        assert (report.loaded, report.duplicates, report.skipped_by_reason) == (*counted, skipped)
        assert report.rows_read == report.loaded + report.duplicates + report.skipped == len(rows) + 2
    assert listed(api, kind="rating") == [("bar", "rating", 4)]


def test_an_interrupted_load_is_finished_by_running_it_again(graph, driver, monkeypatch):
    monkeypatch.setattr("venuerec.loaders.writing.load.BATCH_PAIRS", 5)
    rows = [(f"u{n % 40}", f"v{n % 7}", "rating", n % 5 + 1) for n in range(200)]
    dataset = Dataset(feedback=[feedback_table(rows)])
    load_dataset(graph, dataset)
    whole = dump(driver)
    reset_store(graph)

    def interrupt(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        write_load(graph, dataset, plan_load(graph, dataset, None), interrupt)
    assert 0 < load_dataset(graph, dataset).new < len(rows)
    assert dump(driver) == whole


def test_the_first_ratings_set_the_scale_and_no_other_is_mixed_in(graph, driver):
    load_feedback(graph, [("ann", "bar", "rating", 4)], scale=Scale(1, 10), kinds={"click": Kind(0.5)})
    before = dump(driver)
    assert before["FEEDBACK", "ann", "bar"]["disliked"]
    with pytest.raises(ConflictError, match="from 1 to 5, and this data set's run from 1 to 10"):
        load_feedback(graph, [("bob", "bar", "rating", 4)], scale=Scale(1, 5))
    with pytest.raises(InputError, match=r"feedback\.csv: The rating 11 is off the scale"):
        load_feedback(graph, [("bob", "bar", "click"), ("bob", "bar", "rating", 11)])
    assert dump(driver) == before
    reset_store(graph)
    assert graph.write(read_feedback_rules) == FeedbackRules()


def test_the_command_changes_the_rules_and_weighs_stored_pairs_anew(graph, api, driver, cli):
    cli("feedback", "add", "Booking", "--weight", 2, "--been")
    give_feedback(api, "ann", "inn", "booking")
    give_feedback(api, "ann", "bar", "rating", 4)
    assert "1 pairs changed" in cli("feedback", "scale", 1, 10).output
    cli("feedback", "add", "booking", "--weight", 3)
    stored = dump(driver)
    assert (stored["User", "ann"]["norm_raw"], stored["FEEDBACK", "ann", "inn"].get("been", False)) == (
        3,
        False,
    )
    assert "Stored ratings run from 4 to 4" in cli("feedback", "scale", -2, 2, ok=False).output
    assert "is stored" in cli("feedback", "remove", "booking", ok=False).output
    for wrong in (["scale", 5, 1], ["scale", 1, "nan"], ["add", "view", "--weight", 1], ["remove", "click"]):
        cli("feedback", *wrong, ok=False)
    shown = json.loads(cli("feedback", "list", "--json").stdout)
    assert shown["scale"] == {"low": 1, "high": 10, "dislike_below": None}
    assert shown["kinds"][-1] == {"kind": "booking", "stored": 1, "weight": 3, "been": False}
    assert not find_mismatches(graph)


@pytest.fixture
def varied(example, api, cli):
    cli("feedback", "scale", 0, 10)
    cli("feedback", "add", "booking", "--weight", 2)
    undated = [("007", "v02", "rating", 0), ("new", "v02", "view"), ("new", "v02", "view")]
    load_feedback(example, [*undated, ("007", "v03", "rating", 7.5, THEN, "=r1")])
    give_feedback(api, "007", "fresh", "booking", id="b")
    give_feedback(api, "onlooker", "v02", "shown", source="home; top")
    return example


def test_a_backup_keeps_feedback_its_rules_and_its_erasures(varied, api, driver, cli):
    give_feedback(api, "007", "v04", "like")
    erase(api, "007", venue_id="v04")
    before = dump(driver), varied.write(read_feedback_rules)
    cli("backup", "all.zip")
    reset_store(varied)
    cli("restore", "all.zip")
    assert (dump(driver), varied.write(read_feedback_rules)) == before
    assert load_feedback(varied, [("007", "v04", "like")]).erased == 1


def test_the_export_has_a_row_for_each_piece(varied, cli):
    header, *rows = cli("export", "feedback").stdout.splitlines()
    assert header == "user_id,venue_id,kind,value,feedback_id,time,source"
    assert rows[1:5] == [
        "007,v02,rating,0,,,",
        "007,v03,rating,7.5,'=r1,2017-07-14T02:40:00Z,",
        *["new,v02,view,,,,"] * 2,
    ]
    assert len(rows) == 6


@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        ("SET said.disliked = false", "feedback.disliked"),
        ("SET said.strength = 9, said.weight = 9.0", "feedback.strength"),
        ("SET visit.weight = 1.0", "visit.weight"),
        ("CREATE (user)-[copy:FEEDBACK]->(venue) SET copy = properties(said)", "feedback.relationships"),
        ("SET said.kinds = said.kinds + said.kinds, said.values = [0.0, 0.0]", "feedback.pieces"),
    ],
)
def test_check_finds_and_repairs_damage(varied, driver, cli, damage, kind):
    before = dump(driver)
    pair = "MATCH (user {id: '007'})-[said:FEEDBACK]->(venue {id: 'v02'})<-[visit:VISITED]-(user) "
    driver.execute_query(pair + damage)
    assert kind in find_mismatches(varied).mismatches
    cli("check", "--repair")
    assert dump(driver) == before


def test_ratings_stored_as_counts_are_replaced_as_the_manual_says(graph, driver, cli):
    load_text(graph, "user_id,venue_id,time\nann,bar,2020-01-01T10:00:00Z")
    load_text(graph, totals({"ann": {"bar": 5, "inn": 1}}))
    old = cli("export", "checkins").stdout.splitlines()
    load_text(graph, totals({"ann": {"bar": 0, "inn": 0}}))
    load_text(graph, "\n".join(row for row in old if not row[-1].isdigit()))
    load_feedback(graph, [("ann", "bar", "rating", 5), ("ann", "inn", "rating", 1)])
    stored = dump(driver)
    assert stored["VISITED", "ann", "bar"]["count"] == 1
    assert ("VISITED", "ann", "inn") not in stored
    assert stored["FEEDBACK", "ann", "inn"]["disliked"]
