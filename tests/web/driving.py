"""Ways to work the explorer as a person does."""

from urllib.parse import urlencode

from playwright.sync_api import expect

VIEWS = ["recommendations", "similar", "matrix", "map", "how-it-works", "overview"]


def visit(page, client, view, **parameters):
    page.goto("about:blank")
    page.goto(f"{client.base_url.join('/')}#/{view}?{urlencode(parameters, doseq=True)}")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def switch_to(page, view):
    link = page.locator(f"nav a[href='#/{view}']")
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def choose(page, label, value):
    page.get_by_role("combobox", name=label, exact=True).select_option(value)


def enter(control, text):
    control.fill(text)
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
    return [item["name"] for item in items]
