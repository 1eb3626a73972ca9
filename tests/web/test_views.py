"""Each view and its interactions, on a small demo city, against what the API answers."""

import re
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import check_in, load_files, recommended, say, served, train
from tests.web.driving import (
    VIEWS,
    address,
    choose,
    click_here,
    enter,
    names,
    overlapping,
    point_at,
    switch_to,
    upload,
    visit,
)
from venuerec.app.demo.city import generate_city
from venuerec.app.evaluation.report import Report, SplitSizes, StrategyResult, keep_report
from venuerec.app.settings import Settings
from venuerec.app.training.attempt import Attempt
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.reset import reset_store


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def city(store, models, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("city"), generate_city(300)
    made.write(folder / "checkins.csv")
    made.write_venues(folder / "venues.csv")
    reset_store(store)
    load_files(store, folder / "checkins.csv", venues=[folder / "venues.csv"])
    train(store, ["als-cluster"], "iterations=2", models=models)
    with served(store.address, models=models) as client:
        yield client


def test_a_users_list_with_its_map_filters_and_history(page, city):
    user = max(city.get("/v1/users?n=20").json()["items"], key=lambda each: each["visits"])
    path, listed = f"/v1/users/{user['user_id']}/recommendations", page.locator(".entry strong")
    visit(page, city, "recommendations")
    expect(listed).to_have_count(10)
    enter(page.get_by_role("combobox", name="User"), user["user_id"])
    expect(listed).to_have_text(names(city, path))
    expect(page.locator(".anchor .visited")).to_have_count(user["visits"])
    expect(page.locator(".anchor .first")).to_have_count(10)

    best = recommended(city, user["user_id"])[0]
    page.locator(".entry").first.press("Enter")
    expect(page.locator(".entry").first).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".entry").first).to_contain_text(best["because"][0]["title"])
    expect(page.locator(".anchor .visited.lit")).to_have_count(len(best["because"]))

    choose(page, "Compare with", "popular")
    expect(listed).to_have_text(names(city, path) + names(city, path, strategy="popular"))
    page.go_back()
    expect(listed).to_have_count(10)
    choose(page, "Strategy", "als-cluster")
    expect(listed).to_have_text(names(city, path, strategy="als-cluster"))
    page.go_back()

    enter(page.get_by_label("Category"), best["category"])
    expect(listed).to_have_text(names(city, path, category=best["category"]))
    enter(page.get_by_label("Category"), "No such thing")
    expect(page.get_by_text("Nothing to recommend")).to_be_visible()
    enter(page.get_by_label("Category"), "")
    expect(listed).to_have_text(names(city, path))

    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("button", name="Search this area").click()
    expect(page.get_by_role("button", name="Clear the area filter")).to_be_visible()
    in_view = names(city, path, bbox=address(page)["bbox"])
    assert in_view != names(city, path)
    expect(listed).to_have_text(in_view)
    page.reload()
    expect(listed).to_have_text(in_view)


def test_a_history_of_ones_own_stores_nothing(page, city):
    before = city.get("/v1/stats").json()
    visit(page, city, "recommendations", history="own")
    first = names(city, "/v1/venues", include_travel=False)[0]
    page.locator(".anchor .first").first.dispatch_event("click")
    expect(page.get_by_role("button", name=f"Remove {first}")).to_be_visible()
    search = page.get_by_role("combobox", name="Add a venue")
    search.fill("e")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(8)
    for key in ["ArrowDown"] * 4 + ["Enter"]:
        search.press(key)
    expect(page.locator(".anchor .visited")).to_have_count(2)
    history = {"visits": [{"venue_id": venue} for venue in address(page)["pick"]]}
    items = city.post("/v1/recommendations", json=history).json()["items"]
    expect(page.locator(".entry strong")).to_have_text([item["title"] for item in items])
    page.get_by_role("button", name=f"Remove {first}").click()
    expect(page.locator(".anchor .visited")).to_have_count(1)
    assert city.get("/v1/stats").json() == before


def test_the_feed_follows_the_pin_the_hour_and_what_the_user_does(page, city):
    visit(page, city, "feed")
    (user,), listed = address(page)["user"], page.locator(".entry strong")
    path, start = f"/v1/users/{user}", address(page)["near"]
    expect(listed).to_have_text(names(city, f"{path}/feed", near=start))

    point_at(page, page.locator(".anchor .here"))
    page.mouse.down()
    point_at(page, page.locator(".map .canvas"), 0.2, 0.2)
    page.mouse.up()
    near = address(page)["near"]
    assert near != start
    with page.expect_request(re.compile("at=")) as asked:
        page.get_by_role("slider").fill("115")
    (at,) = parse_qs(urlsplit(asked.value.url).query)["at"]
    feed = city.get(f"{path}/feed", params={"near": near, "at": at}).json()
    assert f"{datetime.fromisoformat(feed['at']):%A %H:%M}" == "Friday 19:00"
    expect(page.locator(".week strong")).to_have_text("Friday 19:00")
    expect(page.locator(".entry .reason")).to_have_text([item["reason"] for item in feed["items"]])

    first = feed["items"][0]
    for response, route in {"Like": "feedback", "Dislike": "feedback", "Check in": "checkins"}.items():
        before = city.get(f"{path}/{route}").json()["items"]
        page.get_by_role("button", name=f"{response}: {first['title']}", exact=True).click()
        expect(listed.first).not_to_have_text(first["title"])
        latest = city.get(f"{path}/{route}").json()["items"][0]
        assert (latest["venue_id"], latest.get("kind", "check in")) == (first["venue_id"], response.lower())
        page.get_by_role("button", name="Undo").click()
        expect(listed.first).to_have_text(first["title"])
        assert city.get(f"{path}/{route}").json()["items"] == before

    for screen, route in {"Next check-in": "next", "Favourites": "favourites"}.items():
        page.get_by_text(screen).click()
        expect(listed).to_have_text(names(city, f"{path}/{route}", near=near, at=at))
    page.get_by_text("Group").click()
    other = next(each["user_id"] for each in city.get("/v1/users").json()["items"] if each["user_id"] != user)
    enter(page.get_by_role("combobox", name="Add a person"), other)
    group = city.post(
        "/v1/recommendations/group", json={"user_ids": [user, other], "near": near[0], "at": at}
    )
    expect(listed).to_have_text([item["title"] for item in group.json()["items"]])
    expect(page.locator(".anchor .visited, .actions button")).to_have_count(0)


def test_a_venues_page(page, city):
    user = city.get("/v1/users").json()["items"][0]["user_id"]
    visit(page, city, "similar", user=user)
    (venue,) = address(page)["venue"]
    busy = city.get(f"/v1/venues/{venue}/hours").json()["busy"]
    cells = page.locator(".busy td[aria-label]").evaluate_all("all => all.map((cell) => cell.ariaLabel)")
    assert [int(re.search(r"(\d+)%", cell)[1]) for cell in cells] == [
        round(100 * x) for day in busy for x in day
    ]
    expect(page.locator(".about tbody a")).to_have_text(names(city, f"/v1/venues/{venue}/next"))
    expect(page.locator(".subject")).not_to_contain_text("Not listed")

    station = next(each for each in city.get("/v1/venues?n=100").json()["items"] if each["travel"])
    enter(page.get_by_role("combobox", name="Venue", exact=True), station["venue_id"])
    expect(page.locator(".subject")).to_contain_text("Not listed: it is a travel venue")
    why = city.get(f"/v1/users/{user}/recommendations/{station['venue_id']}").json()["message"]
    expect(page.locator(".subject")).to_contain_text(why)


def test_similar_venues(page, city):
    visit(page, city, "similar")
    path, listed = f"/v1/venues/{address(page)['venue'][0]}/similar", page.locator(".ranking a")
    expect(listed).to_have_text(names(city, path, n=40))
    choose(page, "Measure", "cosine")
    items = city.get(path, params={"measure": "cosine", "n": 40}).json()["items"]
    expect(listed).to_have_text([item["title"] for item in items])

    enter(page.get_by_label("Similarity from"), str(items[4]["similarity"]))
    kept = sum(item["similarity"] >= items[4]["similarity"] for item in items)
    for marks in (listed, page.locator(".pin.scaled"), page.locator(".scatterlayer .point")):
        expect(marks).to_have_count(kept)
    expect(point_at(page, page.locator(".scatterlayer .point").first)).to_contain_text(items[0]["title"])
    click_here(page)
    expect(page.locator(".subject")).to_contain_text(items[0]["venue_id"])
    expect(listed).to_have_text(
        names(city, f"/v1/venues/{items[0]['venue_id']}/similar", measure="cosine", n=40)
    )
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")

    expect(point_at(page, page.locator(".treemaplayer .slice").first, down=0.01)).to_be_hidden()  # the frame
    tip = point_at(page, page.locator(".treemaplayer .slice").last)
    expect(tip).to_contain_text("Similarity")
    name = tip.locator("strong").inner_text()
    click_here(page)
    expect(page.locator(".subject h2")).to_have_text(name)


def test_the_matrix_gives_values_and_sorts_by_a_clicked_row(page, city):
    matrix = city.get("/v1/similarity/matrix?n=200&include_travel=false").json()
    venues = matrix["venues"]
    assert len(venues) == 200
    visit(page, city, "matrix", n=200)
    tip = point_at(page, page.locator(".hm image"), 50.5 / 200, 48.5 / 200)
    expect(tip).to_contain_text(
        re.compile(" × ".join(f"{re.escape(venues[at]['title'])}.*" for at in (48, 50)))
    )
    shown = re.search(r"Similarity ([\d.]+)", tip.inner_text())[1]
    assert float(shown) == pytest.approx(matrix["similarity"][48][50], abs=1e-3)
    click_here(page)
    expect(page.locator(".side h2")).to_contain_text(venues[48]["title"])
    nearest = max(set(range(200)) - {48}, key=matrix["similarity"][48].__getitem__)
    expect(page.locator(".side tbody a").first).to_contain_text(venues[nearest]["title"])
    choose(page, "Sort by", "visitors")
    expect(page.locator(".side h2")).to_contain_text(
        max(venues, key=lambda venue: venue["visitors"])["title"]
    )


def test_the_similarity_map_of_venues_and_of_a_table(page, city, errors):
    points = page.locator(".plots section:visible .point")
    visit(page, city, "map", n=30)
    expect(points).to_have_count(30)
    choose(page, "Colour by", "rating")
    expect(page.locator(".legend .ramp")).to_be_visible()

    page.get_by_text("Your table").click()
    expect(page.get_by_text("No table yet")).to_be_visible()
    table = b"name,kind,size\nAsh,tree,tall\nElm,tree,wide\nMoss,plant,wide\nFern,plant,flat\n"
    upload(page, "t.csv", table)
    expect(page.locator(".legend li")).to_have_text(["●tree", "■plant"])
    page.get_by_text("Table of points").click()
    ash, elm = (page.get_by_role("row", name=name).locator(".number") for name in ("Ash", "Elm"))
    assert ash.inner_text() != elm.inner_text()
    enter(page.get_by_label("The weight of size"), "0")
    expect(ash).to_have_text(re.compile(r"0\.500"))
    expect(elm).to_have_text(re.compile(r"0\.500"))

    choose(page, "The type of kind", "number")
    expect(page.get_by_role("alert")).to_contain_text("kind")
    assert "422" in errors.pop()
    choose(page, "The type of kind", "label")

    page.get_by_label("Label measures side by side").check()
    expect(page.locator(".plots h2")).to_have_text(["Overlap", "Eskin", "IOF", "Goodall", "Goodall 1", "Lin"])
    expect(points).to_have_count(24)


def test_the_overview(page, city, store, models):
    variants = [{"name": f"variant-{number}", "strategy": "cosine"} for number in range(10)]
    city.put("/v1/experiments/trial", json={"variants": variants}).raise_for_status()
    visit(page, city, "overview")
    expect(page.locator(".totals")).to_contain_text(f"Check-ins{city.get('/v1/stats').json()['checkins']:,}")
    expect(page.get_by_role("row", name="als-cluster")).to_contain_text(re.compile("version 1.* ago"))
    expect(page.get_by_role("row", name="blend")).to_contain_text("Not trained")
    expect(page.locator(".anchor .pin")).to_have_count(len(city.get("/v1/clusters").json()["items"]))
    expect(page.get_by_text("No evaluation yet")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Nothing has been shown yet")
    expect(page.locator(".experiment")).to_contain_text("too little data")
    expect(page.locator(".experiment .ytick")).to_have_count(10)
    assert not overlapping(page.locator(".experiment .ytick text"), slack=0)
    expect(page.locator(".experiment th")).to_contain_text(["Credited", "Difference"])

    page.get_by_text("Table of clusters").click()
    folder, users = ModelFolder(store, Settings(models=models)), city.get("/v1/stats").json()["users"]
    say(city, ("newcomer", "v0002", "shown"), ("newcomer", "v0003", "shown"))
    check_in(city, "newcomer", "v0002")
    expect(page.locator(".totals")).to_contain_text(f"Users{users + 1}")
    expect(page.get_by_text("Table of clusters")).to_be_focused()
    expect(page.get_by_role("group", name="Clusters")).to_be_visible()

    keep_report(folder, report(cosine=0.3, popular=0.1))
    visit(page, city, "overview")
    expect(page.locator("main")).to_contain_text("1 of 2 shown venues were visited (50.0%)")
    choose(page, "Metric", "ndcg")
    expect(page.locator(".caution")).to_contain_text("--set factors=8, not with the settings that are served")
    results = page.get_by_role("group", name="Evaluation results")
    expect(results.get_by_role("row", name="cosine")).to_contain_text("0.150 (0.100 to 0.200)")
    expect(point_at(page, page.get_by_label("The chosen metric").locator(".point").first)).to_contain_text(
        "cosineNDCG0.150"
    )


def test_the_overview_follows_training(page, city):
    status = city.get("/v1/strategies").json()
    status["training"] = Attempt().begun({"blend": "missing"}).model_dump(mode="json")
    page.route(re.compile("v1/strategies"), lambda route: route.fulfill(json=status))
    visit(page, city, "overview")
    expect(page.locator(".training")).to_contain_text("Training blend.")
    expect(page.get_by_role("row", name="blend")).to_contain_text("Training now: its first model")
    status["training"] = Attempt().failed("Memory ran out.").model_dump(mode="json")
    expect(page.locator(".training")).to_contain_text("Memory ran out.")


def report(**recalls):
    def result(strategy, recall):
        values = {"recall": recall, "ndcg": recall / 2}
        metrics = {name: {"value": v, "low": v - 0.05, "high": v + 0.05} for name, v in values.items()}
        groups = [{"history": "5-19", "users": 9, **metrics}]
        return StrategyResult(
            strategy=strategy, settings={}, metrics=metrics, filled=0, by_history=groups, differences={}
        )

    results = [result(*each) for each in recalls.items()]
    sizes = dict.fromkeys(SplitSizes.model_fields, 9)
    return Report(
        created_at=0,
        protocol="served",
        split="time",
        seed=0,
        k=20,
        assignments=["factors=8"],
        sizes=sizes,
        results=results,
    )


def test_every_view_fits_a_dark_phone(page, city):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    visit(page, city, "overview")
    for view in VIEWS:
        switch_to(page, view)
        expect(page.get_by_role("alert")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    for element in page.locator("nav a, .experiment td:first-child small").all():
        box = element.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 360
