"""The Cypher against the rule stated in plain Python, on seeded random graphs."""

import math
import random
from itertools import product

import pytest

from tests.support import ids, load_text, totals
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.strategies import neighbours as search
from venuerec.domain.geography import distance_km

WEIGHTS = {
    "log": lambda count: 1 + math.log(count) if count >= 1 else count,
    "raw": lambda count: count,
    "binary": lambda count: 1,
}


class World:
    def __init__(self, seed):
        rng = random.Random(seed)
        names = [str(n) for n in range(45)] + ["007", "Zoo", "zoo", "é"]
        self.category = {venue: rng.choice(["Bar"] * 6 + ["Hotel", "Home (private)"]) for venue in names}
        self.place = {venue: rng.choice([(50, 8), (50.1, 8), (40, -3), None]) for venue in names}
        counts = [1] if seed % 2 else [0.5, 1, 1, 1, 2, 3, 12]  # equal counts make many ties
        popularity = [1 / (rank + 1) for rank in range(len(names))]
        self.visits = {
            str(user): {
                venue: rng.choice(counts) for venue in rng.choices(names, popularity, k=rng.randint(1, 14))
            }
            for user in range(30)
        }

    def load(self, graph):
        rows = ["venue_id,category,latitude,longitude"]
        rows += [
            f"{v},{self.category[v]},{','.join(map(str, self.place[v] or ('', '')))}" for v in self.category
        ]
        load_text(graph, totals(self.visits), venues="\n".join(rows))

    def visitors(self, venue):
        return [visits[venue] for visits in self.visits.values() if venue in visits]

    def common(self, one, other):
        return sum(one in visits and other in visits for visits in self.visits.values())

    def listable(self, venue):
        visitors = self.visitors(venue)
        return self.category[venue] == "Bar" and not (len(visitors) == 1 and visitors[0] >= 10)

    def unit_vector(self, user, weight):
        vector = {v: weight(count) for v, count in self.visits[user].items() if self.category[v] != "Hotel"}
        norm = math.hypot(*vector.values())
        return {venue: value / norm for venue, value in vector.items()}

    def recommend(self, user, n, weighting, aggregate, neighbours, min_common):
        weight = WEIGHTS[weighting]
        mine = self.unit_vector(user, weight)
        shares = {}
        for other in self.visits.keys() - {user}:
            theirs = self.unit_vector(other, weight)
            if len(common := mine.keys() & theirs.keys()) >= min_common:
                shares[other] = {venue: mine[venue] * theirs[venue] for venue in common}
        similarity = {other: sum(parts.values()) for other, parts in shares.items()}
        nearest = best_first(similarity)[: None if neighbours == "all" else neighbours]

        eligible = [v for v in self.category if self.listable(v) and v not in self.visits[user]]
        scores, because = {}, {}
        for venue in eligible:
            votes = {
                other: weight(self.visits[other][venue]) for other in nearest if venue in self.visits[other]
            }
            if votes:
                divisor = sum(map(similarity.get, votes)) if aggregate == "mean" else 1
                scores[venue] = sum(similarity[other] * vote for other, vote in votes.items()) / divisor
                parts = {
                    own: sum(shares[o].get(own, 0) * vote for o, vote in votes.items()) / divisor
                    for own in mine
                }
                because[venue] = [own for own in best_first(parts) if parts[own]][:3]
        personal = [(v, pytest.approx(scores[v], abs=1e-8), "cosine", because[v]) for v in best_first(scores)]

        rest = best_first({venue: len(self.visitors(venue)) for venue in eligible if venue not in scores})
        shared = {
            venue: {own: weight(self.visits[user][own]) * self.common(own, venue) for own in mine}
            for venue in rest
        }
        sharing = [
            (venue, 0, "item", [own for own in best_first(shared[venue]) if shared[venue][own]][:3])
            for venue in sorted(rest, key=lambda venue: -round(sum(shared[venue].values()), 9))
            if any(shared[venue].values())
        ]

        centre = next(filter(None, map(self.place.get, best_first(self.visits[user]))), None)
        rest = [venue for venue in rest if not any(shared[venue].values())]
        rest.sort(key=lambda v: not (centre and self.place[v] and distance_km(*centre, *self.place[v]) <= 25))
        return nearest, (personal + sharing + [(venue, 0, "popular", []) for venue in rest])[:n]


def best_first(values):
    return sorted(values, key=lambda key: (-round(values[key], 9), key))


@pytest.mark.parametrize("seed", range(4))
def test_cypher_follows_the_rule(graph, seed):
    world, rng = World(seed), random.Random(seed)
    world.load(graph)
    recommender = Recommender(graph, Settings())
    for weighting, aggregate, neighbours, min_common in product(
        WEIGHTS, ["sum", "mean"], [3, "all"], [1, 2, 3]
    ):
        rule = {
            "weighting": weighting,
            "aggregate": aggregate,
            "neighbours": neighbours,
            "min_common": min_common,
        }
        for user in rng.sample(sorted(world.visits), 3):
            n = rng.choice([1, 5, 50])
            nearest, expected = world.recommend(user, n, **rule)
            items = recommender.recommend(user, RecommendationOptions(n=n, **rule))["items"]
            assert [(i["venue_id"], i["score"], i["source"], ids(i["because"])) for i in items] == expected, (
                rule
            )
            similar = recommender.similar_users(user, RecommendationOptions(n=100, **rule))
            assert [other.user_id for other in similar] == nearest


def test_in_a_crowd_the_search_is_bounded_and_says_so(graph):
    visits = {f"fan{n}": ["stadium", "arena", "kiosk"] for n in range(40)}
    visits |= {"me": {"stadium": 1, "arena": 2, "nook": 3}, "twin": {"stadium": 2, "nook": 1, "gem": 1}}
    visits |= {"passer": ["nook"], "by": ["nook"]}  # with them, the quiet venue takes up the whole search
    load_text(graph, totals(visits))
    recommender = Recommender(graph, Settings(exact_crowd=2))
    bounded, exact = (
        recommender.recommend("me", RecommendationOptions(exact=flag)) for flag in (False, True)
    )
    assert (bounded["approximate"], "approximate" in exact) == (True, False)
    assert ids(exact["items"]) == ["kiosk", "gem"]
    # The twin is found at the quiet venue, and is then compared in full.
    assert bounded["items"][0] == exact["items"][1]


def test_a_large_graph_bounds_smaller_crowds(graph, monkeypatch):
    load_text(graph, totals({f"fan{n}": ["stadium", "arena", f"bar{n}"] for n in range(10)}))
    monkeypatch.setattr(search, "EXACT_CROWD_IF_LARGE", 15)
    for large_from, bounded in ((10, False), (9, True)):
        monkeypatch.setattr(search, "LARGE_GRAPH_USERS", large_from)
        answer = Recommender(graph, Settings()).recommend("fan0", RecommendationOptions())
        assert ("approximate" in answer) == bounded


def test_norms_that_agree_by_chance_do_not_pass_for_single_visits(graph):
    # Their squares add up to 5, as those of five single visits would.
    counts = {"a": 1, "b": 1, "twice": 1.5, "barely": 0.5, "almost": 0.5**0.5}
    load_text(graph, totals({"me": ["a", "b"], "you": counts}))
    for weighting in ("raw", "log"):
        options = RecommendationOptions(weighting=weighting, aggregate="mean")
        scores = [item["score"] for item in Recommender(graph, Settings()).recommend("me", options)["items"]]
        assert scores == pytest.approx([WEIGHTS[weighting](count) for count in (1.5, 0.5**0.5, 0.5)])


def test_counts_too_small_to_square_find_no_neighbours(example):
    answer = Recommender(example, Settings()).recommend(
        {"v02": 1e-200, "v03": 1e-200}, RecommendationOptions()
    )
    assert {item["source"] for item in answer["items"]} == {"popular"}


def test_a_shortlist_full_of_homes_is_deepened(graph):
    homes = [f"home{n}" for n in range(150)]
    visits = {
        "me": ["a", "b"],
        "you": {"a": 1, "b": 1, "gem": 1} | {home: 9 + n for n, home in enumerate(homes)},
    }
    load_text(
        graph, totals(visits), venues="venue_id,category\n" + "\n".join(f"{id_},Residence" for id_ in homes)
    )
    (item,) = Recommender(graph, Settings()).recommend("me", RecommendationOptions(n=1))["items"]
    assert (item["venue_id"], item["source"]) == ("gem", "cosine")


def test_settings_give_the_defaults_and_a_request_overrides_them(example):
    recommender = Recommender(example, Settings(min_common=3, exclude_categories="Food, Residence"))
    assert {item["source"] for item in recommender.recommend("007", RecommendationOptions())["items"]} == {
        "item"
    }
    assert ids(recommender.recommend("007", RecommendationOptions(min_common=2))["items"]) == [
        "v10",
        "v07",
        "v11",
    ]
