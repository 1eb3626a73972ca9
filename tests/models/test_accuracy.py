"""`blend` leads on planted data, and keeps its lead whatever a few clocks say."""

import time

import numpy as np
import pytest

from tests.models.planted import DAY, ranked, seasons
from venuerec.app import models
from venuerec.app.models.snapshot import Snapshot, SnapshotVisit

VISITS, VENUES, LATER = seasons()
END, YEAR = max(visit.last_time for visit in VISITS), 365 * DAY
QUICK = {"rehearsals": 700, "candidates": 100}


def recall(model):
    histories = {user: [] for user in LATER}
    for visit in VISITS:
        histories.get(visit.user_id, []).append((visit.venue_id, visit.checkins, visit.last_time))
    lists = {user: ranked(model, model.catalogue.history(histories[user], user), limit=20) for user in LATER}
    return np.mean([len(LATER[user].intersection(lists[user])) / len(LATER[user]) for user in LATER])


def fit(visits, strategy="blend", settings=QUICK):
    return models.fit(strategy, Snapshot.of(visits, VENUES), settings)


def at(moment, visit):
    return visit._replace(first_time=moment, last_time=moment)


@pytest.fixture(scope="module")
def blend():
    return fit(VISITS)


def test_blend_leads_the_other_models_and_its_own_first_pass(blend):
    rivals = [fit(VISITS, strategy, {"factors": 16}) for strategy in ("als", "als-geo", "als-cluster")]
    assert recall(blend) > 2 * max(map(recall, rivals))
    assert recall(blend) > 1.5 * recall(fit(VISITS, settings={"rehearsals": 0}))


@pytest.mark.parametrize("moment", [0, END + 2 * YEAR, END + 87 * YEAR], ids=["1970", "2014", "2099"])
def test_forty_rows_from_a_wrong_clock_do_no_harm(blend, moment):
    wrong = [at(moment, SnapshotVisit("wrong", venue.id)) for venue in VENUES[:40]]
    assert recall(fit(VISITS + wrong)) == pytest.approx(recall(blend), abs=0.02)


def test_an_old_export_that_goes_live_is_not_forgotten(blend):
    """Enough users come to move the present, yet nearly all that is known lies years before it."""
    live = [at(time.time(), SnapshotVisit(f"live{number}", f"v{number}")) for number in range(30)]
    assert recall(fit(VISITS + live)) == pytest.approx(recall(blend), abs=0.02)


def test_a_live_check_in_counts_as_the_latest_however_late_and_one_from_2099_has_no_time(blend):
    past = [(visit.venue_id, 1, visit.last_time) for visit in VISITS if visit.user_id == "u0"]

    def scores(moment):
        return blend.rank(blend.catalogue.history([*past, ("v0", 1, moment)], "u0")).scores.tolist()

    assert scores(time.time()) == scores(END + 10 * DAY) != scores(None)
    assert scores(END + 87 * YEAR) == scores(None)


def test_times_that_are_all_ahead_of_the_clock_are_no_times():
    ahead = fit([at(visit.last_time + 87 * YEAR, visit) for visit in VISITS], settings={"rehearsals": 0})
    assert ahead.evidence.recency is None
