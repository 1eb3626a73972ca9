"""No dead ends: advice names a control that is on the page, or the command that helps."""

from io import BytesIO

import pandas as pd
from playwright.sync_api import expect

from tests.support import served
from tests.web.driving import VIEWS, choose, enter, settled, switch_to, upload, visit


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def refusal(page, errors):
    alert = page.get_by_role("alert")
    expect(alert).to_be_visible()
    assert "422" in errors.pop()
    assert "--" not in alert.inner_text()
    return alert


def workbook(**sheets):
    file = BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, rows in sheets.items():
            pd.DataFrame({"x": range(rows), "y": range(rows)}).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_every_refused_table_has_a_way_out(page, client, errors, tmp_path):
    points = page.locator(".plots .point")
    visit(page, client, "map", source="table")
    upload(page, "two.xlsx", workbook(Cafés=3, Bars=4))
    expect(refusal(page, errors)).to_contain_text("several sheets")
    press(page, "Sheet Bars")
    expect(points).to_have_count(4)

    upload(page, "towns.csv", 'town,people\nA,"1,200"\nB,"3,400"\nC,900\n')
    refusal(page, errors)
    press(page, "Decimal point (1.5)")
    expect(points).to_have_count(3)
    choose(page, "Colour by", "people")
    expect(page.locator(".legend")).to_have_text("9003400")

    rows = "\n".join(
        f"{seats},{grade}"
        for seats, grade in zip(["tbd", *range(5)], ["2nd", "1st", "10th"] * 2, strict=True)
    )
    file = tmp_path / "seats.csv"
    file.write_text(f"seats,grade\n{rows}")
    page.get_by_label("Table", exact=True).set_input_files(file)
    refusal(page, errors)
    press(page, "Read seats as labels")
    expect(points).to_have_count(6)

    choose(page, "The type of grade", "ordered")
    expect(page.get_by_label("The order of grade")).to_have_value("1st, 2nd, 10th")
    enter(page.get_by_label("The order of grade"), "10th, 2nd")
    expect(refusal(page, errors)).to_contain_text("1st")
    enter(page.get_by_label("The order of grade"), "10th, 2nd, 1st")
    choose(page, "Colour by", "grade")
    expect(page.locator(".legend li")).to_have_text(["●10th", "■2nd", "◆1st"])

    choose(page, "The type of seats", "number")
    refusal(page, errors)
    file.write_text(f"seats,grade\n{rows.replace('tbd', '7')}\n8,1st")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose the corrected file")
    chooser.value.set_files(file)
    expect(points).to_have_count(7)


def test_an_empty_database_names_the_command_for_its_dataset(page, graph):
    with served(graph.address, dataset="trial") as client:
        visit(page, client, "how-it-works", source="graph")
        for view in VIEWS:
            switch_to(page, view)
            expect(page.locator("main")).to_contain_text("venuerec load FILE --dataset trial")
            expect(page.locator("main")).not_to_contain_text("Loosen")
        switch_to(page, "recommendations")
        page.get_by_text("Your own").click()
        settled(page)
        expect(page.locator(".subject")).to_contain_text("Nothing is loaded")
        page.goto("about:blank")


def test_part_of_a_category_will_do_and_travel_is_explained(page, town):
    visit(page, town, "recommendations", user="ann")
    listed, category = page.locator(".entry strong"), page.get_by_label("Category")
    for text, titles in {"coffee": ["Bean"] * 3, "Pizza": ["Pizza Place"], "Hotel": ["Grand"]}.items():
        enter(category, text)
        expect(listed).to_have_text(titles)
    enter(category, "Bokstore")
    expect(page.locator(".ranking")).to_contain_text("Did you mean 'Bookstore'?")
    press(page, "Any category")
    expect(listed).to_have_count(10)

    page.get_by_text("Your own").click()
    enter(page.get_by_role("combobox", name="Add a venue"), "Grand")
    expect(page.locator(".subject")).to_contain_text("the list ignores Grand")


def test_similar_venues_say_what_cut_them(page, town, errors):
    visit(page, town, "similar", venue="s0", measure="cosine")
    rows = page.locator(".ranking tbody tr")
    expect(page.locator(".ranking")).to_contain_text("These are the first 40")
    press(page, "Show 100")
    expect(page.locator(".ranking footer")).to_be_hidden()

    items = town.get("/v1/venues/s0/similar?n=100&measure=cosine").json()["items"]
    rounded_up = next(round(each, 3) for item in items if round(each := item["similarity"], 3) > each)
    enter(page.get_by_label("Similarity from"), str(rounded_up))
    expect(rows).to_have_count(sum(round(item["similarity"], 3) >= rounded_up for item in items))

    page.evaluate("location.hash = '#/similar?venue=gone'")
    press(page, "Reset this view")
    expect(rows).to_have_count(40)
    assert {"404" in error for error in errors} == {True}
    errors.clear()
