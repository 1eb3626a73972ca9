"""The explorer on a city that has feedback and not one check-in."""

from playwright.sync_api import expect

from tests.support import load_files, say
from tests.web.driving import VIEWS, names, visit
from venuerec.app.demo.city import generate_city


def test_every_view_works_without_checkins(page, graph, api, tmp_path):
    city = generate_city(200, venues=60)
    city.write_venues(tmp_path / "venues.csv")
    load_files(graph, venues=[tmp_path / "venues.csv"])
    rows = city.feedback.query("kind != 'shown'").itertuples(index=False)
    say(api, *((user, venue, value if kind == "rating" else kind) for user, venue, kind, value, *_ in rows))
    for view in VIEWS:
        visit(page, api, view)
        expect(page.locator("main .problem p, main .empty:has-text('Nothing is loaded')")).to_have_count(0)
    expect(page.locator(".totals")).to_contain_text("Pairs with feedback")

    user = city.feedback["user_id"].mode()[0]
    visit(page, api, "recommendations", user=user)
    expect(page.locator(".entry strong")).to_have_text(names(api, f"/v1/users/{user}/recommendations"))
    expect(page.locator("main")).to_contain_text("and feedback on")
