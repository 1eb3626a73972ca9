"""A merge gives what one id would have given from the start, and nothing undoes it."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.support import check_in, dump, ids, load_text, recommended, totals
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.experiments import Experiment, save_experiment, stream_exposures
from venuerec.cypher.feedback import PairFeedback, post_feedback
from venuerec.cypher.merges import merge_users, merge_venues
from venuerec.cypher.reset import reset_store
from venuerec.domain.counting import PairHistory, PairUpdate, Source
from venuerec.domain.feedback import Feedback
from venuerec.domain.values import now
from venuerec.loaders.backup import saving
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.writing.load import write_load
from venuerec.loaders.writing.plan import plan_load

NOON = 1_338_552_000
USERS, VENUES = st.sampled_from("abcd"), st.sampled_from("wxyz")
MERGES = [
    (merge_users, "a", "b"),
    (merge_venues, "w", "x"),
    (merge_users, "b", "c"),
    (merge_venues, "x", "y"),
]
MERGED = {"a": "c", "b": "c", "w": "y", "x": "y"}


def merge(api, kind, old, into, status=200):
    response = api.post(f"/v1/{kind}/{into}/merge", json={"from": old})
    assert response.status_code == status, response.text
    return response.json()


def log(*rows):
    """Each is a user, a venue and a number, which gives the check-in its time and, if odd, an id."""
    lines = (f"{user},{venue},{f'c{n}' if n % 2 else ''},{NOON + 3600 * n}" for user, venue, n in rows)
    return "\n".join(["user_id,venue_id,checkin_id,time", *lines])


def counts(driver):
    return {key[1:]: pair["count"] for key, pair in dump(driver).items() if key[0] == "VISITED"}


def everything(driver):
    query = "MATCH (n) WHERE NOT n:Venuerec|VenuerecRules|VenuerecLock|VenuerecDeletion|VenuerecRestore "
    found = driver.execute_query(query + "RETURN n {.*, version: 0}").records
    return sorted(str(sorted(row[0].items())) for row in found), dump(driver)


def restored(graph, cli):
    cli("backup", "backup.zip")
    reset_store(graph)
    cli("restore", "backup.zip")


@settings(max_examples=5, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(USERS, VENUES, st.integers(0, 3)), max_size=8),
    st.dictionaries(st.tuples(USERS, VENUES), st.sampled_from([0.5, 1]), max_size=4),
    st.lists(st.tuples(USERS, VENUES, st.sampled_from(["rating", "dislike", "view", "shown"])), max_size=8),
    st.permutations(MERGES),
)
@example(
    [("a", "w", 1), ("b", "x", 1), ("c", "w", 2), ("a", "y", 2), ("d", "w", 0)],
    {("a", "w"): 1, ("b", "w"): 0.5, ("c", "y"): 1},
    [
        ("a", "w", "rating"),
        ("c", "y", "rating"),
        ("a", "x", "shown"),
        ("b", "w", "shown"),
        ("d", "x", "view"),
    ],
    MERGES,
)
def test_it_equals_loading_under_one_id(graph, driver, checkins, stated, feedback, merges):
    def fill(names):
        def named(rows):
            return [(names.get(user, user), names.get(venue, venue), rest) for user, venue, rest in rows]

        rows = named([("d", "z", 1), *((*pair, total) for pair, total in stated.items())])
        load_text(graph, "user_id,venue_id,count\n" + "\n".join(",".join(map(str, row)) for row in rows))
        load_text(graph, log(*named([*checkins, *zip("abcd", "wxyz", [4] * 4, strict=True)])))
        said = [
            PairFeedback(
                user, venue, Feedback(kind, NOON * 10**6 + n, 1 + n % 5 if kind == "rating" else None)
            )
            for n, (user, venue, kind) in enumerate(named(feedback))
        ]
        post_feedback(graph, said)

    def state():
        found = dump(driver)
        for key, pair in found.items():
            if key[0] == "VISITED":  # in whatever order they came
                pair["times"] = sorted(PairHistory.from_properties(pair).checkins())
                found[key] = {name: pair[name] for name in pair.keys() - {"ids", "parts"}}
        return found

    reset_store(graph)
    fill(MERGED)
    expected = state()
    reset_store(graph)
    fill({})
    for merge_them, old, into in [*merges, merges[0]]:
        merge_them(graph, old, into)
    assert state() == expected
    fill({})
    assert state() == expected


def test_a_logged_row_takes_the_place_of_a_post_under_the_other_id():
    posted, logged = PairHistory(), PairHistory()
    posted.absorb(PairUpdate((NOON * 10**6 + 1,), stamped=(NOON * 10**6 + 1,)), Source.REQUEST)
    logged.absorb(PairUpdate((1, (NOON + 60) * 10**6, 2), total=7, total_rows=1, covered=1), Source.FILE)
    for both in (posted.joined(logged), logged.joined(posted)):
        assert (both.count, both.covered, both.times[0], both.stamped) == (9, 1, 1, [])


def test_old_files_of_totals_and_logs_change_nothing_but_a_new_total_does(graph, driver, cli):
    files = [totals({user: {"v": count}}) for user, count in zip("abc", (3, 2, 10), strict=True)]
    bare = "user_id,venue_id\na,p\nb,p"
    for text in files:
        load_text(graph, text)
    load_text(graph, bare, choice="add")
    merge_users(graph, "a", "b")
    merge_users(graph, "c", "b")
    restored(graph, cli)
    for text in [*files, totals({"a": {"v": 3}, "c": {"v": 10}}), bare]:
        load_text(graph, text, choice="add" if text == bare else None)
        assert counts(driver) == {("b", "v"): 15, ("b", "p"): 2}
    load_text(graph, totals({"a": {"v": 4}, "b": {"v": 2}, "c": {"v": 10}}))
    load_text(graph, bare + "\na,p", choice="add")
    assert counts(driver) == {("b", "v"): 16, ("b", "p"): 5}


def test_undated_feedback_is_the_same_after_its_file_is_loaded_again(graph, driver):
    rows = "user_id,venue_id,kind,value\nb,v,rating,5\na,v,rating,1\na,v,view,\na,v,view,\nb,v,view,"
    load_text(graph, rows)
    merge_users(graph, "a", "b")
    merged = dump(driver)
    said = merged["FEEDBACK", "b", "v"]
    assert (said["kinds"], said["values"][0]) == (["rating", "view", "view", "view"], 5)
    load_text(graph, rows)
    assert dump(driver) == merged


def test_a_load_that_was_planned_before_the_merge_follows_it(graph, driver, tmp_path):
    load_text(graph, log(("a", "w", 1), ("b", "v", 2)))
    (tmp_path / "log.csv").write_text(log(("a", "w", 1), ("a", "w", 3), ("b", "v", 4)))
    dataset = read_dataset([tmp_path / "log.csv"]).dataset
    plan = plan_load(graph, dataset, None)
    merge_users(graph, "a", "b")
    merge_venues(graph, "w", "v")
    write_load(graph, dataset, plan, lambda _: None)
    assert dump(driver).keys() == {("User", "b"), ("Venue", "v"), ("VISITED", "b", "v")}
    assert counts(driver) == {("b", "v"): 4}


def test_the_old_ids_stand_for_the_new_in_requests(example, api, cli, driver):
    save_experiment(example, Experiment("trial", ["A", "B"], ["cosine", "popular"], [1, 1], now()))
    api.put("/v1/users/007", json={"latitude": 50, "longitude": 7})
    api.put("/v1/users/007/dismissals/v07")
    assert "v10" in ids(before := recommended(api, "007"))
    recommended(api, "007", experiment="trial")
    assert merge(api, "users", "007", "ann")["latitude"] == 50
    api.put("/v1/venues/garden", json={"name": "Garden"})
    assert merge(api, "venues", "v10", "garden").items() >= {"name": "Garden", "latitude": 50.944}.items()
    merge(api, "venues", "v07", "v05")
    (shown,) = stream_exposures(example)
    assert shown.user == "ann"
    assert "garden" in shown.venues
    restored(example, cli)

    assert api.get("/v1/users/007").json()["user_id"] == "ann"
    assert api.get("/v1/venues/v10").json()["venue_id"] == "garden"
    assert ids(api.get("/v1/users/007/dismissals").json()["items"]) == ["v05"]
    (pick,) = recommended(api, "007", candidate="v10")
    assert (pick["venue_id"], pick["score"]) == ("garden", before[0]["score"])
    assert "Garden" in cli("recommend", "007").output
    history = {"visits": [{"venue_id": "v10"}]}
    assert "garden" not in ids(api.post("/v1/recommendations", json=history).json()["items"])

    assert check_in(api, "007", "v10", id="new")["recorded"] == 1
    assert check_in(api, "ann", "garden", id="new")["duplicates"] == 1
    api.post("/v1/feedback", json={"user_id": "007", "venue_id": "v10", "kind": "like"})
    assert ids(api.get("/v1/users/007/feedback?venue_id=v10").json()["items"]) == ["garden"]
    assert api.get("/v1/users/007/checkins").json()["items"][0]["venue_id"] == "garden"
    for path in ("feedback?venue_id=v10", "checkins?venue_id=v10&id=new", "dismissals/v07"):
        assert api.delete("/v1/users/007/" + path).status_code == 204
    assert api.put("/v1/users/007", json={"latitude": 51, "longitude": 7}).json()["latitude"] == 51
    assert api.put("/v1/venues/v10", json={"name": "Park"}).json()["name"] == "Park"
    found = dump(driver)
    assert not [key for key in found if {"007", "v10", "v07"} & set(key) or key[1:] == ("ann", "garden")]
    assert not found["User", "ann"]["dismissed"]
    assert not find_mismatches(example)


@pytest.mark.parametrize(("kind", "names"), [("users", "abcd"), ("venues", "wxyz")])
def test_retries_chains_and_cycles(graph, api, kind, names):
    load_text(graph, totals(dict(zip("abcd", "wxyz", strict=True))))
    first, second, third, other = names
    merge(api, kind, first, second)
    answer = merge(api, kind, second, third)
    assert merge(api, kind, first, second) == api.get(f"/v1/{kind}/{first}").json() == answer
    merge(api, kind, third, first, 409)
    merge(api, kind, first, other, 409)
    merge(api, kind, other, other, 422)
    merge(api, kind, "nobody", other, 404)


def test_under_an_old_id_a_file_only_fills_in(graph, api, cli, tmp_path):
    catalogue, homes = "venue_id,name,city,closed\nv,Inn,,\nw,Dup,Köln,true", "user_id,lat,lon\nb,1,1\na,2,2"
    load_text(graph, venues=catalogue, users=homes)
    merge(api, "users", "a", "b")
    venue = merge(api, "venues", "w", "v")
    assert (venue["name"], venue["attributes"], venue["closed"]) == ("Inn", {"city": "Köln"}, False)
    load_text(graph, venues=catalogue, users=homes)
    assert api.get("/v1/venues/v").json() == venue
    assert api.get("/v1/users/b").json()["latitude"] == 1
    (tmp_path / "later.csv").write_text("venue_id,name,seats\nw,Dup,4")
    assert "1 changed, 0 closed" in cli("load", "--venues", "later.csv", "--sync").output


def test_what_was_erased_under_either_id_stays_erased_and_the_rest_is_kept(graph, api, cli, driver):
    old = log(("a", "w", 1), ("a", "w", 2), ("b", "v", 3), ("b", "v", 4), ("c", "v", 5), ("d", "v", 7))
    load_text(graph, old)
    api.delete("/v1/users/a/checkins?venue_id=w&id=c1")
    api.delete("/v1/users/b/checkins?venue_id=v&id=c3")
    merge(api, "users", "a", "b")
    merge(api, "venues", "w", "v")
    api.delete("/v1/users/c")
    check_in(api, "c", "v")
    merge(api, "users", "d", "c")
    before = everything(driver)
    restored(graph, cli)
    load_text(graph, old, log(("b", "v", 1), ("a", "w", 3)))
    assert everything(driver) == before
    assert counts(driver) == {("b", "v"): 2, ("c", "v"): 2}
    assert api.delete("/v1/venues/w").status_code == 204
    load_text(graph, old, venues="venue_id\nv\nw")
    assert not [key for key in dump(driver) if key[0] != "User"]


def test_erasing_the_user_erases_the_old_ids_too(graph, api, driver):
    old, homes = log(("guest", "v", 1), ("ann", "v", 2)), "user_id,lat,lon\nguest,1,1"
    load_text(graph, old, totals({"guest": "p"}), users=homes)
    check_in(api, "guest", "v", id="retried")
    merge(api, "users", "guest", "ann")
    assert api.delete("/v1/users/guest").status_code == 204
    load_text(graph, old, totals({"guest": "p"}), users=homes)
    assert [check_in(api, user, "v", id="retried")["erased"] for user in ("guest", "ann")] == [1, 1]
    assert dump(driver) == {}
    assert not [node for node in everything(driver)[0] if "guest" in node or "ann" in node]
    check_in(api, "guest", "v")
    assert api.get("/v1/users/guest").json()["user_id"] == "guest"


def test_no_merge_gives_a_private_venue_away(graph, api, driver):
    catalogue = "venue_id,name,category\nden,Den,Bar\nflat,Flat,Home (private)\nbar,,Bar\nnook,Nook,Bar"
    load_text(
        graph, totals({"a": {"den": 20, "nook": 10}, "b": ["flat", "bar"], "c": ["x"]}), venues=catalogue
    )
    before = dump(driver)
    merge(api, "venues", "bar", "den", 409)
    merge(api, "venues", "flat", "bar", 409)
    assert dump(driver) == before
    assert merge(api, "venues", "flat", "x")["name"] == "Flat"
    merge(api, "venues", "nook", "den")
    assert ids(recommended(api, "new")) == ["bar"]
    merge(api, "venues", "den", "bar")
    load_text(graph, venues=catalogue)
    assert [(one["venue_id"], one["name"]) for one in recommended(api, "new")] == [("bar", None)]


def test_merges_during_a_backup_lose_nothing(graph, cli, driver, monkeypatch):
    load_text(graph, totals({"a": {"v": 1, "w": 2}, "b": {"w": 4}, "y": ["v"], "z": {"v": 8, "p": 1}}))
    load_text(graph, log(("a", "v", 1), ("y", "v", 2)))
    scan = saving.scan_users

    def interrupted(graph):
        users = [user for user in scan(graph) if user.id != "z"]
        merge_users(graph, "z", "a")
        merge_users(graph, "y", "a")
        merge_venues(graph, "w", "v")
        return users

    monkeypatch.setattr(saving, "scan_users", interrupted)
    restored(graph, cli)
    assert counts(driver) == {("a", "v"): 14, ("a", "p"): 1, ("b", "v"): 4}
