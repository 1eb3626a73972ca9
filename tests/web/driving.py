"""Ways to work the explorer as a person does."""

import re
from contextlib import contextmanager
from itertools import combinations
from urllib.parse import parse_qs, urlencode

from playwright.sync_api import expect

VIEWS = ["recommendations", "feed", "similar", "matrix", "map", "how-it-works", "overview"]


def visit(page, client, view, **parameters):
    page.goto("about:blank")
    page.goto(f"{client.base_url.join('/')}#/{view}?{urlencode(parameters, doseq=True)}")
    settled(page)


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def address(page):
    return parse_qs(page.evaluate("location.hash").partition("?")[2])


@contextmanager
def held(page, pattern):
    """A slow service: the requests that match, at least one, go out only when the block ends."""
    routes, holding = [], True
    page.route(re.compile(pattern), lambda route: routes.append(route) if holding else route.continue_())
    with page.expect_request(re.compile(pattern)):
        yield
    holding = False
    for route in routes:
        route.continue_()


def upload(page, name, content):
    content = content if isinstance(content, bytes) else content.encode()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Table", exact=True).set_input_files(file)


def switch_to(page, view):
    link = page.locator(f"nav a[data-view='{view}']")
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    settled(page)


def choose(page, label, value):
    page.get_by_role("combobox", name=label, exact=True).select_option(value)


def write(control, text):
    """With real keys, since Firefox reports no change for text that a script has put in."""
    control.press("ControlOrMeta+a")
    control.press("Delete")
    control.press_sequentially(text)


def enter(control, text):
    write(control, text)
    control.press("Enter")


def point_at(page, element, across=0.5, down=0.5):
    """Charts and canvases listen on a layer of their own, so the pointer goes to a place, not an element."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    page.mouse.move(box["x"] + box["width"] * across, box["y"] + box["height"] * down)
    return page.get_by_role("tooltip")


def click_here(page):
    page.mouse.down()
    page.mouse.up()


def names(client, path, **parameters):
    items = client.get(path, params=parameters).json()["items"]
    assert items
    return [item["title"] for item in items]


def boxes(elements):
    return elements.evaluate_all("all => all.map((each) => each.getBoundingClientRect().toJSON())")


def overlapping(elements, slack):
    def depth(a, b, start, end):
        return min(a[end], b[end]) - max(a[start], b[start])

    return [
        (a, b)
        for a, b in combinations(boxes(elements), 2)
        if min(depth(a, b, "left", "right"), depth(a, b, "top", "bottom")) > slack
    ]
