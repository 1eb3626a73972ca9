"""What holds for every strategy. A new one joins `STRATEGIES` and must pass it all."""

import math
import random

import pytest

from tests.recommend import town
from tests.support import check_in, ids, load_text, path_of, recommended, totals, train
from venuerec.app.training import TRAINED
from venuerec.cypher.reset import reset_store

IMPERSONAL = ["popular", "trending"]
PERSONAL = ["cosine", "item", *TRAINED]
STRATEGIES = PERSONAL + IMPERSONAL
USER = "sipper0"
UNSEEN = town.LISTABLE - town.VISITS[USER].keys()

every = pytest.mark.parametrize("strategy", STRATEGIES)
personal = pytest.mark.parametrize("strategy", PERSONAL)


@pytest.fixture(scope="module")
def town_state():
    return {"as_loaded": False, "trained": False}


@pytest.fixture
def ask(store, client, town_state, strategy):
    """Asks with the strategy under test. The town is loaded anew only after a test has changed it."""
    if not town_state["as_loaded"]:
        reset_store(store)
        town.load_town(store)
        town_state["as_loaded"] = True
    if strategy in TRAINED and not town_state["trained"]:
        train(store, TRAINED, "factors=8", "neighbours=20", "min_cluster_users=5", "rehearsals=200")
        town_state["trained"] = True
    return lambda user=USER, **parameters: recommended(client, user, strategy=strategy, **parameters)


@pytest.fixture
def writer(ask, client, town_state):
    town_state["as_loaded"] = False
    return client


@every
def test_asking_for_more_than_exist_gives_each_eligible_venue_once(ask):
    assert sorted(ids(ask(n=1000))) == sorted(UNSEEN)


@every
def test_scores_are_finite_and_fall(ask, strategy):
    scores = [item["score"] for item in ask(n=40) if item["source"] == strategy]
    assert all(map(math.isfinite, scores))
    assert scores == sorted(scores, reverse=True)


@every
@pytest.mark.parametrize(
    "options", [{}, {"max_per_category": 2}, {"near": town.AWAY}, {"category": "Museum"}]
)
def test_pages_fit_together(ask, options):
    pages = [item for offset in range(0, 120, 30) for item in ask(n=30, offset=offset, **options)]
    assert pages == ask(n=120, **options)
    assert ask(n=3, **options) + ask(n=3, offset=3, **options) == pages[:6]


@every
def test_filters_come_before_the_cut(ask):
    assert [item["category"] for item in ask(category="museum")] == ["Museum"] * 10
    assert set(ids(ask(n=100, category=["Museum", "Beach"]))) == {*town.MUSEUMS, *town.ISLANDS} & UNSEEN
    assert set(ids(ask(n=100, exclude_category=["cafe", "Bar", "Museum"]))) == set(town.ISLANDS)
    assert set(ids(ask(n=100, where=["city:bonn", "city:Atami"], category="Bar"))) == set(town.AWAY_BARS)
    best = ids(ask(n=100))
    assert len(ask(exclude=best)) == 10
    assert not set(best) & set(ids(ask(exclude=best)))


@every
def test_candidates_are_ranked_and_nothing_else(ask):
    fresh = ["bar07", "east-isle", ids(ask())[0]]
    assert sorted(ids(ask(candidate=[*fresh, "cafe00", "flat", "station", "nowhere"]))) == sorted(set(fresh))


@every
def test_areas(ask):
    assert set(ids(ask(bbox="179,-18,-179,-16"))) == set(town.ISLANDS)
    assert set(ids(ask(near=town.DATELINE, radius_km=50))) == set(town.ISLANDS)
    assert ids(ask(near=town.DATELINE, radius_km=10)) == ["east-isle"]
    assert set(ids(ask(n=1000, near=town.HOME, radius_km=20_000))) == UNSEEN
    assert set(ids(ask(n=1000, bbox="-180,-90,180,90"))) == UNSEEN
    close = ask(n=1000, near=town.HOME, radius_km=2)
    assert set(ids(close)) == set(town.CAFES[:18]) & UNSEEN
    for item in close:
        assert item["distance_km"] == pytest.approx((item["latitude"] - 50) * 111.32, abs=0.002)


@every
def test_travel_and_visited_venues_come_on_request_and_private_ones_never(ask):
    assert set(ids(ask("sailor", n=1000, include_travel=True))) == town.LISTABLE - {*town.ISLANDS} | {
        "station"
    }
    assert set(ids(ask("sipper1", n=1000, include_visited=True))) == town.LISTABLE


@every
def test_an_unknown_user_gets_a_full_list(ask, client, strategy):
    answer = client.get("/v1/users/stranger/recommendations", params={"strategy": strategy}).json()
    assert answer["known_user"] is False
    assert [item["source"] for item in answer["items"]] == ["popular"] * 10
    assert set(ids(ask("stranger", near=town.AWAY))) <= {*town.AWAY_BARS, *town.AWAY_CAFES}


@every
def test_spreading_mixes_the_categories(ask):
    categories = [item["category"] for item in ask(n=6, max_per_category=2)]
    assert max(map(categories.count, categories)) == 2


@every
def test_no_other_user_is_named(ask, client, strategy):
    texts = [str(ask(n=50))]
    texts.append(client.get(f"{path_of(USER)}/recommendations/{ids(ask())[0]}?strategy={strategy}").text)
    assert not [user for user in town.VISITS if user != USER and user in "".join(texts)]


@personal
def test_taste_shows_with_reasons_from_the_user_s_own_venues(ask, strategy):
    for user, favourites in ((USER, town.CAFES), ("drinker0", town.BARS)):
        items = ask(user, n=5)
        assert len(set(ids(items)) & set(favourites)) >= 4
        for item in items:
            assert item["source"] == strategy
            assert 1 <= len(item["because"]) <= 3
            assert set(ids(item["because"])) <= town.VISITS[user].keys()


@personal
def test_contributions_add_up_to_the_score(ask, client, strategy):
    item = ask()[1]
    why = client.get(
        f"{path_of(USER)}/recommendations/{item['venue_id']}", params={"strategy": strategy}
    ).json()
    assert (why["status"], why["rank"], why["score"]) == ("recommended", 2, item["score"])
    assert sum(part["contribution"] for part in why["contributions"]) == pytest.approx(
        item["score"], rel=1e-4
    )
    assert ids(why["contributions"])[: len(item["because"])] == ids(item["because"])


@personal
def test_an_outscored_venue_has_the_score_of_a_longer_list(ask, client, strategy):
    options = {"strategy": strategy, "candidate": sorted(UNSEEN & set(town.CAFES))}
    second = ask(n=2, candidate=options["candidate"])[1]
    why = client.get(
        f"{path_of(USER)}/recommendations/{second['venue_id']}", params=options | {"n": 1}
    ).json()
    assert (why["status"], why["score"]) == ("outscored", pytest.approx(second["score"]))


@personal
def test_a_visitor_from_afar_keeps_their_taste(ask):
    assert set(ids(ask("stranger", n=6, near=town.AWAY))) == set(town.AWAY_BARS)
    for options in ({}, {"radius_km": 10}):
        items = ask(n=12, near=town.AWAY, **options)
        assert set(ids(items)) == {*town.AWAY_BARS, *town.AWAY_CAFES}
        assert set(ids(items[:2])) <= set(town.AWAY_CAFES)


@personal
def test_a_posted_history_counts_and_is_not_stored(ask, client, strategy):
    before = client.get("/v1/stats").json()
    visits = [{"venue_id": venue, "count": 2} for venue in [*town.BARS[:4], "nowhere"]]
    items = client.post("/v1/recommendations", json={"visits": visits, "strategy": strategy, "n": 3}).json()[
        "items"
    ]
    assert [item["source"] for item in items] == [strategy] * 3
    assert set(ids(items)) <= set(town.BARS[4:])
    assert client.get("/v1/stats").json() == before


@personal
def test_a_new_user_gets_personal_results_at_once(ask, writer, strategy):
    assert ask("newcomer")[0]["source"] == "popular"
    for venue in town.BARS[:2]:
        check_in(writer, "newcomer", venue)
    first = ask("newcomer")[0]
    assert (first["source"], first["category"]) == (strategy, "Bar")


@every
def test_the_user_s_own_actions_show_in_the_next_answer(ask, writer):
    first, second = ids(ask(n=1000))[:2]
    check_in(writer, USER, first)
    assert first not in ids(ask(n=1000))
    assert writer.put(f"{path_of(USER)}/dismissals/{second}").status_code == 204
    assert set(ids(ask(n=1000))) == UNSEEN - {first, second}
    writer.delete(f"{path_of(USER)}/dismissals/{second}")
    assert set(ids(ask(n=1000))) == UNSEEN - {first}


@every
def test_changes_of_venues_and_erasures_show_in_the_next_answer(ask, writer, strategy):
    hidden, deleted, renamed, station = ids(ask(n=1000))[:4]
    writer.patch(f"/v1/venues/{hidden}", json={"hidden": True})
    writer.patch("/v1/venues/cafe00", json={"hidden": True})
    writer.delete(f"/v1/venues/{deleted}")
    writer.patch(f"/v1/venues/{renamed}", json={"name": "New name"})
    writer.patch(f"/v1/venues/{station}", json={"category": "Hotel"})
    writer.put("/v1/venues/opening", json={"name": "Just opened"})
    items = ask(n=1000)
    assert set(ids(items)) == UNSEEN - {hidden, deleted, station} | {"opening"}
    assert "cafe00" not in str(items)
    assert items[ids(items).index(renamed)]["name"] == "New name"

    writer.delete(path_of("sipper1"))
    similar = writer.get(path_of(USER) + "/similar", params={"strategy": strategy, "n": 1000})
    assert '"sipper1"' not in similar.text
    assert "office" not in ids(ask(n=1000)), "a venue that was private stays so when its visitor goes"
    writer.delete(path_of(USER))
    assert {item["source"] for item in ask(n=1000)} == {"popular"}


@every
def test_an_empty_database_gives_an_empty_list(ask, writer, store):
    assert ask()
    reset_store(store)
    assert ask() == []


@every
def test_the_order_of_rows_makes_no_difference(ask, writer, store):
    before = ask(n=60)
    header, *rows = totals(town.VISITS).splitlines()
    random.Random(1).shuffle(rows)
    reset_store(store)
    load_text(store, "\n".join([header, *rows]))
    town.load_town(store)
    assert ask(n=60) == before
