"""How it works: what lights up, and what the popups say."""

import pytest
from playwright.sync_api import expect

from tests.web.driving import choose, point_at, visit

LINES = "ann,cake\nann,tea\nbob,cake\nbob,tea\nbob,wine\ncy,wine"


@pytest.fixture
def walk(page, client):
    visit(page, client, "how-it-works", lines=LINES)
    return page


def cell(page, caption, row, column):
    return (
        page.get_by_role("grid", name=caption, exact=True)
        .locator("tbody tr")
        .nth(row)
        .locator("td")
        .nth(column)
    )


def weights(page):
    return page.get_by_role("grid", name="Weights").locator("tbody td:not(.verdict)")


def test_cells_and_lines_light_each_other(walk):
    cell(walk, "A", 1, 2).hover()
    expect(walk.locator(".copy .green")).to_have_text(["bob,wine"])
    point_at(walk, walk.locator(".copy div").nth(1))
    expect(cell(walk, "A", 0, 1)).to_have_class("green")

    cell(walk, "Co-occurrence", 0, 0).focus()
    for _ in range(2):
        walk.keyboard.press("ArrowRight")
    expect(walk.locator("td.yellow")).to_have_text(["1", "1", "0"])
    expect(walk.locator("td.blue")).to_have_text(["0", "1", "1"])
    expect(walk.locator("td.green")).to_have_text(["1"])
    expect(walk.locator(".copy :is(.yellow, .blue)")).to_have_text(["bob,cake", "bob,wine"])


def test_weights_follow_the_ticks_and_the_measure(walk):
    expect(weights(walk)).to_have_text(["2", "2", "1"])
    for item, verdict in enumerate(
        ["cake: Already seen", "tea: Recommended first", "wine: Outscored by tea"]
    ):
        weights(walk).nth(item).hover()
        expect(walk.get_by_role("tooltip")).to_contain_text(verdict)

    walk.get_by_role("checkbox", name="wine").press("Space")
    expect(weights(walk)).to_have_text(["3", "3", "3"])
    expect(walk.get_by_role("checkbox", name="wine")).to_be_focused()
    weights(walk).nth(1).hover()
    expect(walk.locator("td.yellow")).to_have_text(["2", "1"])
    expect(walk.locator("td.blue")).to_have_count(2)

    choose(walk, "Compare items by", "tanimoto")
    expect(weights(walk)).to_have_text(["1.33", "1.33", "1.33"])


def test_edits_are_explained_and_move_nothing(walk, errors):
    lines, remarks = walk.get_by_role("textbox"), walk.get_by_role("status")
    before = weights(walk).first.bounding_box()
    lines.fill(f"{LINES}\nbob")
    expect(remarks).to_contain_text("Line 7 lacks a user or an item")
    assert weights(walk).first.bounding_box() == before
    assert "422" in errors.pop()
    walk.keyboard.type(",ale")
    expect(weights(walk)).to_have_count(4)
    expect(walk.get_by_role("checkbox", name="cake")).to_be_checked()

    lines.fill("user,jam\nuser,cake\nuser,tea\nuser,jam,3")
    expect(remarks).to_have_text("Line 4 replaces line 1: the last of a repeated pair wins.")
    expect(walk.locator(".verdict")).to_have_text(["Already seen", "Recommended first", "Tied for first"])
    lines.fill("user,item\nann,jam")
    expect(remarks).to_have_text("Line 1 is read as headings.")
    walk.reload()
    expect(lines).to_have_value("user,item\nann,jam")
    walk.get_by_role("button", name="Start again").click()
    expect(weights(walk)).to_have_count(6)
