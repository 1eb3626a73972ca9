"""Nothing covers, crowds out or misnames anything else."""

from playwright.sync_api import expect

from tests.web.driving import boxes, choose, overlapping, switch_to, upload, visit
from tests.web.town import UNNAMED


def test_pins_lie_apart_and_fit_shows_them_all(page, town):
    visit(page, town, "recommendations", user="ann")
    expect(page.locator("main")).not_to_contain_text(UNNAMED)
    assert not overlapping(page.locator(".anchor .first"), slack=6)  # the corners of a disc's box are empty
    assert not overlapping(page.locator(".map :is(.canvas, .legend, .tools)"), slack=0)

    expect(page.locator(".map")).to_contain_text("1 out of view")
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".map")).not_to_contain_text("out of view")
    (canvas,) = boxes(page.locator(".map .canvas"))
    for pin in boxes(page.locator(".anchor .pin")):
        assert canvas["left"] < pin["left"] < canvas["right"]
        assert canvas["top"] < pin["top"] < canvas["bottom"]


def test_the_matrix_and_the_map_name_what_there_is_room_for(page, town):
    page.set_viewport_size({"width": 1100, "height": 700})
    visit(page, town, "matrix", n=100)
    rows = page.locator(".ytick text")
    assert 10 < rows.count() < 48
    assert not overlapping(rows, slack=2)
    names = page.locator(".side h2, .side tbody a").all_inner_texts()
    assert len(set(names)) == len(names)
    assert "Bean 2, near Shop s16" in names
    page.get_by_role("button", name="Zoom in").click()
    expect(rows).to_have_count(25)  # each of the first half, which ends within a row

    switch_to(page, "map")
    page.get_by_text("Your table").click()
    spellings = ["Pub,wifi|bar", "pub,bar|wifi", "PUB,wifi|bar", "Café,wifi", "Café,garden|wifi"]
    rows = (f"A long name {n},{spellings[n % 5]},{n // 5 * (n % 5 > 2)}" for n in range(25))
    upload(page, "pubs.csv", "\n".join(["name,kind,tags,age", *rows]))
    expect(page.locator(".legend li")).to_have_text(["●Pub", "■Café"])
    labels = page.locator(".textpoint text:not(.crowded)")
    expect(labels.first).to_have_text("A long name 0 +14")
    assert not overlapping(labels, slack=2)
    choose(page, "Colour by", "tags")
    expect(page.locator(".legend li")).to_have_text(["●wifi, bar", "■wifi", "◆garden, wifi"])
