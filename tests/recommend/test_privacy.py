"""A home is in no list, and gives away nothing about its owner."""

import pytest

from tests.recommend import town
from tests.support import check_in, ids, load_text, recommended, totals, wait_until
from venuerec.loaders.writing import load


def listed(api, venue):
    found = venue in ids(api.get("/v1/venues", params={"q": venue}).json()["items"])
    assert found == (venue in ids(recommended(api, "stranger", n=1000)))
    return found


def test_with_no_category_a_regular_s_venue_needs_three_other_visitors(graph, api):
    load_text(graph, totals({"ann": {"flat": 300, "bar": 300}}), venues="venue_id,category\nbar,Bar")
    seen = []
    for guest in ("bo", "cy", "di"):
        for venue in ("flat", "bar"):
            check_in(api, guest, venue)
        seen.append((listed(api, "flat"), listed(api, "bar")))
    assert seen == [(False, True), (False, True), (True, True)]


@pytest.mark.parametrize("home", ["flat", "office"])
def test_a_private_venue_is_no_reference(graph, api, home):
    town.load_town(graph)
    similar = api.get(f"/v1/venues/{home}/similar", params={"min_users": 0, "min_checkins": 0}).json()
    assert (similar["items"], "private" in similar["message"]) == ([], True)
    for strategy in ("cosine", "item"):

        def answer(*venues, strategy=strategy):
            body = {"visits": [{"venue_id": id_} for id_ in venues], "strategy": strategy, "min_common": 1}
            return api.post("/v1/recommendations", json=body).json()

        assert answer(home) == answer()
        assert answer(home, "cafe00") == answer("cafe00")
    assert api.get("/v1/similarity/matrix", params={"candidate": [home, "cafe00"]}).json()["left_out"] == [
        home
    ]


def test_a_private_venue_s_attributes_are_neither_suggested_nor_confirmed(graph, api):
    venues = "venue_id,category,street\nflat,Residence,Elm Street 12\nbar,Bar,Oak Lane 3"
    load_text(graph, totals({"ann": ["flat", "bar"]}), venues=venues)
    for street in ("Elm Street 12", "Elm Street 1"):
        message = api.get("/v1/venues", params={"where": f"street:{street}"}).json()["message"]
        assert message == f"No venue has {street!r} as its street."


def test_a_load_s_new_venues_wait_for_its_end(graph, api, monkeypatch):
    """The guest may be written long before the owner."""

    def killed(*_, **__):
        raise InterruptedError

    visits = totals({"guest": ["flat", "bar"]})
    with monkeypatch.context() as patch, pytest.raises(InterruptedError):  # noqa: PT012
        patch.setattr(load, "finish_venues", killed)
        load_text(graph, visits, venues="venue_id,name\nflat,Ann's flat")
    wait_until(lambda: api.get("/v1/stats").json()["visits"] == 2)
    assert (listed(api, "flat"), listed(api, "bar")) == (False, False)
    load_text(graph, visits)
    assert (listed(api, "flat"), listed(api, "bar")) == (True, True)


@pytest.mark.parametrize("strategy", ["cosine", "item"])
def test_viewing_a_home_does_not_make_it_a_reference(graph, api, strategy):
    town.load_town(graph)

    def after_viewing(venue):
        assert api.post(
            "/v1/feedback", json={"user_id": "snoop", "venue_id": venue, "kind": "view"}
        ).is_success
        return recommended(api, "snoop", strategy=strategy, min_common=1)

    assert after_viewing("office") == recommended(api, "nobody", strategy=strategy)
    items = after_viewing("museum00")
    assert {own["venue_id"] for item in items for own in item["because"]} == {"museum00"}
    api.delete("/v1/users/snoop/feedback", params={"venue_id": "office"})
    assert ids(recommended(api, "snoop", strategy=strategy, min_common=1)) == ids(items)
