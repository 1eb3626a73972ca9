import numpy as np
import pytest

from venuerec.app.models.snapshot import Snapshot, SnapshotUser, SnapshotVenue, SnapshotVisit
from venuerec.domain.errors import InputError


def test_ids_sort_as_text_and_times_follow_their_pairs():
    snapshot = Snapshot.of(
        [
            SnapshotVisit("7", "9", 2, 10, 20),
            SnapshotVisit("007", "9", 0.5),
            SnapshotVisit("7", "10", 3, None, 40),
        ]
    )
    assert (snapshot.catalogue.user_ids, snapshot.catalogue.venue_ids) == (("007", "7"), ("10", "9"))
    assert snapshot.counts.toarray().tolist() == [[0, 0.5], [3, 2]]
    assert snapshot.weights.data == pytest.approx([0.5, 1 + np.log(3), 1 + np.log(2)])
    np.testing.assert_array_equal(snapshot.first_times, [np.nan, 40, 10])
    np.testing.assert_array_equal(snapshot.last_times, [np.nan, 40, 20])


def test_no_check_ins_is_an_error_with_a_remedy():
    with pytest.raises(InputError, match="venuerec load"):
        Snapshot.of([SnapshotVisit("u", "v", 0)], [SnapshotVenue("v")])


def test_a_location_is_the_given_one_else_the_centre_else_the_address():
    visits = [
        SnapshotVisit("given", "located"),
        SnapshotVisit("centre", "located"),
        SnapshotVisit("ip", "lost"),
        SnapshotVisit("none", "lost"),
    ]
    users = [
        SnapshotUser("given", (0, 0), (3, 3)),
        SnapshotUser("centre", None, (3, 3)),
        SnapshotUser("ip", None, (3, 3)),
    ]
    snapshot = Snapshot.of(visits, [SnapshotVenue("located", 2, 2)], users)
    locations = {user: snapshot.history(row).location for row, user in enumerate(snapshot.catalogue.user_ids)}
    assert locations == {"given": (0, 0), "centre": (2, 2), "ip": (3, 3), "none": None}


def test_the_centre_is_right_across_longitude_180_and_ignores_a_holiday():
    places = [
        (-17, 179.8),
        (-17, 179.9),
        (-17, -179.9),
        (-17, -179.8),
        (-17, -179.7),
        (-17, -179.6),
        (-17, 100),
    ]
    venues = [SnapshotVenue(str(number), *place) for number, place in enumerate(places)]
    assert Snapshot.of([SnapshotVisit("u", venue.id) for venue in venues], venues).history(0).location == (
        -17,
        -179.9,
    )


def test_a_live_history_merges_repeats_and_skips_unknown_venues():
    catalogue = Snapshot.of([SnapshotVisit("u", "a"), SnapshotVisit("u", "b")]).catalogue
    history = catalogue.history([("b", 1, 30), ("new", 9, None), ("a", 1, None), ("b", 2, 20)], "u")
    assert (list(history.venues), list(history.counts), history.user) == ([0, 1], [1, 3], 0)
    np.testing.assert_array_equal(history.last_times, [np.nan, 30])
