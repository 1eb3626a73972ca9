"""A command reads only the part of the graph that it needs, and no process starts on more than fits."""

import pytest

from tests.recommend import town
from tests.support import load_text, totals
from venuerec.app.index import capacity
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.cypher.index import GraphSize
from venuerec.domain.errors import ConflictError


@pytest.mark.parametrize(
    ("user", "options", "needs_all"),
    [
        ("sipper0", {}, False),
        ("sipper0", {"neighbours": 3, "n": 4, "near": town.HOME, "radius_km": 9}, False),
        ("sipper0", {"neighbours": 1, "n": 30}, True),
        ("sipper0", {"near": town.AWAY}, True),
        ("sipper0", {"neighbours": 3, "n": 2, "exclude_category": ["Beach"]}, True),
        ("sipper0", {"strategy": "item"}, True),
        ("nobody", {}, True),
    ],
)
def test_one_list_is_the_same_from_an_excerpt(graph, user, options, needs_all):
    town.load_town(graph)
    # To the neighbours alone, the club would look private and the den public.
    regulars = {f"sipper{n}": {"club": 50} for n in [2]} | {"sipper3": {"den": 50}, "sipper4": ["den"]}
    load_text(graph, totals(regulars | {f"member{n}": ["club"] for n in range(3)}))
    once, options = Recommender(graph, Settings()), RecommendationOptions(**options)
    assert once.recommend_once(user, options) == Recommender(graph, Settings()).recommend(user, options)
    assert (once.index.latest is not None) == needs_all


def test_a_graph_too_large_for_the_machine_is_refused_with_its_sizes(example, cli, monkeypatch):
    monkeypatch.setattr(capacity, "machine_bytes", lambda: 1000)
    for command in (["serve", "--port", "0"], ["similar", "v02"]):
        assert "An index of 5 users" in cli(*command, ok=False).stderr


def test_every_worker_counts(monkeypatch):
    monkeypatch.setattr(capacity, "machine_bytes", lambda: 4 << 30)
    size = GraphSize(users=200_000, venues=200_000, visits=4_400_000)
    capacity.check_capacity(size, workers=2)
    with pytest.raises(ConflictError, match="fewer workers"):
        capacity.check_capacity(size, workers=8)
