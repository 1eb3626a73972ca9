"""What a pair keeps of its feedback, and what that is worth. No database is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from venuerec.domain.counting import Source
from venuerec.domain.feedback import KEPT, Feedback, FeedbackRules, Scale
from venuerec.domain.feedback_history import absorb, feedback_in, feedback_properties, joined
from venuerec.domain.matching import SECOND
from venuerec.domain.values import NO_TIME

RULES = FeedbackRules()
NOON = 1_500_033_600 * SECOND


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


def posted(history, one):
    return absorb(history, [one._replace(stamped=True)], Source.REQUEST)


def test_a_post_is_a_retry_only_of_the_latest_under_its_id():
    history, news = [], []
    for step, value in enumerate([5, 5, 1, 1, 5, 5]):
        history, new, _ = posted(history, rating(value, NOON + 1 + step * SECOND, "r1"))
        news.append(new)
    assert (history[-1].value, news) == (5, [1, 0, 1, 0, 1, 0])
    for id_ in ("r1", ""):
        log = [rating(5, NOON, id_), rating(1, NOON + 2 * SECOND, id_)]
        assert absorb(history, log, Source.FILE).history[-1].value == 5


def test_a_change_of_mind_is_no_repeat_of_a_logged_row():
    history = [Feedback("like", NOON), Feedback("dislike", NOON + SECOND)]
    assert posted(history, Feedback("like", NOON + 2 * SECOND + 1, id="l")).history[-1].kind == "like"


def test_a_stamp_stands_for_one_row_of_its_kind_near_it():
    history = posted([], Feedback("view", NOON + 1, id="v")).history
    log = [Feedback("view", NOON + n * SECOND) for n in (-3600, 2, 9)] + [Feedback("save", NOON)]
    history, new, _ = absorb(history, log, Source.FILE)
    assert (len(history), new) == (4, 3)
    assert absorb(history, log, Source.FILE) == (history, 0, 0)
    assert posted(history, Feedback("view", NOON + 20 * SECOND + 1, id="v")) == (history, 0, 0)


@given(st.lists(pieces(st.sampled_from([NO_TIME, 0, 1000, 1001, SECOND]), st.just("")), max_size=12))
def test_a_file_of_mixed_precision_loads_again_unchanged(rows):
    rows = list({(one.kind == "view", one.time): one for one in rows}.values())
    history = absorb([], rows, Source.FILE).history
    assert absorb(history, rows, Source.FILE) == (history, 0, 0)


@pytest.mark.parametrize(("time", "stamped"), [(NOON + 1, False), (NOON + 9 * SECOND + 1, True)])
def test_a_merge_counts_a_post_and_its_row_once(time, stamped):
    post, row = [Feedback("view", time, id="v", stamped=stamped)], [Feedback("view", NOON)]
    assert joined(post, row) == joined(row, post) == [Feedback("view", NOON if stamped else time, id="v")]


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
