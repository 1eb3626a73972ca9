"""The folder of models: versions, damage, kills and erasure."""

import json

import pytest

from tests.support import check_in, recommended, train
from venuerec.app.models.als import Als
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.erasure import erase_user
from venuerec.domain.errors import ConflictError

ALS = RecommendationOptions(strategy="als")


@pytest.fixture
def folder(town, tmp_path):
    return ModelFolder(town, Settings(models=tmp_path))


@pytest.fixture
def new_worker(town, tmp_path):
    return lambda: Recommender(town, Settings(models=tmp_path))


def versions(folder):
    return sorted(path.name for path in folder.path.iterdir() if path.is_dir())


def test_a_running_worker_picks_up_each_new_model_and_drops_cached_answers(worker, trainer):
    def statuses():
        return {item["name"]: item for item in worker.get("/v1/strategies").json()["items"]}

    refusal = worker.get("/v1/users/sipper0/recommendations?strategy=als")
    assert refusal.status_code == 409
    assert "venuerec train --strategy als" in refusal.json()["detail"]
    assert [name for name, item in statuses().items() if item["default"]] == ["cosine"]
    assert (statuses()["cosine"]["ready"], statuses()["als"]["ready"]) == (True, False)

    trainer("als")
    first = recommended(worker, "sipper0", strategy="als")
    assert first == recommended(worker, "sipper0", strategy="als")
    trainer("als", "factors=3")
    assert recommended(worker, "sipper0", strategy="als") != first
    model = statuses()["als"]["model"]
    assert (model["version"], model["settings"]["factors"], model["users"]) == (2, 3, 73)

    check_in(worker, "drinker0", "opening")
    last = recommended(worker, "sipper0", strategy="als", n=1000)
    assert [item["source"] for item in last if item["venue_id"] == "opening"] == ["popular"]


def test_only_the_latest_two_versions_are_kept(trainer, folder):
    trainer("als-geo")
    for _ in range(3):
        trainer("als")
    assert versions(folder) == ["als-geo.v1", "als.v2", "als.v3"]
    assert {path.suffix for path in folder.path.glob("*/*")} == {".npy", ".json"}


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:-8] + bytes(range(8))])
def test_a_damaged_model_gives_way_to_the_one_before(trainer, folder, new_worker, damage):
    def spoil(release):
        path = max(folder.files_of(release).glob("*.npy"), key=lambda path: path.stat().st_size)
        path.write_bytes(damage(path.read_bytes()))

    first, running = trainer("als"), new_worker()
    before = running.recommend("sipper0", ALS)
    spoil(trainer("als", "factors=3"))
    assert running.recommend("sipper0", ALS) == new_worker().recommend("sipper0", ALS) == before
    spoil(first)
    assert running.recommend("sipper0", ALS) == before
    with pytest.raises(ConflictError, match="cannot be read"):
        new_worker().recommend("sipper0", ALS)
    (folder.path / "index.json").write_text("{")
    assert running.recommend("sipper0", ALS) == before
    trainer("als", "factors=3")
    assert running.recommend("sipper0", ALS) == new_worker().recommend("sipper0", ALS) != before


def test_a_trainer_that_dies_while_saving_publishes_nothing(trainer, folder, new_worker):
    def die(files):
        files.mkdir()
        (files / "model.json").write_text('{"format"')
        raise KeyboardInterrupt

    first = trainer("als")
    with pytest.raises(KeyboardInterrupt), folder.writing():
        folder.publish(first, die)
    assert new_worker().models.model("als").release == first
    assert trainer("als") == new_worker().models.model("als").release


def test_a_model_that_fails_does_not_hold_back_the_others(town, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(Als, "fit", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(town, ["als", "als-geo"], "factors=2", models=tmp_path)
    assert versions(folder) == ["als-geo.v1"]


def test_training_after_an_erasure_leaves_no_file_with_the_user(town, trainer, folder, cli, tmp_path):
    def holders():
        return {path.parent.name for path in folder.path.glob("*/*") if b'"sailor"' in path.read_bytes()}

    trainer("als"), trainer("als"), trainer("als-geo")
    erase_user(town, "sailor")
    assert holders() == {"als.v1", "als.v2", "als-geo.v1"}
    result = cli("train", "--strategy", "als", env={"VENUEREC_MODELS": str(tmp_path)})
    assert holders() == {"als-geo.v1"}
    assert "als-geo predate an erasure" in result.stderr


def test_only_its_owner_can_read_the_default_folder(town, tmp_path):
    folder = ModelFolder(town, Settings(home=tmp_path))
    with folder.writing():
        assert folder.path.stat().st_mode & 0o777 == 0o700


def test_another_database_does_not_see_the_models(trainer, new_worker, driver):
    trainer("als")
    (identity,) = driver.execute_query("MATCH (store:Venuerec) RETURN store.identity").records[0]
    become = "MATCH (store:Venuerec) SET store.identity = $identity"
    driver.execute_query(become, identity="another")
    try:
        with pytest.raises(ConflictError, match="not been trained on this database"):
            new_worker().recommend("sipper0", ALS)
    finally:
        driver.execute_query(become, identity=identity)


def test_options_override_settings(town, cli, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("[training.als]\nfactors = 4\niterations = 2\n[training.als-geo]\nfactors = 5")
    env = {"VENUEREC_MODELS": str(tmp_path), "VENUEREC_CONFIG": str(config)}
    arguments = "train --strategy als --strategy als-geo --set confidence=7 --set als.factors=6 --json"
    chosen = [item["settings"] for item in json.loads(cli(*arguments.split(), env=env).stdout)["items"]]
    assert [(one["factors"], one["confidence"]) for one in chosen] == [(6, 7), (5, 7)]
    assert chosen[0]["iterations"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no check-ins or liked venues to train on"),
        ("--set factors=0", "als.factors: Input should be greater"),
        ("--set confidence=nan", "als.confidence"),
        ("--set factors", "Write NAME=VALUE"),
        ("--strategy blend --set factors=8", "blend has seed, candidates"),
    ],
)
def test_what_cannot_be_trained_is_explained(graph, cli, arguments, message):
    assert message in cli("train", *arguments.split(), ok=False).stderr
