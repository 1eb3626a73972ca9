"""Visits per venue shown, on showings and check-ins whose credit is known."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support import check_in, load_feedback, served
from venuerec.app.experiments import conversions


def show(api, *showings):
    body = [
        {"user_id": user, "venue_id": venue, "kind": "shown", "source": source, "time": time}
        for user, venue, source, time in showings
    ]
    api.post("/v1/feedback", json=body).raise_for_status()


def counts(rows, key):
    return {row[key]: (row["shown"], row["visited"]) for row in rows if row["shown"]}


@pytest.fixture
def march(api):
    show(
        api,
        ("ann", "twice", "blend", "2024-03-01T09:00Z"),
        ("ann", "twice", "blend", "2024-03-01T10:00Z"),
        ("ann", "again", "blend", "2024-03-01T09:00Z"),
        ("ann", "again", "feed/popular", "2024-03-02T23:59Z"),
        ("ann", "late", "blend", "2024-03-01T09:00Z"),
        ("ann", "just", "item", "2024-03-02T00:00Z"),
        ("ann", "before", None, "2024-03-04T09:00Z"),
        ("bo", "twice", "blend", "2024-03-04T09:00Z"),
    )
    for venue, time in [
        ("twice", "2024-03-01T09:30Z"),
        ("twice", "2024-03-05T12:00Z"),
        ("again", "2024-03-03T12:00Z"),
        ("late", "2024-03-08T09:01Z"),
        ("just", "2024-03-09T00:00Z"),
        ("before", "2024-03-04T08:59Z"),
    ]:
        check_in(api, "ann", venue, time=time)
    return api


def test_a_visit_is_credited_once_to_the_last_showing_within_seven_days(march, graph):
    load_feedback(graph, [("bo", "late", "shown")])  # with no time
    report = march.get("/v1/conversions?days=5").json()
    assert (report["since"], report["until"], len(report["days"])) == ("2024-02-29", "2024-03-04", 5)
    assert [report[name] for name in ("shown", "visited", "rate", "filling_share")] == [7, 3, 3 / 7, 2 / 7]
    by_source = {"blend": (4, 1), "(none)": (1, 0), "feed/popular": (1, 1), "item": (1, 1)}
    assert list(counts(report["sources"], "source").items()) == list(by_source.items())
    assert counts(report["days"], "day") == {"2024-03-01": (3, 1), "2024-03-02": (2, 2), "2024-03-04": (2, 0)}
    assert [day["filling_share"] for day in report["days"]] == [None, 0, 1, None, 0]
    assert counts(report["days"][4]["sources"], "source") == {"(none)": (1, 0), "blend": (1, 0)}
    assert all(day["final"] for day in report["days"])
    first = march.get("/v1/conversions?days=1&until=2024-03-01").json()
    assert (first["shown"], first["visited"]) == (3, 1)
    march.delete("/v1/users/bo").raise_for_status()
    assert march.get("/v1/conversions").json()["shown"] == 6


def test_rare_sources_are_joined(march, monkeypatch):
    monkeypatch.setattr(conversions, "MOST_SOURCES", 1)
    report = march.get("/v1/conversions").json()
    assert counts(report["sources"], "source") == {"blend": (4, 1), "(others)": (3, 2)}
    assert report["filling_share"] == 2 / 7


def test_the_command(march, cli):
    assert json.loads(cli("conversions", "--json").stdout) == march.get("/v1/conversions").json()
    assert "42.86%" in cli("conversions").stdout
    assert "Nothing was shown" in cli("conversions", "--until", "2020-01-01").stderr
    as_default = cli("conversions", "--json", env={"VENUEREC_STRATEGY": "item"})
    assert json.loads(as_default.stdout)["filling_share"] == 1 / 7


def test_metrics_hold_the_last_days_and_any_source(api, graph, monkeypatch):
    monkeypatch.setattr("venuerec.app.api.conversion_metrics.WAIT_SECONDS", 60)
    odd, earlier = 'a"b\\\n{c}', (datetime.now(UTC) - timedelta(3)).isoformat()
    show(api, ("ann", "a", odd, earlier), ("ann", "b", odd, earlier), ("ann", "c", "popular", earlier))
    show(api, ("ann", "d", "old", "2024-01-01"))
    check_in(api, "ann", "a")
    assert not api.get("/v1/conversions").json()["days"][-1]["final"]
    with served(graph.address) as fresh:
        families = list(text_string_to_metric_families(fresh.get("/metrics").text))
    found = {one.name: {tuple(sorted(s.labels.values())): s.value for s in one.samples} for one in families}
    assert found["venuerec_shown_venues"] == {("3", odd): 2, ("3", "popular"): 1}
    assert found["venuerec_visited_venues"] == {("3", odd): 1, ("3", "popular"): 0}
    assert found["venuerec_visits_per_shown"] == {(odd,): 0.5, ("popular",): 0}
    assert found["venuerec_filling_share"] == {("3",): 1 / 3}
