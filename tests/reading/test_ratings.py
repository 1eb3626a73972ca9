import pytest

from tests.reading.files import activity, file, read, rows, said
from venuerec.domain.errors import ConflictError, InputError
from venuerec.domain.feedback import Scale
from venuerec.loaders.reading.dataset import read_dataset
from venuerec.loaders.scales import common_scale

NOON = "2012-04-03T12:00:00"


def ratings(*values, heading="rating"):
    return f"user,venue,{heading}\n" + "".join(f"u,v{n},{value}\n" for n, value in enumerate(values))


def scale(*contents, known=None, **options):
    return common_scale(read(*contents, **options).dataset.feedback, known)


def test_ratings_are_no_visits():
    reading = read(f"user,venue,time,rating\nu,v,{NOON},1\nu,v,{NOON},5\n")
    assert (reading.dataset.activities, reading.dataset.feedback[0].rows_read) == ([], 2)
    assert reading.notes[0].startswith("file: feedback;")
    assert "ratings: taken to run from 1 to 5" in "".join(reading.notes)


def test_a_count_and_a_rating_give_both():
    content = "user,venue,visits,rating\nu,a,27,5\nu,b,,1\nu,c,2,\n"
    assert rows(content) == rows(content, min_rating=6) == [("u", "a", None, 27), ("u", "c", None, 2)]
    assert said(content) == [("a", 5), ("b", 1)]


@pytest.mark.parametrize(("heading", "cells"), [("checkin_time", ["5", "4", ""]), ("time", ["5", "", ""])])
def test_a_rated_check_in_is_still_one(heading, cells):
    content = f"user,venue,{heading},rating\n" + "".join(f"u,v,{NOON},{cell}\n" for cell in cells)
    assert (len(rows(content)), said(content)[0]) == (3, ("v", 5))


@pytest.mark.parametrize(
    ("content", "ends"),
    [
        (ratings(0, 2), (0, 2)),
        (ratings(1, 5), (1, 5)),
        (ratings(4), (1, 5)),
        (ratings(1, heading="stars"), (1, 5)),
        (ratings(3.5, 5), (0.5, 5)),
        (ratings(1, 10, 2), (1, 10)),
        (ratings(7, 8), (1, 10)),
        (ratings(-1, 1), (-1, 1)),
        ("userID,placeID,rating,food_rating,service_rating\nu,v,1,2,2\n", (0, 2)),
    ],
)
def test_a_scale_is_recognised(content, ends):
    assert scale(content) == Scale(*ends)


@pytest.mark.parametrize(
    "values",
    [[1, 1], [1, 2], [0, 1], [0, 3, 5], [0, 7, 10], [-1, 7, 10], [1, 6], [20, 85], [1, 2, 3] * 5,
     [1, 2, 3, 4] * 20, [3, 4, 5] * 5 + [10]],
)  # fmt: skip
def test_a_scale_that_is_open_is_asked_for(values):
    with pytest.raises(InputError, match=r"several scales.*--rating-scale"):
        scale(ratings(*values))
    assert scale(ratings(*values), rating_scale=(-1, 100)) == Scale(-1, 100)


def test_a_small_file_is_on_the_scale_of_the_data_set_or_of_the_other_files():
    assert scale(ratings(4, 5), known=Scale(1, 10)) == scale(ratings(2), ratings(9)) == Scale(1, 10)
    assert scale(ratings(1, 2), known=Scale(0, 2)) == Scale(0, 2)


@pytest.mark.parametrize(
    ("values", "known"), [([3, 4, 5] * 4, (1, 10)), ([1, 2] * 6, (1, 5)), ([0, 2], (1, 5)), ([4, 9], (1, 5))]
)
def test_a_file_on_another_scale_is_refused(values, known):
    with pytest.raises(ConflictError, match="this data set's run from 1 to"):
        scale(ratings(*values), known=Scale(*known))


def test_with_a_stated_scale_zero_is_unrated_and_other_strays_are_bad_rows():
    assert said(ratings(0, 3), rating_scale=(0, 5)) == [("v0", 0), ("v1", 3)]
    dataset = read(ratings(0, 3), rating_scale=(1, 5)).dataset
    assert (dataset.activities, dataset.feedback[0].skipped) == ([], {"not rated": 1})
    with pytest.raises(InputError, match="line 3, column rating: '55' is not from 1 to 5"):
        read(ratings(3, 55), rating_scale=(1, 5))


def test_min_rating_keeps_the_low_ones_as_dislikes():
    assert said(ratings(3, 5), min_rating=4) == [("v0", 3), ("v1", 5)]
    assert scale(ratings(3, 5), min_rating=4) == Scale(1, 5, dislike_below=4)


def test_mahouts_third_column_is_a_count_unless_told_otherwise():
    content = "1,10,1\n1,11,2\n1,10,5\n"
    assert (len(rows(content)), said(content)) == (2, [])
    assert said(content, columns={"rating": "3"}) == [("10", 1), ("11", 2), ("10", 5)]
    assert rows(content, min_rating=4) == [("1", "10", None, 5)]
    assert said(content, min_rating=4) == [("11", "dislike")]
    with pytest.raises(InputError, match="--columns rating=3"):
        read(content, rating_scale=(1, 5))


def test_movielens_100k_is_known_by_its_name():
    content = "196\t242\t3\t881250949\n"
    films = "242|Big Day (1996)|24-Jan-1997||http://example.org/?x" + "|0" * 19 + "\n"
    dataset = read_dataset([file(content, "ml-100k/u.data"), file(films, "u.item")]).dataset
    assert (dataset.activities, dataset.feedback[0].rows["value"].tolist()) == ([], [3])
    assert dataset.venues[0].name == "Big Day (1996)"
    assert said(content) == []


@pytest.mark.parametrize("heading", ["event", "kind", "type"])
def test_events_are_kinds_of_feedback_or_check_ins(heading):
    events = ["Page View,", "check-in,", "Thumbs_Down,", "bookmark,", "click,", "rated,4", "view,0.3"]
    content = f"user,venue,{heading},value\n" + "".join(f"u,v,{event}\n" for event in events)
    assert [kind for _, kind in said(content)] == ["view", "dislike", "save", "click", 4, "view"]
    assert rows(content) == [("u", "v", None, 1)]


def test_kinds_of_place_are_no_events():
    content = "user,venue,type\nu,a,Bar\nu,b,View\nu,c,Park\nu,d,Inn\n"
    assert (len(rows(content)), said(content)) == (4, [])


def test_an_unknown_or_missing_event_is_no_visit():
    content = "user,venue,event\nu,a,Tap\nu,b,dine\nu,c,share\n"
    assert read(content).dataset.activities == []
    events = {"TAP": "view", "dine": "checkin", "share": "skip"}
    assert (said(content, events=events), rows(content, events=events)) == (
        [("a", "view")],
        [("u", "b", None, 1)],
    )
    with pytest.raises(InputError, match="line 5, column event: the value is empty"):
        read(f"{content}u,d,\n")


def test_weighed_events_are_counts_and_keep_their_ratings():
    content = "user,venue,event,rating\nu,a,view,0\nu,b,rate,1\nu,c,like,\n"
    weights = {"view": 1, "rate": 3}
    assert activity(content, event_weights=weights).rows["total"].tolist() == [1, 3]
    assert said(content, event_weights=weights) == [("b", 1)]
