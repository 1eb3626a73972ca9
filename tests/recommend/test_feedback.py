"""What every strategy makes of ratings, likes, dislikes, saves and views, on planted data."""

import math
import random

import pytest

from tests.support import ids, load_text, recommended, say, totals, train
from venuerec.app.training import TRAINED
from venuerec.cypher.reset import reset_store

PERSONAL = ["cosine", "item", *TRAINED]
every = pytest.mark.parametrize("strategy", [*PERSONAL, "popular", "trending"])
personal = pytest.mark.parametrize("strategy", PERSONAL)

CAFES, BARS = ([f"{kind}{n:02}" for n in range(20)] for kind in ("cafe", "bar"))
DAY = "2024-05-01T12:00:00Z"


def planted():
    """Everyone rates as many cafés as bars, so only the stars tell the two crowds apart. All have tried the
    trap and hated it; fewer have tried the gem."""
    draw = random.Random(3)
    for n in range(30):
        for crowd, loved, hated in (("sipper", CAFES, BARS), ("drinker", BARS, CAFES)):
            yield from ((f"{crowd}{n}", venue, 5) for venue in draw.sample(loved, 8))
            yield from ((f"{crowd}{n}", venue, 1) for venue in draw.sample(hated, 8))
            yield f"{crowd}{n}", "trap", draw.choice([1, 2, "dislike"])
            if n < 20:
                yield f"{crowd}{n}", "gem", draw.choice([4, 5, "like"])
    for user, loved, hated in (("tea", CAFES, BARS), ("ale", BARS, CAFES), ("regular", CAFES, BARS)):
        yield from ((user, venue, 5) for venue in loved[:4])
        yield from ((user, venue, 1) for venue in hated[:4])
    yield from [("regular", "gem", "dislike"), ("regular", CAFES[4], "save"), ("regular", CAFES[5], "view")]
    yield from ((f"browser{n}", "lure", kind) for n in range(50) for kind in ("view", "shown"))
    yield from (("grump", venue, 1) for venue in CAFES[:3])


class TestPlanted:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def loaded(cls, store, client):
        reset_store(store)
        load_text(store, totals({"regular": {"gem": 9}} | {f"sipper{n}": {"trap": 5} for n in range(30)}))
        say(client, *((*one, DAY) for one in planted()))
        train(store, TRAINED, "factors=4", "neighbours=20", "min_cluster_users=5", "rehearsals=200")

    @personal
    def test_opposite_ratings_of_the_same_venues_give_opposite_lists(self, client, strategy):
        for user, loved in (("tea", CAFES), ("ale", BARS)):
            items = recommended(client, user, strategy=strategy)
            assert set(ids(items)) <= {*loved[4:], "gem"}
            assert {item["source"] for item in items} == {strategy}
            assert {own["venue_id"] for item in items for own in item["because"]} <= set(loved[:4])

    @every
    def test_a_venue_that_all_dislike_gets_no_vote_however_often_they_went(self, client, strategy):
        items = {item["venue_id"]: item for item in recommended(client, "tea", strategy=strategy, n=100)}
        assert items["gem"]["score"] > 0
        assert "lure" in items, "the list was filled to its end"
        assert "trap" not in items

    @every
    def test_nothing_brings_back_what_the_user_dislikes(self, client, strategy):
        asked = {"strategy": strategy, "include_visited": True, "n": 100}
        items = recommended(client, "regular", **asked)
        assert set(ids(items)) == {*CAFES, *BARS[4:], "lure"}
        assert not {own["venue_id"] for item in items for own in item["because"]} & {"gem", *BARS}
        assert (
            client.get("/v1/users/regular/recommendations/gem", params=asked).json()["status"] == "disliked"
        )

    @every
    def test_rated_venues_are_visited_and_saved_or_viewed_ones_are_not(self, client, strategy):
        for _ in range(2):  # the second list may come from a shortlist
            items = recommended(client, "regular", strategy=strategy, n=16, exclude=BARS)
            assert set(ids(items)) == set(CAFES[4:])
            assert not [item for item in items if item["venue_id"] in ids(item["because"])]

    @personal
    def test_someone_who_likes_nothing_gets_popular_venues(self, client, strategy):
        items = recommended(client, "grump", strategy=strategy)
        assert (items[0]["venue_id"], {item["source"] for item in items}) == ("gem", {"popular"})

    @pytest.mark.parametrize("strategy", ["popular", "trending"])
    def test_popularity_counts_those_who_liked_it_and_no_views(self, client, strategy):
        scores = {i["venue_id"]: i["score"] for i in recommended(client, "new", strategy=strategy, n=100)}
        assert (scores["gem"], scores.get("trap"), scores["lure"]) == (40, None, 0)

    @pytest.mark.parametrize("strategy", ["cosine", "item", "als"])
    def test_a_posted_history_is_weighed_like_a_stored_one(self, client, strategy):
        feedback = [
            {"venue_id": venue, "kind": "rating", "value": said}
            for user, venue, said in planted()
            if user == "ale"
        ]
        body = {"feedback": feedback, "strategy": strategy, "n": 100, "include_visited": True}
        posted = client.post("/v1/recommendations", json=body).json()["items"]
        stored = recommended(client, "ale", strategy=strategy, n=100, include_visited=True)
        assert set(ids(posted)) == set(ids(stored)) == {*BARS, *CAFES[4:], "gem", "lure"}
        best = [[one for one in items if one["venue_id"] not in BARS[:4]][:5] for items in (posted, stored)]
        assert ids(best[0]) == ids(best[1])

    @pytest.mark.parametrize(
        ("wrong", "cause"), [({"kind": "love"}, "no kind"), ({"kind": "rating", "value": 6}, "off the scale")]
    )
    def test_wrong_feedback_in_a_posted_history_is_refused(self, client, wrong, cause):
        response = client.post("/v1/recommendations", json={"feedback": [{"venue_id": "gem"} | wrong]})
        assert (response.status_code, cause in response.text) == (422, True)

    @pytest.mark.parametrize("measure", ["cosine", "cooccurrence", "tanimoto", "llr", "pearson"])
    def test_similar_venues_need_no_checkins(self, client, measure):
        found = client.get("/v1/venues/cafe00/similar", params={"measure": measure}).json()
        assert (found["source"], len(found["items"])) == ("visitors", 10)
        assert set(ids(found["items"])) <= {*CAFES, "gem"}

    def test_visits_and_visitors_still_mean_checkins(self, client):
        visits = client.get("/v1/users/regular/visits").json()["items"]
        assert [(one["venue_id"], one["count"], one["last_time"]) for one in visits] == [("gem", 9, None)]
        assert client.get("/v1/users/tea").json().items() >= {"visits": 0, "checkins": 0}.items()
        assert client.get("/v1/venues/trap").json().items() >= {"visitors": 30, "checkins": 150}.items()
        stats = client.get("/v1/stats").json()
        assert (stats["visits"], stats["checkins"], stats["dislikes"]) == (31, 159, 60 * 9 + 12 + 1 + 3)


@pytest.mark.parametrize("crowd", [{}, {"exact_crowd": 1}])
@pytest.mark.parametrize(
    ("weighting", "weigh"),
    [("raw", float), ("binary", lambda _: 1), ("log", lambda n: min(n, 1) + math.log(max(n, 1)))],
)
def test_cosine_by_hand(graph, api, monkeypatch, weighting, weigh, crowd):
    counts = {
        "me": {"a": 2, "b": 1, "x": 9},
        "you": {"a": 1, "x": 3, "y": 4},
        "foe": {"a": 1, "b": 7, "new": 1},
    }
    load_text(graph, totals(counts | {"pal": {"a": 1, "b": 1, "new": 2}}))
    say(api, ("me", "a", "like"), ("me", "x", 1), ("me", "c", "save"), ("foe", "b", "dislike"))
    say(
        api,
        ("you", "a", 4),
        ("you", "b", 3),
        ("you", "y", 2),
        ("you", "new", "dislike"),
        ("you", "c", "shown"),
    )
    mine, yours, pals = ([weigh(n) for n in own] for own in ([3, 1, 0.8], [1.5, 0.5, 3], [1, 1, 2]))

    def cosine(theirs):
        return (mine[0] * theirs[0] + mine[1] * theirs[1]) / math.hypot(*mine) / math.hypot(*theirs)

    monkeypatch.setattr(api.service.recommender, "settings", api.service.settings.model_copy(update=crowd))
    similar = api.get("/v1/users/me/similar", params={"weighting": weighting}).json()["items"]
    assert {one["user_id"]: (one["similarity"], one["common"]) for one in similar} == {
        "you": (pytest.approx(cosine(yours)), 2),
        "pal": (pytest.approx(cosine(pals)), 2),
    }
    for aggregate, score in (("sum", cosine(pals) * pals[2]), ("mean", pals[2])):
        items = recommended(api, "me", weighting=weighting, aggregate=aggregate)
        scored = {item["venue_id"]: item["score"] for item in items if item["source"] == "cosine"}
        assert scored == {"new": pytest.approx(score)}


def test_feedback_cannot_make_a_private_venue_public(graph, api):
    load_text(graph, totals({"owner": {"den": 30}}))
    say(api, ("owner", "den", "dislike"), *((f"guest{n}", "den", 5) for n in range(6)))
    assert recommended(api, "new") == []
