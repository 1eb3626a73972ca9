"""The rule by which a pair's check-ins and totals are counted."""

from itertools import permutations

import pytest

from venuerec.domain.counting import PairHistory, PairUpdate, Source
from venuerec.domain.matching import SECOND, STAMP_WINDOW
from venuerec.domain.tombstones import Tombstone
from venuerec.domain.values import NO_TIME

NOON = 1_700_000_000 * SECOND


def rows(*checkins):
    return PairUpdate(tuple(time for _, time in checkins), tuple(id_ for id_, _ in checkins))


def total(value):
    return PairUpdate(total=value, total_rows=1)


def after(*steps):
    """Each step meets the visit as it would be stored and read again."""
    visit = PairHistory()
    for step in steps:
        visit.absorb(*(step if type(step) is tuple else (step, Source.FILE)))
        visit = PairHistory.from_properties(visit.properties())
    return visit


def posted(time, id_=""):
    return PairUpdate((time,), (id_,), (time,)), Source.REQUEST


@pytest.mark.parametrize(
    ("checkins", "count"),
    [
        ([("a", 1), ("a", 2)], 1),
        ([("a", 1), ("b", 1)], 2),
        ([("", 1), ("", 1), ("", 2)], 2),
        ([("", 1), ("a", 1)], 1),
        ([("", 1), ("a", 1), ("b", 1)], 2),
        ([("a", NO_TIME), ("b", NO_TIME), ("", 1)], 3),
        ([("a", NO_TIME), ("a", 5), ("", 5)], 1),
        ([("", NOON), ("", NOON + 250_000)], 1),
        ([("", NOON), ("a", NOON + 250_000)], 1),
        ([("a", NOON), ("", NOON + 250_000)], 1),
        ([("", NOON), ("", NOON + 250_000), ("a", NOON + 250_123)], 1),
        ([("", NOON), ("", NOON + 250_000), ("", NOON + 750_000)], 2),
        ([("", NOON), ("a", NOON + 250_000), ("b", NOON + 750_000)], 2),
        ([("a", NOON), ("b", NOON + 250_000)], 2),
        ([("", NOON + SECOND), ("", NOON + 750_000)], 2),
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
    assert after(posted(1), rows(("", STAMP_WINDOW + 2))).count == 2
    assert after(posted(1), (rows(("", 2)), Source.REQUEST)).count == 2
    assert after(posted(1), rows(("a", 2))).checkins() == [("a", 2)]


@pytest.mark.parametrize("late", [0, 2 * SECOND, -90 * SECOND])
def test_a_post_with_an_id_and_no_time_is_its_row_in_a_log(late):
    post, row = posted(NOON + 250_123, "a"), rows(("", NOON + late))
    for order in ([post, row], [row, post]):
        assert after(*order).checkins() == after(*order, *order).checkins() == [("a", NOON + late)]
        assert after(*order, posted(NOON + 250_456, "b")).count == 2
    assert after(post, rows(("b", NOON + late))).count == 2
    assert after(post, rows(("", NOON + late), ("", NOON + 60 * SECOND))).count == 2
    assert after(post, rows(("a", NOON + late), ("", NOON + 60 * SECOND))).count == 2


def test_a_backup_keeps_apart_what_was_stored_apart():
    assert after((rows(("a", NOON + 250_000), ("", NOON)), Source.BACKUP)).count == 2


@pytest.mark.parametrize(
    ("erased", "logged"),
    [
        (posted(NOON + 250_123, "a"), ("", NOON + 2 * SECOND)),
        (posted(NOON + 250_123, "a"), ("a", NOON + 2 * SECOND)),
        (posted(NOON + 250_123), ("", NOON)),
        (rows(("a", NOON + 250_000)), ("", NOON)),
        (rows(("", NOON + 250_000)), ("a", NOON)),
        (rows(("", NOON)), ("a", NOON + 250_000)),
    ],
)
def test_an_erased_checkin_is_known_in_every_form_that_would_have_matched_it(erased, logged):
    tombstone, other = Tombstone("u", None, set()), ("", NOON + 60 * SECOND)
    tombstone.bury("v", after(erased), 0)
    assert after(tombstone.survivors("v", rows(logged, other), Source.FILE, PairHistory())).checkins() == [
        other
    ]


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
