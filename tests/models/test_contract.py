"""What every model promises."""

import json
import random
import re

import numpy as np
import pytest

from tests.models.planted import SMALL, group, newcomer, ranked, towns
from tests.support import ROOT
from venuerec.app import models
from venuerec.app.models.snapshot import Snapshot, SnapshotVenue, SnapshotVisit
from venuerec.app.training import TRAINED
from venuerec.domain.errors import ConflictError, InputError

JAZZ = [f"köln/jazz/{number}" for number in range(5)]


@pytest.fixture(scope="module", params=TRAINED)
def strategy(request):
    return request.param


@pytest.fixture(scope="module")
def snapshot():
    return Snapshot.of(*towns())


@pytest.fixture(scope="module")
def model(strategy, snapshot):
    return models.fit(strategy, snapshot, SMALL[strategy])


def test_users_get_unvisited_venues_of_their_own_town_and_taste(model, snapshot):
    for row, user in enumerate(snapshot.catalogue.user_ids):
        history = snapshot.history(row)
        assert [group(venue) for venue in ranked(model, history, limit=5)] == [group(user)] * 5
        assert not set(model.rank(history).venues) & set(history.venues)


def test_a_live_history_counts_without_training(model):
    visits = [(f"taveuni/sport/{number}", 2, 1e9) for number in range(5)] + [("opened today", 1, None)]
    for user in ("newcomer", "köln/jazz/u0"):
        history = model.catalogue.history(visits, user)
        assert {group(venue) for venue in ranked(model, history, limit=5)} == {"taveuni/sport"}


def test_a_longer_list_starts_with_the_shorter_one(model):
    short, long = (model.rank(newcomer(model, JAZZ), limit=limit) for limit in (3, 1000))
    assert list(long.venues[:3]) == list(short.venues)
    assert list(long.scores) == sorted(long.scores, reverse=True)


def test_the_mask_alone_decides_what_may_be_listed(model):
    wanted = {JAZZ[0], "köln/jazz/19"}
    allowed = np.array([venue in wanted for venue in model.catalogue.venue_ids])
    assert set(ranked(model, newcomer(model, JAZZ), allowed, limit=2)) == wanted
    assert ranked(model, newcomer(model, JAZZ), np.zeros_like(allowed)) == []


def test_nothing_is_made_up_for_a_user_of_whom_nothing_is_known(model):
    history = newcomer(model, [])
    assert ranked(model, history) == []
    assert model.reasons(history, np.array([0, 1])).shape == (2, 0)


def test_reasons_name_the_related_visits(model):
    history = newcomer(model, [*JAZZ[:3], "köln/sport/0", "köln/sport/1", "köln/sport/2"])
    venues = model.rank(history, limit=5).venues
    strongest = history.venues[model.reasons(history, venues).argmax(axis=1)]
    ids = model.catalogue.venue_ids
    assert [group(ids[own]) for own in strongest] == [group(ids[venue]) for venue in venues]
    assert model.reasons(history, venues[:0]).shape == (0, 6)


@pytest.mark.parametrize("linear", ["als", "als-geo", "als-cluster"])
def test_reasons_add_up_to_the_score(linear, snapshot):
    model, history = models.fit(linear, snapshot, SMALL[linear]), snapshot.history(7)
    venues, scores = model.rank(history, limit=10)
    assert model.reasons(history, venues).sum(axis=1) == pytest.approx(scores, rel=1e-4)


def test_shuffled_input_gives_the_same_model(strategy, model):
    visits, venues = towns()
    random.Random(1).shuffle(visits)
    again = models.fit(strategy, Snapshot.of(visits, reversed(venues)), SMALL[strategy])
    np.testing.assert_array_equal(again.rank(newcomer(again, JAZZ)), model.rank(newcomer(model, JAZZ)))


def test_a_saved_model_answers_the_same(model, snapshot, tmp_path):
    models.save(model, tmp_path)
    loaded, history = models.load(tmp_path), snapshot.history(3)
    ranking = model.rank(history)
    np.testing.assert_array_equal(loaded.rank(history), ranking)
    np.testing.assert_array_equal(
        loaded.reasons(history, ranking.venues), model.reasons(history, ranking.venues)
    )
    assert (loaded.settings, loaded.catalogue.user_ids) == (model.settings, model.catalogue.user_ids)
    assert {file.suffix for file in tmp_path.iterdir()} == {".npy", ".json"}
    with pytest.raises(ConflictError, match="already holds a model"):
        models.save(model, tmp_path)


def test_a_damaged_model_says_to_train_again(model, tmp_path):
    models.save(model, tmp_path)
    for file in tmp_path.iterdir():
        whole = file.read_bytes()
        file.write_bytes(whole[:-1])
        with pytest.raises(ConflictError, match="venuerec train"):
            models.load(tmp_path)
        file.write_bytes(whole)


DEGENERATE = {
    "one visit": ([SnapshotVisit("u", "v")], []),
    "one user": (
        [SnapshotVisit("u", f"v{n}", 1, n, n) for n in range(9)],
        [SnapshotVenue("new", 1, 2, "Bar")],
    ),
    "one venue": ([SnapshotVisit(f"u{n}", "v") for n in range(9)], [SnapshotVenue("v", 0, 0)]),
    "nothing shared": ([SnapshotVisit(f"u{n}", f"v{n}") for n in range(10)], []),
    "all alike": (
        [SnapshotVisit(f"u{n // 10}", f"v{n % 10}", 1, 5, 5) for n in range(100)],
        [SnapshotVenue(f"v{n}", 90, 0) for n in range(10)],
    ),
    "extreme counts": ([SnapshotVisit(f"u{n % 7}", f"v{n % 11}", 10.0 ** (n - 30)) for n in range(60)], []),
    "patchy": (
        [SnapshotVisit(f"u{n % 41}", f"v{n % 13}", 2, n * 1e5 if n % 5 else None) for n in range(250)],
        [SnapshotVenue("v1", 1, 1, "Bar"), SnapshotVenue("v2", 1, None), SnapshotVenue("v3", -1, -179)],
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", DEGENERATE)
def test_scores_are_finite_on_degenerate_data(strategy, case, tmp_path):
    snapshot = Snapshot.of(*DEGENERATE[case])
    models.save(models.fit(strategy, snapshot, {} if strategy == "blend" else {"factors": 15}), tmp_path)
    model = models.load(tmp_path)
    everything = np.ones(snapshot.counts.shape[1], dtype=bool)
    strangers = [newcomer(model, [venue], location=(5, 5)) for venue in snapshot.catalogue.venue_ids]
    for history in [*map(snapshot.history, range(snapshot.counts.shape[0])), *strangers]:
        assert np.isfinite(model.rank(history, everything, len(everything)).scores).all()
        assert np.isfinite(model.reasons(history, np.flatnonzero(everything))).all()


def test_progress_only_moves_forward_and_ends_at_one(strategy, snapshot):
    shares = []
    models.fit(strategy, snapshot, SMALL[strategy], lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-2] <= shares[-1] == 1


@pytest.mark.parametrize("settings", [{"factors": 0}, {"factor": 8}, {"confidence": float("nan")}])
def test_a_wrong_setting_is_named(snapshot, settings):
    with pytest.raises(InputError, match=f"{next(iter(settings))}:"):
        models.fit("als", snapshot, settings)


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/models.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert f"# {capsys.readouterr().out.splitlines()[0]}\n" in example


def test_a_model_opens_after_a_field_is_renamed_or_added(snapshot, tmp_path):
    model = models.fit("blend", snapshot, {"rehearsals": 0})
    models.save(model, tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text(encoding="utf-8").replace('"spacing"', '"old"'))
    del manifest["model"]["timeline"]
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    (tmp_path / "model.evidence.geography.spacing.npy").rename(tmp_path / "model.evidence.geography.old.npy")
    loaded = models.load(tmp_path)
    assert loaded.timeline is None
    np.testing.assert_array_equal(loaded.evidence.geography.spacing, model.evidence.geography.spacing)
