"""A redraw takes nothing away: not the focus, typed text, a click, a zoom or an uploaded table."""

import re

from playwright.sync_api import expect

from tests.support import check_in
from tests.web.driving import (
    address,
    choose,
    enter,
    held,
    point_at,
    settled,
    switch_to,
    upload,
    visit,
    write,
)

TABLE = "name,kind,size,age\nAsh,tree,9,80\nElm,tree,8,60\nMoss,plant,1,2\nFern,plant,2,3\n"


def slow_click(page, element):
    """The press ends an edit, and the redraw has time to come before the release."""
    point_at(page, element)
    page.mouse.down()
    page.wait_for_timeout(400)
    page.mouse.up()


def test_a_click_that_ends_an_edit_counts_and_so_does_the_edit(page, town):
    visit(page, town, "similar", venue="s0")
    write(page.get_by_label("Similarity from"), "0.01")
    first = page.locator(".ranking a").first
    name = first.inner_text()
    slow_click(page, first)
    expect(page.locator(".subject h2")).to_have_text(name)

    switch_to(page, "matrix")
    write(page.get_by_label("Category"), "Bookstore")
    slow_click(page, page.locator(".side tbody a").first)
    assert {"category", "sort"} <= address(page).keys()


def test_typing_and_the_table_outlast_redraws_other_views_and_the_dark(page, client):
    visit(page, client, "map", source="table")
    upload(page, "trees.csv", TABLE)
    size, age = (page.get_by_label(f"The weight of {name}") for name in ("size", "age"))
    write(size, "3")
    with held(page, "similarity/map"):
        size.press("Tab")
        age.focus()
        age.press("End")
        age.press("2")
    settled(page)
    page.keyboard.type("5")
    expect(age).to_have_value("125")

    ink = page.locator(".textpoint text").first
    light = ink.get_attribute("style")
    page.emulate_media(color_scheme="dark")
    expect(ink).not_to_have_attribute("style", light)
    expect(age).to_be_focused()
    page.keyboard.press("Enter")

    switch_to(page, "how-it-works")
    switch_to(page, "map")
    expect(page.locator(".plots .point")).to_have_count(4)
    expect(size).to_have_value("3")
    expect(age).to_have_value("125")


def test_the_list_is_read_again_and_the_map_stays_where_it_was_put(page, town):
    visit(page, town, "recommendations", user="ann")
    listed = page.locator(".entry strong")
    expect(listed.filter(has_text="Pizza Place")).to_have_count(1)
    check_in(town, "ann", "4a43c0aef964a520c6a61fe3")
    enter(page.get_by_role("combobox", name="User"), "ann")
    expect(listed.filter(has_text="Pizza Place")).to_have_count(0)

    scale = page.locator(".leaflet-control-scale-line")
    before = scale.inner_text()
    for _ in range(2):
        page.get_by_role("button", name="Zoom out").click()
    expect(scale).not_to_have_text(before)
    zoomed = scale.inner_text()
    enter(page.get_by_label("Category"), "Coffee Shop")
    expect(listed).to_have_text(["Bean"] * 3)
    settled(page)
    assert scale.inner_text() == zoomed


def test_each_of_two_lists_draws_its_own_reasons(page, town):
    visit(page, town, "recommendations", user="ann", compare="popular", n=50)
    first, second = (
        side.locator(".entry", has_text="Pizza Place") for side in page.locator(".lists section").all()
    )
    reasons = page.locator(".anchor .visited.lit")
    first.click()
    expect(reasons).not_to_have_count(0)
    second.click()
    expect(second).to_have_attribute("aria-pressed", "true")
    expect(first).to_have_attribute("aria-pressed", "false")
    expect(reasons).to_have_count(0)

    choose(page, "Compare with", "")
    settled(page)
    page.locator(".anchor .first", has_text=re.compile("^40$")).dispatch_event("click")
    expect(page.locator(".entry").nth(39)).to_be_in_viewport()
