from dataclasses import replace

import numpy as np
import pytest

from tests.models.planted import SMALL, TOWNS, group, newcomer, ranked, similar, towns, twins
from venuerec.app import models
from venuerec.app.models.als_cluster import Regions
from venuerec.app.models.snapshot import Snapshot


@pytest.mark.parametrize("strategy", ["als-geo", "als-cluster"])
def test_similar_users_share_a_taste_and_never_include_the_user(strategy):
    snapshot = Snapshot.of(*towns())
    model = models.fit(strategy, snapshot, SMALL[strategy])
    for row, user in enumerate(snapshot.catalogue.user_ids):
        users = similar(model, snapshot.history(row), 1000)
        assert user not in users
        assert {group(other) for other in users[:29]} == {group(user)}


@pytest.mark.parametrize(("strength", "kind", "venues"), [(0, "far", {"x"}), (10, "near", {"y", "z"})])
def test_distance_strength_trades_taste_for_nearness(strength, kind, venues):
    snapshot = twins()
    model = models.fit(
        "als-geo", snapshot, SMALL["als-geo"] | {"neighbours": 5, "distance_strength": strength}
    )
    me = snapshot.history(snapshot.catalogue.user_rows["me"])
    assert {user[:-1] for user in similar(model, me, 5)} == {kind}
    assert set(ranked(model, me)) == venues
    assert ranked(model, replace(me, location=TOWNS["taveuni"])) == ["x"]


def test_an_address_alone_finds_the_locals_venues():
    model = models.fit("als-geo", Snapshot.of(*towns()), SMALL["als-geo"])
    history = newcomer(model, [], ip_location=TOWNS["taveuni"])
    assert {venue.split("/")[0] for venue in ranked(model, history)} == {"taveuni"}


def test_neighbours_come_only_from_the_cluster():
    snapshot = twins()
    model = models.fit("als-cluster", snapshot, SMALL["als-cluster"])
    me = snapshot.history(snapshot.catalogue.user_rows["me"])
    assert sorted(similar(model, me, 100)) == [f"near{number}" for number in range(5)]


def test_a_region_spans_longitude_180_and_small_ones_are_merged():
    fiji, koeln, paris, unknown = (
        [(-17, 179.9), (-17, -179.9)] * 5,
        [(51, 7)] * 5,
        [(49, 2)],
        [(np.nan, np.nan)],
    )
    regions = Regions.fit(np.array(fiji + koeln + paris + unknown), count=3, min_users=3, seed=0)
    assert list(regions.of_user) == [0] * 10 + [1] * 6 + [0]
    assert np.abs(regions.centres[0]) == pytest.approx([17, 180], abs=0.01)
    assert [regions.of(place) for place in [(-18, -178), (48, 2), None]] == [0, 1, 0]
