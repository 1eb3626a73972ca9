"""Nothing breaks here but for the crowd, and the time that passes."""

import time
from collections import Counter
from statistics import median

import psutil
import pytest

from tests.faults.loads import finish, launch, loaded_counts, write_visits
from tests.faults.traffic import Traffic, repeating
from tests.support import environment, load_files, serving_process, train, wait_until

pytestmark = pytest.mark.long

MINUTES = 10
STRATEGIES = ["cosine", "cosine", "popular", "item", "als"]


def test_32_clients_two_loads_and_an_erasure(graph, driver, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    counts = write_visits(first, "timed", 800, seed=1) + write_visits(second, "timed", 800, seed=2)
    traffic = Traffic(users=["u0", "u1", "u2", "u3"])
    erased = "u4"
    with (
        serving_process(tmp_path / "log", "serve", env=environment(graph.address)) as (_, client),
        traffic.flowing(client, clients=32, pause=0),
    ):
        loads = [launch(graph.address, "load", path) for path in (first, second)]
        stored = "MATCH (user:User {id: $id}) RETURN user"
        wait_until(lambda: driver.execute_query(stored, id=erased).records or loads[0].poll(), 300)
        assert any(load.poll() is None for load in loads), list(map(finish, loads))
        assert client.delete(f"/v1/users/{erased}").status_code == 204
        for load in loads:
            finish(load)
    assert set(traffic.statuses) == {200}
    assert loaded_counts(driver) == {pair: count for pair, count in counts.items() if pair[0] != erased}
    traffic.confirm(graph, driver)


def test_ten_minutes_of_mixed_load(graph, driver, tmp_path):
    write_visits(tmp_path / "visits.csv", "timed", 300)
    load_files(graph, tmp_path / "visits.csv")
    train(graph, ["als"], models=tmp_path)
    traffic = Traffic([f"u{user}" for user in range(300)], [f"v{venue}" for venue in range(300)])
    statuses, megabytes = Counter(), []

    def act(random):
        user, venue = random.choice(traffic.users), random.choice(traffic.venues)
        requests = {
            ("GET", f"/v1/users/{user}/recommendations?strategy={random.choice(STRATEGIES)}"): 50,
            ("GET", f"/v1/users/stranger-{random.random()}/recommendations"): 10,
            ("GET", f"/v1/users/{user}/recommendations/{venue}"): 5,
            ("GET", f"/v1/users/{user}/similar"): 5,
            ("GET", f"/v1/users/{user}/visits"): 5,
            ("GET", f"/v1/venues/{venue}/similar"): 10,
            ("GET", f"/v1/venues?q={venue}"): 2,
            ("GET", "/metrics"): 1,
            ("PUT", f"/v1/users/{user}/dismissals/{venue}"): 2,
            ("PATCH", f"/v1/venues/{venue}"): 1,
        }
        ((method, path),) = random.choices(list(requests), list(requests.values()))
        body = {"category": random.choice(["Hotel", "Café"])} if method == "PATCH" else None
        statuses.update([client.request(method, path, json=body).status_code])

    # A small cache is full early, after which any growth is a leak.
    variables = {"VENUEREC_MODELS": str(tmp_path), "VENUEREC_ANSWER_CACHE_MB": "1"}
    variables |= environment(graph.address)
    with (
        serving_process(tmp_path / "log", "serve", env=variables) as (api, client),
        traffic.flowing(client, clients=2, pause=0.4),
        repeating(act, clients=4, pause=0.2),
    ):
        for _ in range(MINUTES * 6):
            time.sleep(10)
            megabytes.append(psutil.Process(api.pid).memory_info().rss / 2**20)
    early, late = median(megabytes[18:24]), median(megabytes[-6:])
    print(f"{statuses + traffic.statuses}; {early:.0f} MB in the fourth minute, {late:.0f} MB in the last")
    assert set(statuses + traffic.statuses) == {200, 204}
    assert late < early + 10
    traffic.confirm(graph, driver)
