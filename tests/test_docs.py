"""The manual's examples run, and say what the product does."""

import json
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.support import EXAMPLE, ROOT, say, served
from venuerec.app.cli import COMMANDS
from venuerec.app.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", text_of(page), re.DOTALL)


def as_shown(actual, shown):
    """Cuts an answer down to the fields and digits that a page shows of it."""
    if isinstance(shown, dict):
        return {key: as_shown(actual[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [as_shown(*pair) for pair in zip(actual, shown, strict=True)]
    return round(actual, 3) if isinstance(shown, float) else actual


@pytest.fixture
def untrained(example, tmp_path):
    """The feed would take up a model that another test has trained."""
    with served(example.address, models=tmp_path) as client:
        yield client


@pytest.mark.parametrize("page", ["api.md", "feed.md", "recipes.md"])
def test_curl_examples(untrained, page):
    found = blocks(page)
    calls = [
        (text, after)
        for (_, text), after in zip(found, [*found[1:], ("", "")], strict=True)
        if "curl" in text
    ]
    assert len(calls) > (1 if page == "feed.md" else 10)
    for text, (language, shown) in calls:
        command = shlex.split(
            text.replace("\\\n", "").replace("localhost:8000", untrained.base_url.netloc.decode())
        )
        output = subprocess.check_output(
            [*command, "-sS", "--noproxy", "*", "-w", "\n%{http_code}"], encoding="utf-8"
        )
        body, _, status = output.rpartition("\n")
        if language == "json":
            assert as_shown(json.loads(body), json.loads(shown)) == json.loads(shown), text
        else:
            assert status == "204", text


def test_the_recipes_commands(example, api, cli):
    _, e_mail, sync = (text for _, text in blocks("recipes.md") if text.startswith("venuerec"))
    cli(*shlex.split(e_mail)[1:])
    assert "007,1,v10,Stadtgarten" in Path("lists.csv").read_text(encoding="utf-8")
    shutil.copy(EXAMPLE, "checkins.csv")
    for catalogue, closed in (("v05\nv10\nv11", False), ("v05\nv11", True)):
        Path("venues.csv").write_text(f"venue_id\n{catalogue}\n")
        assert " 0 loaded" in cli(*shlex.split(sync)[1:]).stdout
        assert api.get("/v1/venues/v10").json()["closed"] is closed


def browser_answers(driver):
    setting, *queries = [text for language, text in blocks("browser.md") if language == "cypher"]
    parameters = dict(re.findall(r"(\w+): '(\w+)'", setting))
    return [driver.execute_query(query, parameters).records for query in queries]


def test_browser_queries(example, api, driver):
    visits, neighbourhood, similar, paths, busiest, *_ = browser_answers(driver)
    assert {row["visit"].end_node["title"] for row in visits} >= {"Hauptbahnhof", "Café Löwenzahn"}
    assert {row["paths"][0].end_node["title"] for row in neighbourhood} == {"7", "12", "31"}
    answered = api.get("/v1/users/007/similar").json()["items"]
    assert [row.data() for row in similar] == [pytest.approx(user) for user in answered]
    assert {row["vote"].start_node["id"] for row in paths} == {"7", "12"}
    assert busiest[0]["visitors"] == 4


def test_browser_queries_with_feedback(example, api, driver):
    say(
        api,
        ("007", "v02", 1),
        ("007", "v02", 5),
        ("7", "v02", 4),
        ("7", "v10", "dislike"),
        ("12", "v10", "save"),
    )
    _, _, similar, paths, _, said, best, disliked = browser_answers(driver)
    answered = api.get("/v1/users/007/similar").json()["items"]
    assert [row.data() for row in similar] == [pytest.approx(user) for user in answered]
    assert [row["vote"].start_node["id"] for row in paths] == ["12"]
    assert [(row["venue"], row["said"], row["disliked"]) for row in said] == [
        ("Café Löwenzahn", ["rating"] * 2, False)
    ]
    assert [row.values() for row in best] == [["Café Löwenzahn", 4.5, 2]]
    assert [row.values() for row in disliked] == [["Stadtgarten", 1]]


def test_the_query_for_neighbours_pastes_into_browser(example, api, driver):
    text = (ROOT / "cypher/queries/neighbours/of_anyone.cypher").read_text(encoding="utf-8")
    parameters = driver.execute_query("RETURN " + re.search(r":param (.*)", text)[1]).records[0][0]
    users, similarities, _ = driver.execute_query(text, parameters).records[0]
    answered = api.get("/v1/users/007/similar").json()["items"]
    assert users == [user["user_id"] for user in answered] == ["7", "12"]
    assert similarities == pytest.approx([user["similarity"] for user in answered])


def test_every_setting_and_command_is_documented():
    page = text_of("settings.md").lower()
    assert not [name for name in Settings.model_fields if f"`{name}`" not in page]
    readme = PAGES[0].read_text(encoding="utf-8")
    assert not [name for name in COMMANDS if not re.search(rf"`(venuerec )?{name}\b", readme)]


def test_example_settings_are_valid():
    examples = [text for page in PAGES[1:] for language, text in blocks(page.name) if language == "toml"]
    assert examples
    for text in examples:
        Settings(**tomllib.loads(text))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
