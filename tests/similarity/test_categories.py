"""A catalogue so small that nearly every venue has a category of its own."""

from tests.support import ids, load_text, totals


def test_categories_that_mostly_differ_are_still_compared(graph, client):
    known = {f"v{number}": f"Kind {number}" for number in range(12)}
    venues = "".join(f"{venue},{category}\n" for venue, category in (known | {"new": "Kind 3"}).items())
    load_text(graph, totals({"ann": list(known)}), venues="venue_id,category\n" + venues)
    assert ids(client.get("/v1/venues/new/similar").json()["items"]) == ["v3"]
    category = client.get("/v1/similarity/map?measure=overlap").json()["columns"][0]
    assert (category["name"], category["type"]) == ("category", "label")
