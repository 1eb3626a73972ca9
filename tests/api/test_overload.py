"""With more requests than it can answer, the service refuses some undone, and still takes check-ins."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import pytest

from tests.support import check_in, served
from venuerec.app.api import queues
from venuerec.app.strategies.item import ItemBased

SLOW = "/v1/users/007/recommendations?strategy=item"


@pytest.fixture
def blocked(monkeypatch):
    """Requests for `item` hold their threads until this is set. It lists those that began."""
    release, rankings = Event(), ItemBased.rankings
    release.began = []

    def waiting(self, request):
        release.began.append(request)
        release.wait(60)
        return rankings(self, request)

    monkeypatch.setattr(ItemBased, "rankings", waiting)
    yield release
    release.set()


@pytest.mark.parametrize(
    ("query_seconds", "most_waiting"), [(5, 500), (600, 2)], ids=["expired", "at the door"]
)
def test_the_surplus_is_refused_and_never_worked_on(
    example, blocked, monkeypatch, query_seconds, most_waiting
):
    monkeypatch.setattr(queues, "MOST_WAITING", most_waiting)
    with served(example.address, query_seconds=query_seconds) as client, ThreadPoolExecutor(12) as threads:
        answers = as_completed([threads.submit(client.get, SLOW) for _ in range(12)])
        for _ in range(10):
            refusal = next(answers).result()
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "2")
            assert "more requests than it can answer" in refusal.json()["detail"]
        assert check_in(client, "12", "v10")["recorded"] == 1
        assert client.get("/v1/users/007/recommendations").is_success
        blocked.set()
        assert [answer.result().status_code for answer in answers] == [200, 200]
    assert len(blocked.began) == 2
