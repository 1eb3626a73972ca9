from tests.exporting.writers import checking_in
from tests.support import EXAMPLE, dump, load_files, served, train
from venuerec.cypher import reset
from venuerec.cypher.check import find_mismatches
from venuerec.cypher.reset import reset_store
from venuerec.cypher.store import count_nodes


def test_reset_asks_first_and_leaves_other_labels(example, driver, cli):
    driver.execute_query("MATCH (v:Venue) WITH v LIMIT 1 CREATE (:Invoice {id: 1})-[:VISITED]->(v)")
    try:
        for answer in ("n\n", "\n", ""):
            assert "Nothing was deleted" in cli("reset", input=answer, ok=False).stderr
        assert count_nodes(example) == (5, 11)
        assert "5 users and 11 venues" in cli("reset", input="y\n").stdout
        assert dump(driver) == {}
        cli("reset", "--yes")
    finally:
        deleted = driver.execute_query("MATCH (n:Invoice) DETACH DELETE n").summary.counters.nodes_deleted
    assert deleted == 1


def test_reset_beside_writers_leaves_a_sound_database(example, driver, monkeypatch):
    monkeypatch.setattr(reset, "BATCH", 50)
    with checking_in(example):
        for _ in range(5):
            reset_store(example)
    assert not find_mismatches(example)
    assert {key[1] for key in dump(driver) if key[0] == "User"} <= {"p", "q"}


def test_reset_takes_the_models_from_a_running_service(example, cli, tmp_path):
    models, route = tmp_path / "models", "/v1/users/007/recommendations?strategy=als"
    train(example, ["als"], models=models)
    with served(example.address, models=models) as client:
        assert client.get(route).status_code == 200
        cli("reset", "--yes", env={"VENUEREC_MODELS": str(models)})
        load_files(example, EXAMPLE)
        assert "has not been trained" in client.get(route).text
    assert not list(models.rglob("*.npy"))
