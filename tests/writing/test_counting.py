"""The rule by which a pair's check-ins and totals are counted."""

from itertools import permutations

import pytest

from venuerec.domain.counting import STAMP_WINDOW, PairUpdate, Source, Visit
from venuerec.domain.values import NO_TIME


def rows(*checkins):
    return PairUpdate(tuple(time for _, time in checkins), tuple(id_ for id_, _ in checkins))


def total(value):
    return PairUpdate(total=value, total_rows=1)


def after(*steps):
    """Each step meets the visit as it would be stored and read again."""
    visit = Visit()
    for step in steps:
        visit.absorb(*(step if type(step) is tuple else (step, Source.FILE)))
        visit = Visit.from_properties(visit.properties())
    return visit


def posted(time):
    return PairUpdate((time,), ("",), (time,)), Source.REQUEST


@pytest.mark.parametrize(
    ("checkins", "count"),
    [
        ([("a", 1), ("a", 2)], 1),
        ([("a", 1), ("b", 1)], 2),
        ([("", 1), ("", 1), ("", 2)], 2),
        ([("", 1), ("a", 1)], 1),
        ([("", 1), ("a", 1), ("b", 1)], 2),
        ([("a", NO_TIME), ("b", NO_TIME), ("", 1)], 3),
    ],
)
def test_checkins_count_once_in_any_order_and_grouping(checkins, count):
    for order in permutations(checkins):
        assert after(rows(*order)).count == count
        assert after(*map(rows, order), rows(*checkins)).count == count


def test_a_known_checkin_learns_its_missing_time_or_id():
    assert after(rows(("a", NO_TIME)), rows(("a", 5))).checkins() == [("a", 5)]
    assert after(rows(("", 5)), rows(("a", 5))).checkins() == [("a", 5)]


def test_posts_at_one_instant_are_all_new():
    assert after(posted(7), posted(7), posted(7)).count == 3


def test_a_logged_row_stands_for_one_post_within_five_minutes():
    log = rows(("", STAMP_WINDOW), ("", STAMP_WINDOW - 1))
    assert after(posted(0), log).count == 2
    assert after(posted(0), log, log).count == 2
    assert after(posted(0), posted(10), log).count == 2
    assert after(posted(0), rows(("", STAMP_WINDOW + 1))).count == 2
    assert after(posted(0), (rows(("", 1)), Source.REQUEST)).count == 2
    assert after(posted(0), rows(("a", 1))).checkins() == [("a", 1)]


def test_totals():
    assert after(rows(("", 1), ("", 2)), total(10)).count == 10
    assert after(rows(("", 1)), total(10), rows(("", 1), ("", 2))).count == 11
    assert after(total(10), rows(("", 2)), total(10)).count == 11
    assert after(total(10), rows(("", 2)), total(2.5)).count == 2.5


def test_logs_add_and_exports_replace():
    log, export = (total(1), Source.LOG), (total(1), Source.EXPORT)
    assert after(total(4), log, log).count == 6
    assert after(total(4), log, total(4)).count == 5
    assert after(export, log, export).count == 1


def test_removing_a_checkin_that_a_total_covers_leaves_the_total():
    visit = after(rows(("a", 1)), total(10), rows(("b", 2)))
    visit.remove(0)
    assert (visit.count, visit.checkins()) == (11, [("b", 2)])
    visit.remove(0)
    assert visit.count == 10
