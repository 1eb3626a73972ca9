"""What trained strategies do beyond the contract of all strategies."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from tests import support
from tests.recommend.town import AWAY_BARS, AWAY_CAFES, BARS, VISITS
from tests.support import check_in, dump, ids, recommended
from venuerec.app import models
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.app.training import NEIGHBOURLY

ADDRESS = "203.0.113.7"


@pytest.mark.parametrize("strategy", NEIGHBOURLY)
def test_an_erased_user_is_no_neighbour_and_has_no_vote_even_on_returning(worker, trainer, strategy):
    def similar():
        return worker.get(f"/v1/users/sipper0/similar?strategy={strategy}&n=100").json()["items"]

    def voted():
        items = recommended(worker, "sipper0", strategy=strategy, neighbours=1, n=100)
        return {item["venue_id"] for item in items if item["source"] == strategy}

    def offered_by(user):
        return VISITS[user].keys() - VISITS["sipper0"].keys() - {"flat", "office"}

    trainer(strategy)
    nearest, second, *_ = before = similar()
    assert nearest["user_id"].startswith("sipper")
    assert nearest["common"] == len(
        VISITS[nearest["user_id"]].keys() & VISITS["sipper0"].keys() - {"station"}
    )
    assert voted() == offered_by(nearest["user_id"])
    worker.delete(f"/v1/users/{nearest['user_id']}")
    check_in(worker, nearest["user_id"], "bar00")
    assert similar() == before[1:]
    assert voted() == offered_by(second["user_id"])


def test_a_filter_keeps_the_order_of_the_venues_that_pass(worker, trainer):
    trainer("als")
    everything = recommended(worker, "sipper0", strategy="als", n=1000)
    cafes = [item for item in everything if item["category"] == "Café" and item["source"] == "als"]
    assert recommended(worker, "sipper0", strategy="als", category="Café") == cafes[:10]


def test_a_venue_that_moved_since_training_is_ranked_where_it_now_is(worker, trainer):
    trainer("blend")
    venue = ids(recommended(worker, "drinker0", strategy="blend"))[0]
    worker.patch(f"/v1/venues/{venue}", json={"latitude": 50.15, "longitude": 8.2})
    (item,) = recommended(worker, "drinker0", strategy="blend", near="50.15,8.2", radius_km=1)
    assert (item["venue_id"], item["source"], venue in BARS) == (venue, "blend", True)


def test_clusters_show_centres_and_sizes_but_not_a_lone_user(worker, trainer):
    assert worker.get("/v1/clusters").json() == {"items": []}
    trainer("als-cluster")
    clusters = worker.get("/v1/clusters").json()["items"]
    assert [(round(one["latitude"]), round(one["longitude"])) for one in clusters] == [(50, 8), (35, 139)]
    assert [one["users"] for one in clusters] == [60, 13]
    for user in VISITS.keys() - {"sailor", "local0"}:
        worker.delete(f"/v1/users/{user}")
    trainer("als-cluster")
    assert worker.get("/v1/clusters").json() == {"items": []}


def test_an_address_locates_an_unknown_user_and_is_not_kept(town, trainer, tmp_path, driver, capsys):
    writer = MMDBWriter()
    writer.insert_network(IPSet(["203.0.113.0/24"]), {"location": {"latitude": 35.0, "longitude": 139.0}})
    writer.to_db_file(str(tmp_path / "city.mmdb"))
    trainer("als-geo", "neighbours=5")
    before, there = dump(driver), {*AWAY_BARS, *AWAY_CAFES}
    with support.served(
        town.address, models=tmp_path, geoip=tmp_path / "city.mmdb", access_log=True
    ) as client:
        for strategy, source in (("als-geo", "als-geo"), ("cosine", "popular")):
            items = recommended(client, "stranger", strategy=strategy, ip=ADDRESS, n=6)
            assert {(item["source"], item["venue_id"] in there) for item in items} == {(source, True)}
        assert recommended(client, "sipper0", ip=ADDRESS) == recommended(client, "sipper0")
        assert recommended(client, "stranger", ip="198.51.100.1") == recommended(client, "stranger")
        for _ in range(3):
            assert "x-cache" not in client.get(f"/v1/users/stranger/recommendations?ip={ADDRESS}").headers
        assert client.get("/v1/users/stranger/recommendations?ip=nowhere").status_code == 422
    assert dump(driver) == before
    logged = capsys.readouterr().err
    assert "recommendations" in logged
    assert ADDRESS not in logged


def test_an_address_without_a_geoip_database_says_what_to_set(api):
    answer = api.get(f"/v1/users/stranger/recommendations?ip={ADDRESS}")
    assert (answer.status_code, "VENUEREC_GEOIP" in answer.text) == (409, True)


@pytest.mark.parametrize("asked", ["similar?strategy=als-geo", "recommendations?experiment=trial"])
def test_a_model_may_take_longer_to_load_than_a_query(town, trainer, tmp_path, monkeypatch, asked):
    trainer("als-geo")
    load = models.load
    with support.served(town.address, models=tmp_path, query_seconds=3) as client:
        variants = [{"name": name, "strategy": "als-geo"} for name in "ab"]
        assert client.put("/v1/experiments/trial", json={"variants": variants}).is_success
        monkeypatch.setattr(models, "load", lambda folder: time.sleep(3.2) or load(folder))
        trainer("als-geo")
        assert client.get(f"/v1/users/{next(iter(VISITS))}/{asked}").json()["items"]


def test_requests_go_on_with_the_old_model_while_one_loads_the_new_but_a_batch_waits(
    town, trainer, tmp_path, monkeypatch
):
    recommender, load, loading = Recommender(town, Settings(models=tmp_path)), models.load, Event()
    options = RecommendationOptions(strategy="als")
    trainer("als")
    old = recommender.recommend("sipper0", options)
    monkeypatch.setattr(models, "load", lambda folder: loading.set() or time.sleep(0.5) or load(folder))
    trainer("als", "factors=3")
    with ThreadPoolExecutor(1) as thread:
        new = thread.submit(recommender.recommend, "sipper0", options)
        loading.wait()
        assert recommender.recommend("sipper0", options) == old != new.result()
    trainer("als")
    assert list(recommender.recommend_each(["sipper0"] * 4, options)) == [old] * 4
