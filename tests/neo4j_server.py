"""A pytest plugin: a throwaway Neo4j, a real browser, and none of the user's own settings."""

import os
import secrets
from contextlib import closing

import docker
import pytest
from playwright.sync_api import sync_playwright

from run import installed_chromium
from venuerec.app.localdb.jars import pinned_jars
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address

# They only say where Neo4j's jars come from, and a machine behind a mirror has no other way to get them.
KEPT_VARIABLES = {"VENUEREC_CACHE", "VENUEREC_MAVEN_MIRROR"}
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def neo4j_image():
    (version,) = (jar.version for jar in pinned_jars() if (jar.group, jar.artifact) == ("org.neo4j", "neo4j"))
    return f"neo4j:{version}-community"


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test, nor a command that it runs, can reach the user's server, data or settings file."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "config.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - KEPT_VARIABLES:
            if name.upper().startswith(("NEO4J_", "VENUEREC_")):
                patch.delenv(name)
        patch.setenv("VENUEREC_CONFIG", str(folder / "config.toml"))
        patch.setenv("VENUEREC_HOME", str(folder / "home"))
        patch.setenv("VENUEREC_AUTO_TRAIN", "false")  # a test that wants training asks for it
        yield


def docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.info()["OSType"] == "linux"
    except (docker.errors.DockerException, OSError):
        return False


@pytest.fixture(scope="session")
def neo4j_address(isolated_environment):
    if docker_answers():
        from testcontainers.community.neo4j import Neo4jContainer

        password = secrets.token_hex(16)
        with Neo4jContainer(neo4j_image(), username="neo4j", password=password) as container:
            yield Address(container.get_connection_url(), "neo4j", password)
    else:
        with scratch_server(Settings()) as server:
            yield server.address


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright runs, its thread can start no other event loop."""
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):  # an ordinary build, driven through WebDriver BiDi
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            launched = playwright.chromium.launch(executable_path=installed_chromium(), args=QUIET_CHROMIUM)
        yield launched
        launched.close()
