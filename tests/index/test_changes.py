"""Whatever is written, and by whomever, an index that follows the feed equals one read afresh."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event, current_thread, main_thread

import numpy as np
import pytest

from tests.support import ids, load_text, say, served, totals
from venuerec.app.index import reading, visits
from venuerec.app.index.reading import LiveIndex, read_index
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.strategies import popular
from venuerec.cypher.erasure import erase_user
from venuerec.cypher.feedback_rules import change_feedback_rules
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import read_stats
from venuerec.cypher.venues import change_rules
from venuerec.domain.feedback import Scale
from venuerec.loaders.backup.archive import open_archive
from venuerec.loaders.backup.restoring import restore_backup
from venuerec.loaders.backup.saving import save_backup

USERS, VENUES = [f"u{n}" for n in range(12)], [f"v{n}" for n in range(15)]
CATEGORIES = ["Bar", "Hotel", "Home (private)", "Museum", None]


def contents(index):
    """All that it holds, by id, and read each way that requests read it."""
    table, lookups, names = index.visits, index.venues.lookups, index.venues.ids.names

    def visits_in(entries):
        users, venues, *rest = (column[entries] for column in table.columns)
        return sorted(zip(index.users.at(users), index.venues.ids.at(venues), *map(list, rest), strict=True))

    users = {
        user: (index.versions[n], index.details.get(user), visits_in(table.of_user(n)))
        for user, n in index.users.positions.items()
    }
    totals = index.totals._replace(squares=index.totals.squares.round(9))  # a sum's order sets its last digit
    venues = {
        venue: (
            index.venues.rows[n],
            [np.nan_to_num(column[n], nan=999).tolist() for column in (*index.venues.columns, *totals)],
            index.private[n],
            visits_in(table.at_venues(np.array([n]))),
        )
        for venue, n in index.venues.ids.positions.items()
    }
    found = lookups.by_kind, lookups.by_attribute("price"), {"names": lookups.named_like("a")}
    looked_up = [{key: sorted(names[n] for n in at) for key, at in lookup.items()} for lookup in found]
    return users, venues, looked_up, index.stats(), index.venues.ids.at(index.venues.ids.in_order)


def write_something(rng, graph, client):
    user, venue = rng.choice(USERS), rng.choice(VENUES)

    def check_in():
        some = [
            {
                "user_id": rng.choice([user, rng.choice(USERS)]),
                "venue_id": venue,
                "id": str(rng.randrange(40)),
            }
            for _ in range(rng.choice([1, 1, 25]))
        ]
        return client.post("/v1/checkins", json=some)

    def erase_a_checkin():
        listed = client.get(f"/v1/users/{user}/checkins").json().get("items") or [
            {"venue_id": venue, "id": 0}
        ]
        which = {"venue_id": listed[0]["venue_id"], "id": listed[0]["id"]}
        return client.delete(f"/v1/users/{user}/checkins", params=which)

    def opine():
        said = ["like", "dislike", "save", "view", "shown", 1, 3, 5]
        say(client, *((user, rng.choice([venue, rng.choice(VENUES)]), rng.choice(said)) for _ in range(3)))

    def erase_feedback():
        which = rng.choice([{}, {"venue_id": venue}, {"kind": "rating"}])
        return client.delete(f"/v1/users/{user}/feedback", params=which)

    def change_scale():
        scale = Scale(1, rng.choice([5, 10]))
        change_feedback_rules(graph, lambda rules: replace(rules, scale=scale))

    def edit():
        change = {
            "name": rng.choice(["Ada's", "Bo's", None]),
            "category": rng.choice(CATEGORIES),
            "hidden": rng.random() < 0.3,
            "closed": rng.random() < 0.3,
            "attributes": {"price": rng.choice([1, 2, "low", None])},
        }
        change = dict(rng.sample(sorted(change.items()), 2)) | rng.choice(
            [{}, {"latitude": 5, "longitude": 8}]
        )
        return client.request(rng.choice(["PUT", "PATCH"]), f"/v1/venues/{venue}", json=change)

    def load():
        counts = {
            one: {v: rng.choice([0, 0.5, 1, 12]) for v in rng.sample(VENUES, 4)}
            for one in rng.sample(USERS, 5)
        }
        load_text(graph, totals(counts), venues=f"venue_id,category\n{venue},{rng.choice(CATEGORIES[:4])}")

    def change_list():
        name, change = rng.choice(["travel", "everyday"]), {rng.choice(["add", "remove"]): ("Museum",)}
        change_rules(graph, lambda rules: rules.with_change(name, **change))

    response = rng.choice(
        [
            *[check_in] * 6,
            *[edit, load, erase_a_checkin] * 2,
            *[opine] * 4,
            erase_feedback,
            change_scale,
            change_list,
            lambda: client.delete(f"/v1/users/{user}"),
            lambda: client.delete(f"/v1/venues/{venue}"),
            lambda: client.put(f"/v1/users/{user}", json={"latitude": rng.randint(1, 80), "longitude": 7}),
            lambda: client.request(rng.choice(["PUT", "DELETE"]), f"/v1/users/{user}/dismissals/{venue}"),
        ]
    )()
    assert getattr(response, "status_code", 200) in (200, 204, 404), response.text


@pytest.fixture(scope="module")
def workers(store):
    with served(store.address) as one, served(store.address) as other:
        yield one, other


@pytest.fixture(autouse=True)
def little_room(monkeypatch):
    """So that a small graph is compacted often, and read in several batches."""
    monkeypatch.setattr(visits, "LEAST_ROOM", 20)
    monkeypatch.setattr(reading, "BATCH", 4)


def index_of(worker):
    """As its next request would get it."""
    assert worker.get("/readyz").is_success
    return worker.service.recommender.index.latest


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in range(2, 12))])
def test_two_workers_follow_every_kind_of_write(graph, workers, tmp_path, seed):
    rng, backup, seldom_asked = random.Random(seed), tmp_path / "backup", LiveIndex(graph)
    most_dislikes = 0
    for step in range(70):
        if step == 30:
            save_backup(graph, backup)
        elif step == 50:
            reset_store(graph)
            with open_archive(backup) as archive:
                restore_backup(graph, archive)
        else:
            write_something(rng, graph, rng.choice(workers))
        afresh = contents(read_index(graph))
        most_dislikes = max(most_dislikes, afresh[3].dislikes)
        for worker in workers:
            assert contents(index_of(worker)) == afresh, step
        if step % 9 == 0:
            assert contents(seldom_asked.current()) == afresh, step
    assert afresh[3] == read_stats(graph)
    assert afresh[3].visits > 10
    assert most_dislikes > 1


def test_writes_that_run_side_by_side_are_not_missed(graph, workers):
    live, done = LiveIndex(graph), Event()

    def write(seed):
        rng = random.Random(seed)
        for _ in range(30):
            write_something(rng, graph, workers[seed % 2])

    def follow():
        while not done.is_set():
            live.current()

    with ThreadPoolExecutor(5) as threads:
        following = threads.submit(follow)
        try:
            list(threads.map(write, range(4)))
        finally:
            done.set()
        following.result()
    afresh = contents(read_index(graph))
    assert [contents(index) for index in (live.current(), *map(index_of, workers))] == [afresh] * 3


def test_an_index_that_a_request_holds_never_changes(graph, workers):
    rng, live, held = random.Random(5), LiveIndex(graph), []
    for _ in range(25):
        write_something(rng, graph, workers[0])
        held.append((index := live.current(), contents(index)))
    assert all(contents(index) == then for index, then in held)


def test_an_erased_id_is_in_neither_the_feed_nor_the_index(example, workers, driver):
    workers[0].post("/v1/checkins", json={"user_id": "ann-lee", "venue_id": "v10"})
    assert "ann-lee" in index_of(workers[1]).users.names
    workers[0].delete("/v1/users/ann-lee")
    assert "ann-lee" not in index_of(workers[1]).users.names
    assert "ann-lee" not in str(driver.execute_query("MATCH (n) RETURN properties(n)").records)


def test_an_erasure_between_a_page_and_its_rows_shows_no_home(graph, workers, monkeypatch):
    load_text(graph, totals({"ann": {"flat": 300}, "guest": ["flat"]}))
    live, read_changes = LiveIndex(graph), reading.read_changes
    live.current()
    workers[0].post("/v1/checkins", json={"user_id": "ann", "venue_id": "bar"})

    def then_erased(*arguments, **options):
        page = read_changes(*arguments, **options)
        if page and "ann" in page.users and not options["loads"] and current_thread() is main_thread():
            erase_user(graph, "ann")
        return page

    monkeypatch.setattr(reading, "read_changes", then_erased)
    index = live.current()
    assert ("ann" in index.users.names, index.private[index.venue("flat")]) == (False, True)


@pytest.mark.parametrize("strategy", ["cosine", "trending"])
def test_work_kept_from_a_newer_index_suits_a_request_on_an_older_one(
    example, workers, monkeypatch, strategy
):
    monkeypatch.setattr(popular.Trending, "_expiry", staticmethod(lambda _key, _kept, now: now + 60))
    recommender, options = Recommender(example, Settings()), RecommendationOptions(strategy=strategy)
    older = recommender.index.current()
    workers[0].post("/v1/checkins", json={"user_id": "7", "venue_id": "opening"})
    assert "opening" in ids(recommender.recommend("007", options)["items"])
    assert "opening" not in ids(recommender.recommend("007", options, older)["items"])
