"""The copy of the graph that keeps `item` quick on large data."""

import pytest

from tests.support import check_in, load_text, totals, wait_until
from venuerec.app.similarity import mirror
from venuerec.app.similarity.item_scores import ItemScores
from venuerec.app.similarity.measures import MEASURES

VISITS = {"ann": {"a": 3, "b": 1}, "bob": {"a": 1, "b": 2, "c": 5}, "cat": {"c": 1, "d": 2}, "dan": ["e"]}


@pytest.fixture
def covering(graph, monkeypatch):
    """Of the venue `a`, once a copy has been made. Only a whole copy holds `e`."""
    monkeypatch.setattr(mirror, "CHEAP_VISITS", 0)
    load_text(graph, totals(VISITS))
    kept = mirror.Mirror()
    wait_until(lambda: "e" in kept.covering(graph, ["a"]).ids)
    return lambda: kept.covering(graph, ["a"])


def test_the_copy_scores_as_a_live_read_does(graph, covering):
    live = mirror.Mirror().covering(graph, ["a"])
    assert live.ids == ["a", "b", "c"]
    for measure in MEASURES:
        copied, fresh = (ItemScores(copy, {"a": 2}, measure).best(10) for copy in (covering(), live))
        assert copied == fresh
        assert "b" in copied[0]


def test_an_erasure_drops_the_copy_at_once(covering, client):
    client.delete("/v1/users/bob")
    assert ItemScores(covering(), {"a": 1}, "cooccurrence").best(10) == (["a", "b"], [1, 1])


def test_age_alone_does_not_drop_the_copy_but_age_and_a_check_in_do(covering, client, monkeypatch):
    first = covering()
    monkeypatch.setattr(mirror, "STALE_SECONDS", 0)
    assert covering() is first
    check_in(client, "ann", "opening")
    assert "opening" in covering().ids
