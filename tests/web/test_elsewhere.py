"""The two other servers that a page may lead to: one of tiles, and Neo4j Browser. Both are stand-ins here."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import served
from tests.web.driving import settled, visit
from venuerec.app.settings import load_settings
from venuerec.cypher.browser import visits_query
from venuerec.domain.errors import InputError

TILE = b'<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>'


@pytest.fixture
def stand_in():
    """Answers every request with a blank picture, and lists each one's path and referrer in `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "image/svg+xml")
            self.end_headers()
            self.wfile.write(TILE)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        server.settings = {
            "tile_url": f"http://{server.host}/{{z}}/{{x}}/{{y}}.png",
            "tile_credit": "© <b>Mappers",
        }
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_streets_wait_for_a_click_that_is_remembered(page, example, stand_in):
    tiles = page.locator(".leaflet-tile-loaded")
    with served(example.address, tiles="ask", **stand_in.settings) as client:
        visit(page, client, "recommendations")
        expect(page.locator(".map")).to_have_attribute("data-backdrop", re.compile(r"\d"))
        assert stand_in.asked == []
        page.get_by_role("button", name=f"Show streets from {stand_in.host}").click()
        expect(tiles).not_to_have_count(0)
        page.reload()
        expect(tiles).not_to_have_count(0)
        expect(page.locator(".credit")).to_have_text("© <b>Mappers")
        page.get_by_role("button", name="Hide streets").click()
        page.reload()
        settled(page)
        expect(page.locator(".leaflet-tile, .credit:visible")).to_have_count(0)
        page.goto("about:blank")


def test_a_named_source_is_shown_at_once_and_browser_gets_the_query(page, example, stand_in):
    with served(
        example.address, browser_url=f"http://{stand_in.host}/browser/", **stand_in.settings
    ) as client:
        assert (
            f"img-src 'self' data: http://{stand_in.host};"
            in client.get("/").headers["content-security-policy"]
        )
        visit(page, client, "recommendations", user="007")
        expect(page.locator(".leaflet-tile-loaded")).not_to_have_count(0)
        expect(page.get_by_role("button", name="streets")).to_have_count(0)
        path, referrer = stand_in.asked[0]
        assert re.fullmatch(r"/\d+/\d+/\d+\.png", path)
        assert referrer == client.base_url.join("/")

        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Open in Neo4j Browser").click()
        opened.value.wait_for_load_state()
        page.goto("about:blank")
    ((path, referrer),) = (each for each in stand_in.asked if each[0].startswith("/browser/"))
    assert (parse_qs(urlsplit(path).query)["arg"], referrer) == ([visits_query("007")], None)
    with pytest.raises(InputError, match="needs tile_credit"):
        load_settings(tile_url=stand_in.settings["tile_url"])


def test_openstreetmap_is_only_offered_and_can_be_switched_off(client, store):
    answer = client.get("/v1/explorer").json()
    assert answer["tiles"] is None
    assert answer["offered_tiles"]["url"].startswith("https://tile.openstreetmap.org/")
    with served(store.address, tiles="off") as closed:
        assert closed.get("/v1/explorer").json()["offered_tiles"] is None
        assert "http" not in closed.get("/").headers["content-security-policy"]
