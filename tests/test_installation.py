"""Installed from a wheel or from git, the product runs with no checkout, beside someone else's `app`."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import EXAMPLE, ROOT, environment, recommended, serving_process

pytestmark = pytest.mark.long

PACKAGES = ("app", "cypher", "domain", "loaders")


def run(*command, env=None):
    result = subprocess.run(command, env=os.environ | (env or {}), capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def pip(python, *arguments):
    run(python, "-m", "pip", *arguments, "--quiet", "--disable-pip-version-check")


@pytest.fixture(params=["wheel", "git"])
def venuerec(request, tmp_path, monkeypatch):
    """The installed command. The variable INSTALL_PYTHON names another Python to install it for."""
    folder = tmp_path / "environment"
    python = folder / "bin" / "python"
    run(os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", folder)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
    pip(python, "install", "--no-compile", source)

    project = tmp_path / "project"
    for package in PACKAGES:
        (project / package).mkdir(parents=True)
        (project / package / "__init__.py").write_text("raise SystemExit('The wrong package was imported.')")
    monkeypatch.chdir(project)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    yield folder / "bin" / "venuerec"
    shutil.rmtree(folder)


def test_the_demo_a_load_training_and_the_pages(venuerec, graph, browser, tmp_path):
    def visit_pages(client):
        page, failures = browser.new_page(), []
        page.on("pageerror", failures.append)
        page.on("response", lambda response: response.ok or failures.append(response.url))
        for path in ("/", "/docs"):
            page.goto(str(client.base_url.join(path)), wait_until="networkidle", timeout=120_000)
            page.get_by_text("venuerec").first.wait_for(timeout=120_000)
        page.close()
        assert not failures

    log, home = tmp_path / "log", {"VENUEREC_HOME": str(tmp_path / "home")}
    with serving_process(log, "demo", "--users", "100", env=home, program=venuerec) as (_, client):
        user = re.search(r"Recommended for (\S+):", log.read_text(encoding="utf-8"))[1]
        assert recommended(client, user)[0]["source"] == "cosine"
        visit_pages(client)

    variables = home | environment(graph.address)
    run(venuerec, "load", EXAMPLE, env=variables)
    trained = json.loads(run(venuerec, "train", "--json", env=variables))["items"]
    assert trained
    with serving_process(log, "serve", "--workers", "2", env=variables, program=venuerec) as (_, client):
        for model in trained:
            assert recommended(client, "007", strategy=model["strategy"])[0]["source"] == model["strategy"]
        visit_pages(client)
