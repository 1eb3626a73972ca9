"""Every page is watched: an error, a refusal, a policy violation or a request elsewhere fails its test."""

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
    """What has gone wrong on the page. A test that provokes a complaint takes it out."""
    return []


@pytest.fixture
def page(browser, errors):
    def refuse(route):
        errors.append(f"requested {route.request.url}")
        route.abort()

    def complain(message):
        # Only Chromium logs a refused request, so those are taken from the responses instead.
        if message.type == "error" and "responded with a status" not in message.text:
            errors.append(message.text)

    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    context.add_init_script(REPORT_VIOLATIONS)
    page = context.new_page()
    page.on("console", complain)
    page.on("response", lambda got: got.status >= 400 and errors.append(f"{got.status} from {got.url}"))
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    context.close()
    assert errors == []
