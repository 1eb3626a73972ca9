import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from venuerec.app.analysis.scaling import classical_mds
from venuerec.app.features import dissimilarity as features
from venuerec.app.features.inference import Overrides, infer_features
from venuerec.app.features.labels import LabelMeasure
from venuerec.domain.errors import InputError

NOMCLUST = json.loads(Path(__file__).with_name("nomclust.json").read_text())
VENUES = {
    "category": ["pub", "Pub ", "park", "café"],
    "price": ["low", "high", None, "medium"],
    "rating": [6, 9, 10, None],
    "seats": [10, 50, None, 110],
    "tags": [["beer", "dogs"], ["beer"], ["dogs", "view"], []],
}


def exactly(expected):
    return pytest.approx(expected, abs=1e-9, nan_ok=True)


def compare(table, measure="overlap", rows=None, **overrides):
    return features.dissimilarity(table, infer_features(table, Overrides(**overrides)), measure, rows)


def reference(name, measure):
    case = NOMCLUST["tables"][name]
    table = dict(zip("abcde", zip(*case["rows"], strict=True), strict=False))
    return compare(table, measure, weights=dict(zip(table, case.get("weights", []), strict=False)))


@pytest.mark.parametrize(
    ("name", "measure"),
    [(name, measure) for name, case in NOMCLUST["tables"].items() for measure in case["pairs"]],
)
def test_labels_match_nomclust(name, measure):
    expected = np.array(NOMCLUST["tables"][name]["pairs"][measure], float)
    assert reference(name, measure) == exactly(squareform(expected))


@pytest.mark.parametrize(("measure", "expected"), NOMCLUST["titanic_maps"].items())
def test_maps_match_cmdscale(measure, expected):
    plane = classical_mds(reference("titanic", measure))
    signs = np.sign((plane.points * expected["points"]).sum(axis=0))
    assert plane.points * signs == exactly(np.array(expected["points"]))
    assert [plane.fit, plane.fit_positive] == exactly(expected["fit"])


def test_each_type_counts_by_the_weight_of_the_columns_that_both_rows_have():
    matrix = compare(VENUES, weights={"tags": 3})
    numbers = np.sqrt((0.75**2 + 0.4**2) / 2)
    assert matrix[0, 1] == exactly((0 + 1 + 2 * numbers + 3 * (1 / 2)) / 7)
    assert matrix[0, 2] == exactly((1 + 1 + 3 * (2 / 3)) / 5)
    assert matrix[1, 3] == exactly((1 + 0.5 + 0.6) / 3)


@pytest.mark.parametrize("measure", get_args(LabelMeasure))
def test_a_blank_row_changes_no_other_pair(measure):
    table = {"a": ["x", "x", "y", "z", "z"], "b": ["p", "q", "q", "q", "p"]}
    longer = compare({name: [*values, None] for name, values in table.items()}, measure)
    assert longer[:5, :5] == exactly(compare(table, measure))
    assert np.isnan(longer[5, :5]).all()
    assert np.isfinite(classical_mds(longer).points).all()


@pytest.mark.parametrize("measure", get_args(LabelMeasure))
def test_some_rows_against_all_are_rows_of_the_whole_matrix(measure, monkeypatch):
    whole = compare(VENUES, measure)
    monkeypatch.setattr(features, "BLOCK_CELLS", 3)
    assert compare(VENUES, measure, rows=[3, 1]) == exactly(whole[[3, 1]])
    assert whole == exactly(whole.T)
    assert whole.max() <= 1


def test_ordered_labels_go_by_rank():
    assert compare({"size": [1, 2, 1000]}, types={"size": "ordered"})[0].tolist() == [0, 0.5, 1]
    order = {"deck": ["A", "B", "C", "D", "E"]}
    assert compare({"deck": ["a", "E", "b"]}, orders=order)[0].tolist() == [0, 1, 0.25]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("age", [1, None, 2.5], "number"),
        ("paid", [1, 2, 3], "number"),
        ("open", [True, False, True], "label"),
        ("class", ["1st", "2nd", "3rd"], "label"),
        ("price", ["$", "$$$", "$$"], "ordered"),
        ("tags", [["a"], "b", None], "tags"),
        ("PassengerId", [1, 2, 3], "name"),
        ("category_id", [1, 2, 2], "label"),
        ("title", ["Emma", "Ulysses", "Emma"], "name"),
        ("title", ["Mr", "Mrs", "Mr", "Mr"], "label"),
        ("blurb", list("abcdefghij"), "name"),
        ("notes", [None, ""], "ignore"),
    ],
)
def test_types_are_inferred(name, values, expected):
    assert infer_features({name: values})[0].type == expected


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"types": {"colour": "label"}}, "no column 'colour'"),
        ({"types": {"category": "number"}}, "'pub', which is not a number"),
        ({"orders": {"price": ["low", "high"]}}, "'medium', which its order leaves out"),
        ({"orders": {"price": ["low", "LOW"]}}, "repeats"),
        ({"orders": {"price": ["low"]}, "types": {"price": "tags"}}, "both"),
        ({"weights": {"price": -1}}, "cannot weigh"),
        ({"weights": {"price": float("nan")}}, "cannot weigh"),
        ({"weights": dict.fromkeys(VENUES, 0)}, "nothing to compare"),
    ],
)
def test_overrides_that_cannot_hold_are_refused(overrides, cause):
    with pytest.raises(InputError, match=cause):
        compare(VENUES, **overrides)


@pytest.mark.parametrize(
    "points",
    [
        [[0, 0], [3, 4]],
        [[0, 0], [0, 0], [0, 0]],
        [[0, 0], [1, 1], [5, 5]],
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        np.random.default_rng(0).random((150, 2)),
    ],
    ids=["two", "same", "line", "square", "many"],
)
def test_a_flat_layout_is_recovered(points):
    plane = classical_mds(squareform(pdist(points)))
    assert pdist(plane.points) == exactly(pdist(points))
    assert plane.fit == exactly(1)


def test_there_is_no_map_of_one_row_or_of_nothing_comparable():
    with pytest.raises(InputError, match="at least 2"):
        classical_mds(np.zeros((1, 1)))
    with pytest.raises(InputError, match="no column varies"):
        classical_mds(reference("all_rows_identical", "lin"))
