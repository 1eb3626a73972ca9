import json
from pathlib import Path

import pytest

from venuerec.app.analysis.walkthrough import parse_lines, preferences_in, walk_through
from venuerec.domain.errors import InputError


def parse_preferences(text):
    return preferences_in(parse_lines(text))


LINES = json.loads(Path(__file__).with_name("mahout.json").read_text())["lines"]
INTRO = parse_preferences("\n".join(LINES))


@pytest.mark.parametrize(
    ("values", "scores"),
    [([2.5, 4, 4.5, 5], [42.5, 20, 26.5, 40, 27, 17.5, 16]), ([1, 1, 1, 1], [12, 6, 8, 11, 7, 5, 4])],
)
def test_scores_are_cooccurrence_times_the_vector(values, scores):
    steps = walk_through(INTRO, dict(zip(["101", "104", "105", "107"], values, strict=True)))
    assert steps.scores.tolist() == scores
    assert steps.status == ["seen", "outscored", "recommended", "seen", "seen", "outscored", "seen"]


def test_another_measure_gives_its_own_matrix():
    assert walk_through(INTRO, {"107": 1}, "tanimoto").scores.tolist() == [0.2, 0, 0, 0.25, 0.5, 0, 1]


def test_a_tie_goes_by_id_and_a_score_of_zero_is_never_recommended():
    preferences = parse_preferences("1,c\n1,b\n1,a\n2,d")
    assert walk_through(preferences, {"c": 1}).status == ["recommended", "outscored", "seen", "outscored"]
    assert "recommended" not in walk_through(preferences, {"d": 1}).status


@pytest.mark.parametrize(
    "text",
    [
        "007,a,2.5\nNA,b",
        "\ufeffUser ID,Item,Rating\r\n007,a,2.5\r\n,,\r\nNA,b,\r\n",
        "# ratings\n\n007\ta\t2.5\t1290500990\n NA \t b",
        "007;a;2,5\nNA;b",
        "007  a 2.5\nNA b",
        '"007", "a", 9\nNA,b\n007,a,2.5',
    ],
)
def test_lines_as_people_write_them(text):
    assert parse_preferences(text) == {("007", "a"): 2.5, ("NA", "b"): 1}


def test_a_user_may_be_called_user():
    assert parse_preferences("user,tea\nuser,item") == {("user", "tea"): 1, ("user", "item"): 1}
    assert parse_preferences("user,item\nuser,item") == {("user", "item"): 1}


@pytest.mark.parametrize("line", ['ann,"Tea; cake, jam"', 'ann "Tea; cake, jam"', 'ann;"Tea; cake, jam"'])
def test_a_separator_within_quotes_is_text(line):
    assert parse_preferences(line) == {("ann", "Tea; cake, jam"): 1}


@pytest.mark.parametrize(
    "line", ["2", ",b", "2,b,often", "2,b,-1", "2,b,nan", "2,b,inf", "2," + "b" * 200_000], ids=range(7)
)
def test_a_bad_line_is_named(line):
    with pytest.raises(InputError, match="Line 2"):
        parse_preferences(f"1,a\n{line}")


@pytest.mark.parametrize(
    ("text", "vector", "cause"),
    [
        ("# nothing", {}, "0 users"),
        ("\n".join(f"1,{item}" for item in range(101)), {}, "101 items"),
        ("1,a", {"b": 1}, "item 'b'"),
        ("1,a", {"a": -1}, "not a number from 0"),
    ],
    ids=range(4),
)
def test_what_cannot_be_walked_through_is_refused(text, vector, cause):
    with pytest.raises(InputError, match=cause):
        walk_through(parse_preferences(text), vector)
