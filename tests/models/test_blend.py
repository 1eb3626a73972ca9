import numpy as np
import pytest
from scipy.special import log_softmax

from tests.models.planted import DAY, newcomer, ranked, towns
from venuerec.app import models
from venuerec.app.models.blend import candidates, graph
from venuerec.app.models.blend import model as blend
from venuerec.app.models.blend.folds import folds, has_times
from venuerec.app.models.ranker import Example, Ranker
from venuerec.app.models.snapshot import Snapshot, SnapshotVenue, SnapshotVisit


def test_a_fold_knows_nothing_of_its_future():
    snapshot = Snapshot.of(*towns())
    first_times = dict(zip(zip(*snapshot.counts.nonzero(), strict=True), snapshot.first_times, strict=True))
    for known, hidden in folds(snapshot, np.random.default_rng(0)):
        assert known.last_times.max() < min(first_times[pair] for pair in zip(*hidden.nonzero(), strict=True))
        # The planted check-ins of a pair are a day apart.
        assert known.counts.data == pytest.approx(1 + (known.last_times - known.first_times) / DAY)


def test_without_times_each_visit_is_hidden_once():
    snapshot = Snapshot.of(SnapshotVisit(*visit[:3]) for visit in towns()[0])
    parts = list(folds(snapshot, np.random.default_rng(0)))
    assert (sum(fold.hidden for fold in parts) != snapshot.counts).nnz == 0
    assert all((known.counts + hidden != snapshot.counts).nnz == 0 for known, hidden in parts)


def test_one_import_stamp_on_every_row_is_not_a_timeline():
    assert has_times(Snapshot.of(towns()[0]))
    assert not has_times(Snapshot.of(SnapshotVisit(*visit[:3], 5, 5) for visit in towns()[0]))


def test_the_gradients_are_those_of_the_loss():
    random = np.random.default_rng(0)
    examples = [
        Example(random.normal(size=(size, 3)).astype(np.float32), random.random(size)) for size in (4, 7)
    ]
    ranker = Ranker.fit(examples, 0)

    def loss():
        return -sum(
            targets @ log_softmax(ranker.score(features.astype(float))) for features, targets in examples
        )

    gradients = ranker.gradients(examples, np.ones((2, 3), np.float32))
    for parameter, gradient in zip(ranker.weights + ranker.biases, gradients, strict=True):
        step, before = (1e-4 * random.normal(size=parameter.shape)).astype(np.float32), loss()
        parameter += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=0.1, abs=1e-7)


def test_dropout_teaches_it_to_do_without_the_better_of_two_like_features():
    random, examples = np.random.default_rng(0), []
    for worth in random.normal(size=(1500, 10)):
        features = np.column_stack([np.zeros(10), worth, worth + random.normal(0, 0.5, 10)])
        examples.append(Example.of(features, np.eye(10)[worth.argmax()]))

    def reliance_on_the_worse(dropout):
        none, better, worse = Ranker.fit(examples, 0, dropout=dropout).score(np.diag([0.0, 1, 1]))
        return (worse - none) / (better - none)

    assert reliance_on_the_worse(0.3) > reliance_on_the_worse(0) + 0.15


def test_a_large_graph_is_learned_from_fewer_histories(monkeypatch):
    snapshot, sizes = Snapshot.of(*towns()), []
    monkeypatch.setattr(blend, "FEWEST_WALKS", 1)
    monkeypatch.setattr(blend, "MOST_WORK", 3 * 60 * (960 + 4 * (120 + 80)))
    monkeypatch.setattr(Ranker, "fit", lambda examples, seed: sizes.append(len(examples)))
    models.fit("blend", snapshot)
    assert sizes == [60]


def test_it_learns_what_the_graph_cannot_see():
    """Each user keeps to one category, and venues have too few visitors for shared visits to reveal it."""
    random = np.random.default_rng(0)
    venues = [SnapshotVenue(f"{kind}/{number}", category=kind) for kind in "ab" for number in range(100)]
    visits = [
        SnapshotVisit(f"{kind}{user}", f"{kind}/{number}")
        for kind in "ab"
        for user in range(60)
        for number in random.choice(99, 5, replace=False)
    ]
    snapshot = Snapshot.of(visits, venues)
    # Nobody has been to either of these, so only their categories differ.
    allowed = np.array([venue.endswith("/99") for venue in snapshot.catalogue.venue_ids])
    model = models.fit("blend", snapshot)
    for kind in "ab":
        history = newcomer(model, [f"{kind}/{number}" for number in range(4)])
        assert ranked(model, history, allowed)[0] == f"{kind}/99"


def test_a_far_away_town_fills_the_list_beyond_the_candidates():
    model = models.fit("blend", Snapshot.of(*towns()), {"candidates": 10, "rehearsals": 150})
    allowed = np.array([venue.startswith("taveuni") for venue in model.catalogue.venue_ids])
    venues = ranked(model, newcomer(model, ["köln/jazz/0"]), allowed, limit=100)
    assert [venue.split("/")[0] for venue in venues] == ["taveuni"] * 40


def test_a_walk_is_the_same_whether_or_not_it_skips_the_users_it_has_not_reached(monkeypatch):
    snapshot, walks = Snapshot.of(*towns()), []
    for share in (0, 1):
        monkeypatch.setattr(graph, "FEW_USERS", share)
        walks.append(np.concatenate(graph.GraphFilters.fit(snapshot, 0).walk(snapshot.history(0))))
    np.testing.assert_allclose(*walks, rtol=1e-6)


def test_a_list_within_the_candidates_is_the_start_of_one_beyond_them():
    model = models.fit("blend", Snapshot.of(*towns()), {"candidates": 10, "rehearsals": 150})
    within, beyond = (model.rank(newcomer(model, ["köln/jazz/0"]), limit=limit) for limit in (10, 11))
    assert (model.ranker is not None, len(beyond.venues)) == (True, 11)
    np.testing.assert_array_equal(within, np.array(beyond)[:, :10])


def test_shared_visitors_are_the_same_by_a_dense_product_and_a_sparse_one(monkeypatch):
    snapshot = Snapshot.of(*towns())
    history, venues = snapshot.history(0), np.array([19, 0, 70, 3])
    others = snapshot.counts.sign().toarray()[1:]
    for cells in (0, 10**6):
        monkeypatch.setattr(candidates, "DENSE_CELLS", cells)
        found = graph.GraphFilters.fit(snapshot, 0).candidates(history, venues)
        shared = found.shared_visitors(np.ones(snapshot.counts.shape[0]))
        np.testing.assert_array_equal(shared, others[:, venues].T @ others[:, history.venues])
