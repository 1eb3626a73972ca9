"""What a pair keeps of its feedback, and what that is worth. No database is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from venuerec.domain.feedback import KEPT, Feedback, FeedbackRules, Scale
from venuerec.domain.feedback_history import absorb, feedback_in, feedback_properties
from venuerec.domain.values import NO_TIME

RULES = FeedbackRules()


def rating(value, time=NO_TIME, id_=""):
    return Feedback("rating", time, value, id_)


def one_by_one(pieces):
    history = []
    for one in pieces:
        history = absorb(history, [one]).history
    return history


def pieces(times, ids):
    return st.builds(
        lambda kind, time, value, id_: Feedback(kind, time, value if kind == "rating" else None, id_),
        st.sampled_from(["rating", "like", "dislike", "view", "view", "view"]),
        times,
        st.sampled_from([1, 3, 5]),
        ids,
    )


@given(st.data())
def test_the_order_of_arrival_changes_nothing(data):
    times = st.integers(0, 200) | st.just(NO_TIME)
    said = data.draw(st.lists(pieces(times, st.just("")), max_size=70, unique_by=lambda one: one.time))
    with_ids = [one._replace(id=str(one.time)) for one in said[::2] if one.time != NO_TIME]
    arrivals = data.draw(st.permutations([*said, *said, *with_ids]))
    assert one_by_one(arrivals) == absorb([], [*said, *with_ids]).history


@given(st.lists(pieces(st.sampled_from([NO_TIME, 1, 2]), st.sampled_from(["", "", "a", "b"])), max_size=12))
def test_a_file_with_ties_loads_again_and_loads_back_unchanged(rows):
    history = absorb([], rows).history
    assert absorb(history, rows) == (history, 0, 0)
    assert absorb([], history).history == history == feedback_in(feedback_properties(history))


def test_the_latest_rating_holds_and_reviews_do_not_add_up():
    once = RULES.opinion(0, [rating(5)])
    assert RULES.opinion(0, one_by_one([rating(5, 3), rating(5, 1), rating(1, 2), rating(1)])) == once
    assert one_by_one([rating(1), rating(5)]) == absorb([], [rating(1), rating(5)]).history == [rating(5)]


def test_a_retry_does_not_undo_a_later_edit():
    history = []
    for stamp, value in enumerate([5, 1, 5]):
        history, new, _ = absorb(history, [rating(value, stamp, "review")], stamped={stamp})
    assert (history[-1].value, new) == (1, 0)


def test_undated_views_are_counted_but_not_twice():
    history = absorb([], [Feedback("view")] * 3).history
    assert absorb(history, [Feedback("view")] * 4) == ([Feedback("view")] * 4, 1, 0)


def test_views_are_bounded_and_push_out_no_rating():
    history, new, outdated = absorb([rating(1, 0)], [Feedback("view", time) for time in range(1, 101)])
    assert (len(history), history[0], history[-1].time) == (KEPT + 1, rating(1, 0), 100)
    assert (new, outdated) == (KEPT, 100 - KEPT)


@pytest.mark.parametrize(
    ("history", "disliked"),
    [
        ([rating(2)], True),
        ([rating(3)], False),
        ([rating(5), Feedback("dislike")], True),
        ([Feedback("dislike"), rating(5)], False),
        ([Feedback("dislike"), rating(3)], True),
        ([Feedback("dislike"), Feedback("like")], False),
    ],
)
def test_a_dislike_outweighs_any_number_of_checkins(history, disliked):
    opinion = RULES.opinion(27, history)
    assert (opinion.disliked, opinion.strength == 0, opinion.been) == (disliked, disliked, True)


@pytest.mark.parametrize(
    ("scale", "dislikes"), [(Scale(0, 2), [0]), (Scale(1, 10), [1, 2, 3, 4]), (Scale(1, 5, 4), [1, 2, 3])]
)
def test_low_ratings_on_other_scales(scale, dislikes):
    values = range(scale.low, scale.high + 1)
    assert [
        value for value in values if FeedbackRules(scale).opinion(0, [rating(value)]).disliked
    ] == dislikes
