import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from venuerec.app.analysis.walkthrough import parse_lines, preferences_in, walk_through
from venuerec.app.similarity import pairs, visit_matrix
from venuerec.app.similarity.decay import similarity_by_distance
from venuerec.app.similarity.matrix import MAX_VENUES, as_dissimilarity, cluster_order, similarity_matrix
from venuerec.app.similarity.measures import MEASURES, VenuePairs, VenueSums, log_likelihood_ratio, similarity
from venuerec.domain.errors import InputError

MAHOUT = json.loads(Path(__file__).with_name("mahout.json").read_text())
INTRO = walk_through(preferences_in(parse_lines("\n".join(MAHOUT["lines"]))), {}).visits
A, B = np.triu_indices(7, 1)


def exactly(expected):
    return pytest.approx(expected, abs=1e-9)


def two_by_two(both, only_a, only_b, neither):
    visitors = np.array([both + only_a, both + only_b], float)
    sums = VenueSums(visitors, visitors, visitors, both + only_a + only_b + neither)
    return VenuePairs(sums, np.array([0]), np.array([1]), np.array([both], float), np.array([both], float))


def random_visits(most):
    rng = np.random.default_rng(0)
    went = rng.random((80, 120)) < rng.random(120) ** 3
    return csr_array(went * rng.integers(1, most + 1, went.shape))


@pytest.mark.parametrize("measure", ["cooccurrence", "tanimoto"])
def test_counting_measures_match_mahout(measure):
    assert similarity_matrix(csr_array(INTRO), measure)[A, B] == exactly([x or 0 for x in MAHOUT[measure]])


def test_llr_matches_mahout_above_chance_and_is_zero_otherwise():
    went = (INTRO > 0).astype(float)
    common, visitors = (went.T @ went)[A, B], went.sum(axis=0)
    expected = np.array(MAHOUT["llr"], float)
    ratio = log_likelihood_ratio(VenuePairs(VenueSums.of(csr_array(INTRO)), A, B, common, common))
    assert (1 - 1 / (1 + ratio))[common > 0] == exactly(expected[common > 0])
    above_chance = common > visitors[A] * visitors[B] / 5
    assert similarity_matrix(csr_array(INTRO), "llr")[A, B] == exactly(np.where(above_chance, expected, 0))


def test_llr_does_not_rank_venues_that_avoid_each_other():
    together, apart = two_by_two(40, 1, 1, 40), two_by_two(1, 40, 40, 1)
    assert log_likelihood_ratio(apart) == exactly(log_likelihood_ratio(together))
    assert similarity("llr", apart) == 0 < similarity("llr", together)


@pytest.mark.parametrize(  # from the unit tests of Apache Mahout 0.13.0
    ("cells", "ratio"), [((1, 0, 0, 1), 2.772589), ((5, 1995, 0, 100_000), 39.33052)]
)
def test_the_ratio_allows_empty_cells(cells, ratio):
    assert log_likelihood_ratio(two_by_two(*cells)) == pytest.approx(ratio, abs=1e-5)


def test_cosine_and_pearson_cover_whole_columns():
    unit = INTRO / np.linalg.norm(INTRO, axis=0)
    assert similarity_matrix(csr_array(INTRO), "cosine") == exactly(unit.T @ unit)
    assert similarity_matrix(csr_array(INTRO), "pearson") == exactly(np.corrcoef(INTRO.T))


@pytest.mark.parametrize("measure", MEASURES)
def test_users_with_no_row_still_count(measure):
    everyone = csr_array(np.vstack([INTRO, np.zeros((4, 7))]))
    assert similarity_matrix(csr_array(INTRO), measure, 9) == exactly(similarity_matrix(everyone, measure))


@pytest.mark.parametrize("measure", MEASURES)
def test_a_venue_with_no_visitors_is_like_no_other(measure):
    assert not similarity_matrix(csr_array([[0, 1], [0, 2]]), measure)[0].any()


def test_a_constant_column_has_no_correlation():
    visits = csr_array(np.column_stack([np.full(7, 0.7), np.arange(7)]))
    assert not similarity_matrix(visits, "pearson")[0].any()


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("most", [1, 5])
def test_sparse_search_agrees_with_sorting_the_whole_matrix(measure, most, monkeypatch):
    monkeypatch.setattr(visit_matrix, "BLOCK_PAIRS", 5000)
    visits = random_visits(most)
    matrix, common = similarity_matrix(visits, measure), similarity_matrix(visits, "cooccurrence")
    found = [(a, b) for a, b in np.argwhere(matrix > 0) if a != b]
    found.sort(key=lambda pair: (pair[0], -matrix[pair].round(9), pair[1]))
    expected = pd.DataFrame([(*pair, matrix[pair], common[pair]) for pair in found])
    assert pd.concat(pairs.all_pairs(visits, measure)).to_numpy() == exactly(expected.to_numpy())
    for k in (1, 5, 150, 500):
        top = pairs.top_pairs(visits, measure, k)
        assert top.to_numpy() == exactly(expected.groupby(0).head(k).to_numpy())


def test_ties_go_to_the_earlier_venue():
    top = pairs.top_pairs(csr_array(np.ones((3, 50))), "cosine", 2)
    assert top.groupby("a")["b"].agg(list)[[0, 1, 49]].tolist() == [[1, 2], [0, 2], [0, 1]]


@pytest.mark.parametrize("shape", [(0, 0), (3, 0), (0, 3), (3, 3)])
def test_no_visits_give_no_pairs(shape):
    top = pairs.top_pairs(csr_array(shape), "cosine", 5)
    assert top.to_dict("list") == {"a": [], "b": [], "similarity": [], "common": []}


@pytest.mark.parametrize("measure", MEASURES)
def test_the_order_puts_each_planted_cluster_in_one_run(measure):
    rng = np.random.default_rng(1)
    cluster, crowd = rng.integers(4, size=40), np.arange(400) % 4
    visits = csr_array(rng.random((400, 40)) < np.where(crowd[:, None] == cluster, 0.6, 0.02))
    order = cluster_order(similarity_matrix(visits, measure))
    assert sorted(order) == list(range(40))
    assert np.count_nonzero(np.diff(cluster[order])) == 3


def test_cooccurrence_is_scaled_by_its_largest_pair():
    matrix = np.array([[9, 4, 1], [4, 5, 0], [1, 0, 2]])
    assert as_dissimilarity(matrix).tolist() == [[0, 0, 0.75], [0, 0, 1], [0.75, 1, 0]]


def test_a_matrix_of_too_many_venues_is_refused():
    with pytest.raises(InputError, match="at most 500"):
        similarity_matrix(csr_array((2, MAX_VENUES + 1)), "cosine")


def test_similarity_by_distance_leaves_out_venues_with_no_place():
    matrix = np.array([[1, 0.8, 0, 1], [0.8, 1, 0.2, 1], [0, 0.2, 1, 1], [1, 1, 1, 1]])
    decay = similarity_by_distance(matrix, np.array([0, 0.003, 0.03, np.nan]), np.zeros(4))
    assert decay.pairs[["a", "b"]].to_numpy().tolist() == [[0, 1], [0, 2], [1, 2]]
    assert decay.bands.to_numpy().tolist() == [[0.25, 0.5, 1, 0.8], [2, 5, 2, 0.1]]
    assert decay.rank_correlation == exactly(-1)


@pytest.mark.parametrize("venues", [0, 1, 3])
def test_there_is_no_correlation_without_variation(venues):
    place = np.arange(venues, dtype=float)
    assert similarity_by_distance(np.eye(venues), place, place).rank_correlation is None
