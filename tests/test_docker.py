"""The containers' own commands and environments, read from their files and run without Docker."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml
from tenacity import Retrying, stop_after_delay, wait_fixed

from tests.neo4j_server import neo4j_image
from venuerec.app.api.web.browser_link import browser_link
from venuerec.app.localdb.java import Neo4jPrograms
from venuerec.app.localdb.server import LocalServer
from venuerec.app.localdb.state import ServerState
from venuerec.app.settings import Settings

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
# As Compose reads it when no variable is set.
COMPOSE = re.sub(r"\$\{\w+:-(\w*)\}", r"\1", (ROOT / "docker-compose.yml").read_text())
SERVICES = yaml.safe_load(COMPOSE)["services"]


def instructions(name):
    return re.findall(rf"^{name} (.+)$", DOCKERFILE, flags=re.MULTILINE)


class Stack:
    """Stands in for the engine: volumes become folders, and addresses become free ones on loopback."""

    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.places = {"/opt/docker": (ROOT / "docker").as_posix(), "0.0.0.0": "127.0.0.1", "8000": self.port}
        for volume in ("secrets", "models"):
            (folder / volume).mkdir()
            self.places[f"/{volume}"] = (folder / volume).as_posix()

    def localise(self, text):
        return re.sub("|".join(map(re.escape, self.places)), lambda found: str(self.places[found[0]]), text)

    def start(self, service, command=None):
        command = command or SERVICES[service].get("command") or json.loads(*instructions("CMD"))
        variables = dict(line.split("=") for line in instructions("ENV"))
        variables |= SERVICES[service].get("environment", {})
        environment = os.environ | {name: self.localise(value) for name, value in variables.items()}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        words = [self.localise(word) for word in json.loads(*instructions("ENTRYPOINT")) + command]
        return subprocess.Popen(words, env=environment, cwd=self.folder, stdout=subprocess.PIPE, text=True)

    def run(self, service, command=None):
        process = self.start(service, command)
        return process.communicate()[0], process.returncode

    def read(self, path):
        return Path(self.localise(path)).read_text().strip()


@pytest.fixture
def stack(tmp_path):
    stack = Stack(tmp_path)
    assert stack.run("secrets") == ("", 0)
    return stack


@pytest.fixture
def database(stack):
    """A real server in the place of the neo4j service, with the password that service would be given."""
    username, password = stack.read(SERVICES["neo4j"]["environment"]["NEO4J_AUTH_FILE"]).split("/")
    server = LocalServer(stack.folder, Settings())
    with server.exclusively():
        ServerState(password=password).write(server.home / "server.json")
        server.start()
    try:
        assert server.address.username == username
        stack.places["bolt://neo4j:7687"] = server.address.uri
        yield server
    finally:
        server.stop(patience=0)


def test_the_stack_is_closed_to_the_network_and_runs_the_tested_neo4j():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert sorted(ports) == ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687", "127.0.0.1:8000:8000"]
    assert instructions("USER") == ["venuerec"]
    assert SERVICES["neo4j"]["image"] == neo4j_image()


def test_one_image_is_built_and_never_fetched():
    ours = [service for name, service in SERVICES.items() if name != "neo4j"]
    assert {(service["image"], service["pull_policy"]) for service in ours} == {("venuerec:local", "never")}
    assert [name for name, service in SERVICES.items() if "build" in service] == ["secrets"]


def test_the_link_leads_to_the_published_browser(monkeypatch):
    for name, value in SERVICES["api"]["environment"].items():
        monkeypatch.setenv(name, value)
    link = httpx.URL(browser_link(Settings(), "007"))
    assert (link.netloc, link.params["dbms"]) == (b"127.0.0.1:7474", "bolt://neo4j@127.0.0.1:7687")


def test_secrets_are_random_and_made_once(stack):
    secrets = [stack.read("/secrets/neo4j_auth"), stack.read("/secrets/api_key")]
    assert re.fullmatch(r"neo4j/([0-9a-f]{48}) (?!\1)[0-9a-f]{48}", " ".join(secrets))
    assert stack.run("secrets") == ("", 0)
    assert [stack.read("/secrets/neo4j_auth"), stack.read("/secrets/api_key")] == secrets


def test_neo4j_accepts_the_settings_of_its_container(tmp_path):
    settings = [
        f"{name.removeprefix('NEO4J_').replace('_', '.').replace('..', '_')}={value}"
        for name, value in SERVICES["neo4j"]["environment"].items()
        if value and not name.endswith("_FILE")
    ]
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "neo4j.conf").write_text("\n".join(settings))
    # Neo4j does not start if these add up to more than the machine has. Java fits an unset heap to it.
    assert [line for line in settings if "memory" in line] == ["server.memory.pagecache.size=512m"]
    # The image's first step, which fails on an unknown setting or a bad value.
    Neo4jPrograms(Settings()).set_initial_password(tmp_path, "long-enough")


def test_the_api_turns_healthy_and_serves_the_demo_to_the_holder_of_the_key(stack, database):
    stack.places["venuerec demo"] = "venuerec demo --users 50"
    _, *health_check = SERVICES["api"]["healthcheck"]["test"]
    key, _ = stack.run("api", ["cat", "/secrets/api_key"])
    route = f"http://127.0.0.1:{stack.port}/v1/users/newcomer/recommendations"
    assert stack.run("api", health_check)[1] != 0
    with stack.start("api") as api, httpx.Client(trust_env=False, timeout=30) as client:
        try:
            assert stack.run("demo")[1] == 0
            for attempt in Retrying(stop=stop_after_delay(60), wait=wait_fixed(0.2), reraise=True):
                with attempt:
                    assert stack.run("api", health_check)[1] == 0
                    answer = client.get(route, headers={"Authorization": f"Bearer {key.strip()}"})
                    assert answer.status_code != 503
            assert client.get(route).status_code == 401
        finally:
            api.terminate()
    assert len(answer.json()["items"]) == 10
    assert all(item["name"] for item in answer.json()["items"])
