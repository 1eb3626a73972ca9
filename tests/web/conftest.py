"""Every page is watched: a console error, a policy violation or a request beyond loopback fails its test."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.town import load_town

expect.set_options(timeout=30_000)

REPORT_VIOLATIONS = "addEventListener('securitypolicyviolation', (e) => console.error(e.violatedDirective))"


@pytest.fixture
def town(graph, client):
    load_town(graph)
    return client


@pytest.fixture
def errors():
    """What the console has complained of. A test that provokes a complaint takes it out."""
    return []


@pytest.fixture
def page(browser, errors):
    def refuse(route):
        errors.append(f"requested {route.request.url}")
        route.abort()

    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    context.add_init_script(REPORT_VIOLATIONS)
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    context.close()
    assert errors == []
