import numpy as np
import pytest

from venuerec.domain.present import present
from venuerec.domain.values import DAY, NO_TIME, now

END = 15_700 * DAY  # late in 2012
YEAR = 365 * DAY


def checkins(users, end=END):
    """Five for each user over a year, and one in its last hours."""
    random = np.random.default_rng(0)
    times = end - random.integers(0, YEAR, (users, 6))
    times[:, 0] = end - random.integers(0, DAY // 4, users)
    times[0, 0] = end
    return np.repeat(np.arange(users), 6), times.ravel()


@pytest.mark.parametrize(("size", "wrong"), [(4, 1), (30, 5), (1000, 30), (300_000, 500)])
@pytest.mark.parametrize("first", ["existing", "new"])
def test_a_few_wrong_clocks_do_not_move_it(size, wrong, first):
    users, times = checkins(size)
    assert present(users, times) == END
    rogues = np.repeat(np.arange(wrong) + (size if first == "new" else 0), 40)
    for time in (0, END + 3 * DAY, END + 2 * YEAR, now(), END + 87 * YEAR, NO_TIME):
        assert present(np.r_[users, rogues], np.r_[times, np.full(len(rogues), time)]) == END


def test_it_follows_live_data_once_enough_users_have_come():
    users, times = checkins(100)
    moment = now()
    assert present(np.r_[users, np.arange(9)], np.r_[times, np.full(9, moment)]) == END
    assert present(np.r_[users, np.arange(10)], np.r_[times, moment - np.arange(10)]) == moment


def test_times_ahead_of_the_clock_count_for_nothing_however_many_share_them():
    users, times = checkins(10)
    assert present(np.r_[users, users], np.r_[times, times + 87 * YEAR]) == END
    assert present(users, times + 87 * YEAR) is None


def test_it_needs_a_time():
    assert present(np.array([0, 1]), np.array([NO_TIME, NO_TIME])) is None
    assert present(np.array([], dtype=np.int32), np.array([], dtype=np.int64)) is None
    assert present(np.array([0, 7]), np.array([NO_TIME, END])) == END
