"""Names stay text, keys stay secret, and nothing is fetched from elsewhere unless a setting says so."""

import csv
import re
from io import StringIO
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import load_text, path_of, served, totals
from tests.web.driving import VIEWS, choose, click_here, enter, point_at, switch_to, visit

NAMES = ["<img src=x onerror=f()>", '<a href="/x">y</a>', "%{x}", "</script><b>", "&lt; $a$"]
USER = "a/b?c#d\\&e=\"'\\u0022 <i>%22+\\"


@pytest.fixture
def awkward(graph):
    rows = [(user, venue) for user in ("p", "q") for venue in range(len(NAMES))] + [(USER, 0), (USER, 1)]
    text = StringIO()
    csv.writer(text).writerows(
        [
            ("user_id", "venue_id", "count", "name", "category", "latitude", "longitude"),
            *((u, f"v/{v}", 5, NAMES[v], NAMES[v], 50 + v / 100, 7 + v / 50) for u, v in rows),
        ]
    )
    load_text(graph, text.getvalue())


def assert_no_markup(page):
    expect(page.locator("body :is(main img, b, svg a, script), .tip :is(a, img)")).to_have_count(0)


def test_names_stay_text_in_every_view(page, awkward, client):
    visit(page, client, "recommendations", user=USER)
    expect(page.locator(".subject h2")).to_have_text(f"User {USER}")
    expect(page.locator(".entry strong")).to_have_text(NAMES[2:])
    expect(point_at(page, page.locator(".anchor .visited").first)).to_contain_text(NAMES[0])
    assert_no_markup(page)

    for view, selector in {"similar": ".slicetext", "matrix": ".ytick text"}.items():
        switch_to(page, view)
        assert set(NAMES[1:]) <= set(page.locator(selector).all_text_contents()), view
        assert_no_markup(page)

    switch_to(page, "map")
    choose(page, "Measure", "overlap")
    expect(page.locator(".textpoint text")).to_have_text(NAMES)
    assert_no_markup(page)

    switch_to(page, "how-it-works")
    page.get_by_text("Loaded data").click()
    for name in NAMES:
        expect(page.get_by_role("checkbox", name=name)).to_be_visible()
    assert_no_markup(page)


def test_a_late_backdrop_leaves_a_pins_popup_open(page, awkward, client):
    visit(page, client, "recommendations", user=USER)
    board, held, holding = page.locator(".map"), [], True
    expect(board).to_have_attribute("data-backdrop", "5")
    board.evaluate("map => delete map.dataset.backdrop")
    page.route(re.compile("bbox"), lambda route: held.append(route) if holding else route.continue_())
    with page.expect_request(re.compile("bbox")):
        page.get_by_role("button", name="Zoom out").click()
    tip = point_at(page, page.locator(".anchor .visited").first)
    expect(tip).to_contain_text(NAMES[0])
    holding = False
    for route in held:
        route.continue_()
    expect(board).to_have_attribute("data-backdrop", "5")
    assert tip.is_visible()


def test_a_venue_of_the_backdrop_can_be_picked(page, awkward, client):
    visit(page, client, "recommendations", history="own", category="none", bbox="6.999,49.999,7.001,50.001")
    expect(page.locator(".map")).to_have_attribute("data-backdrop", "1")
    expect(point_at(page, page.locator(".map .canvas"))).to_contain_text(NAMES[0])
    click_here(page)
    expect(page.locator(".subject .chip")).to_have_text(NAMES[:1])


def test_a_saved_map_needs_nothing_else(page, awkward, cli, tmp_path):
    assert NAMES[2] in cli("recommend", USER, "--map", "out.html", "--exclude-category", "Zoo").stdout
    requests = []
    page.on("request", lambda request: requests.append(urlsplit(request.url).scheme))
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Recommendations for {USER}")
    expect(page.locator(".intro")).to_contain_text("exclude_category: Zoo")
    expect(page.locator(".entry strong")).to_have_text(NAMES[2:])
    page.locator(".entry").first.click()
    expect(page.locator(".anchor .visited.lit")).to_have_count(2)
    expect(page.locator(".map")).to_have_attribute("data-backdrop", "5")
    assert_no_markup(page)
    assert [scheme for scheme in requests if scheme != "data"] in (["file"], [])  # Firefox reports no file
    assert "--map" in cli("recommend", "--all", "--map", "all.html", ok=False).stderr
    assert "missing" in cli("recommend", USER, "--map", "missing/out.html", ok=False).stderr


def test_the_link_to_neo4j_browser_finds_the_user(page, awkward, store, driver):
    with served(store.address, browser_url="http://127.0.0.1:7474/browser/?db=town") as client:
        visit(page, client, "recommendations", user=USER)
        link = page.get_by_role("link", name="Open in Neo4j Browser").get_attribute("href")
        assert client.get(path_of(USER) + "/browser").json() == {"url": link}
    query = parse_qs(urlsplit(link).query)
    assert (query["db"], query["cmd"]) == (["town"], ["edit"])
    assert [row["visit"].start_node["id"] for row in driver.execute_query(*query["arg"]).records] == [
        USER
    ] * 2
    assert "&" not in query["arg"][0]  # Browser would cut the query there
    assert store.address.password not in link


def test_a_key_is_asked_for_and_kept_out_of_addresses(page, example, errors):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    with served(example.address, read_key="sésame") as client:
        page.goto(str(client.base_url))
        enter(page.get_by_label("Key", exact=True), "wrong")
        expect(page.get_by_text("That key was not accepted.")).to_be_visible()
        assert "401" in errors.pop()
        enter(page.get_by_label("Key", exact=True), "sésame")
        expect(page.locator(".entry").first).to_be_visible()
        page.reload()
        expect(page.locator(".entry").first).to_be_visible()
        switch_to(page, "feed")
        expect(page.get_by_role("button", name="Enter the full key")).to_be_visible()
        expect(page.locator(".actions button")).to_have_count(0)
        assert not [address for address in [*addresses, page.url] if "same" in address]
        page.goto("about:blank")


def test_the_reference_works_offline(page, client):
    page.goto(str(client.base_url.join("/docs")))
    page.get_by_text("/healthz", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')


def test_pages_have_a_strict_policy_and_files_are_cacheable(client):
    for path in ("/docs", "/"):
        response = client.get(path)
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert not re.search("unsafe-(inline|eval)|http", re.sub("img-src[^;]*", "", policy))
    static = re.search(r"static/\w+", response.text)[0]
    library = client.get(f"/{static}/lib/plotly.js")
    assert library.num_bytes_downloaded < len(library.content) / 2
    assert "immutable" in library.headers["cache-control"]
    assert client.get("/static/older/main.js").headers["cache-control"] == "no-store"
    assert client.get(f"/{static}/%2e%2e/routes.py").status_code == 404


def test_venues_need_no_name_category_or_location(page, api, graph):
    load_text(graph, totals({"a": ["1", "2"], "b": ["1", "2", "3"], "c": ["2", "3"]}))
    visit(page, api, "recommendations", user="a")
    expect(page.locator(".entry strong")).to_have_text(["3"])
    expect(page.locator(".legend")).to_contain_text("3 with no location")
    visit(page, api, "similar", rare="true")
    expect(page.locator(".ranking a")).to_have_text(["1", "3"])
    for view in VIEWS:
        switch_to(page, view)
        expect(page.get_by_role("alert")).to_be_hidden()
