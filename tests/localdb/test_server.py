"""The local server's life, with real processes."""

import json
import os
import signal
import socket
import stat
import sys
import time
from pathlib import Path

import psutil
import pytest
from neo4j.exceptions import ServiceUnavailable

from tests.localdb.conftest import HOLD, python, query, venuerec
from venuerec.app import progress
from venuerec.app.cli import terminal
from venuerec.app.database import reach_database
from venuerec.app.localdb.configuration import Memory, choose_memory
from venuerec.app.localdb.process import find_server, home_argument, is_alive
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address
from venuerec.cypher.driver_errors import explain

SCRATCH = """
import sys
from venuerec.app.localdb.scratch import scratch_server
from venuerec.app.settings import Settings

with scratch_server(Settings()) as server:
    print(server.process().pid, server.home.parent, flush=True)
    sys.stdin.read()
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def kill_while_creating(server, path):
    with python(server, HOLD) as command:
        wait_until((server.home / "data" / path).exists)
        command.kill()
        server.process().kill()


def test_two_commands_share_one_server_which_outlives_the_one_that_started_it(server):
    server.stop()
    with python(server, HOLD, LC_ALL="C") as first:
        wait_until(server.process)
        with python(server, HOLD) as second:
            assert first.stdout.readline() == second.stdout.readline() == f"{server.address.uri}\n"
            pid = server.process().pid
            if sys.platform != "win32":
                os.killpg(first.pid, signal.SIGINT)
            assert "keeps running, because it is in use" in first.communicate()[1]
            assert server.used_by_others()
            second.kill()
    assert not server.used_by_others()
    assert server.process().pid == pid
    assert query(server.address, "RETURN 1") == [(1,)]


def test_a_crash_a_reused_pid_and_a_busy_port_lose_nothing(running):
    query(running.address, "CREATE (:Survivor)")
    before = running.state
    running.stop(patience=0)
    with python(running, "input()") as bystander, socket.create_server(("127.0.0.1", before.bolt_port)):
        before.model_copy(update={"pid": bystander.pid}).write(running.home / "server.json")
        assert "not running" in venuerec(running, "db", "stop").stderr
        with python(running, HOLD) as command:
            assert command.stdout.readline().strip() not in ("", before.address.uri)
            assert query(running.address, "MATCH (n:Survivor) DELETE n RETURN count(n)") == [(1,)]
            if sys.platform != "win32":
                command.terminate()
                command.wait()
        assert bystander.poll() is None
    assert running.process() is None, "the command that started it, and was alone, stops it"
    assert (running.state.http_port, running.state.password) == (before.http_port, before.password)


def test_a_one_off_command_leaves_the_server_running_and_says_so(server, capsys):
    server.stop()
    with progress.reporting_to(terminal), reach_database(server.settings) as address:
        pass
    assert "Stop it with `venuerec db stop`" in capsys.readouterr().err
    assert "Run `venuerec db start`" in str(explain(ServiceUnavailable(), address))
    with reach_database(server.settings, stop_if_started=True):
        pass
    status = json.loads(venuerec(server, "db", "status", "--json").stdout)
    assert Address(status["uri"], status["username"], status["password"]) == address
    assert status["pid"] == server.process().pid
    assert address.password not in venuerec(server, "db", "status").stdout
    assert address.password in venuerec(server, "db", "browser", "--no-open").stdout


def test_the_server_is_private(running):
    process, password = running.process(), running.address.password
    listening = {c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
    assert password not in str([process.cmdline(), process.environ()])
    files = (path for path in running.home.rglob("*") if path.is_file() and "lock" not in path.name)
    assert [path.name for path in files if password.encode() in path.read_bytes()] == ["server.json"]
    if sys.platform != "win32":
        assert stat.S_IMODE(running.home.stat().st_mode) == 0o700
        assert stat.S_IMODE((running.home / "server.json").stat().st_mode) == 0o600


def test_reaching_a_running_server_imports_nothing_heavy(running):
    modules, _ = python(running, HOLD + "print(*sys.modules)").communicate()
    assert "venuerec.app.database" in modules.split()
    assert not {"jgo", "pandas", "neo4j", "venuerec.app.localdb.jars"} & set(modules.split())


def test_neo4j_browser_signs_in_and_draws_and_reaches_nothing_outside(running, browser):
    page = browser.new_page()
    asked, forbidden = set(), set()
    page.on("request", lambda request: asked.add(request.url))
    page.on("websocket", lambda websocket: asked.add(websocket.url))
    page.on("requestfailed", lambda request: request.failure == "csp" and forbidden.add(request.url))
    page.goto(running.browser_url)
    page.get_by_test_id("password").fill(running.address.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").wait_for()
    page.get_by_text(":style {").first.wait_for()
    page.locator("#monaco-main-editor").click()
    page.keyboard.insert_text("CREATE (n:Venue:Drawn {name: 'Named', title: 'Café'}) RETURN n")
    page.keyboard.press("ControlOrMeta+Enter")
    page.locator("svg g.node", has_text="Café").wait_for()
    page.close()
    assert query(running.address, "MATCH (n:Drawn) DELETE n RETURN count(n)") == [(1,)]
    assert {url.split("/")[2].partition(":")[0] for url in asked - forbidden} == {"127.0.0.1"}


def test_with_a_uri_no_local_server_is_touched(tmp_path):
    settings = Settings(home=tmp_path, neo4j_uri="bolt://db.example:7687", neo4j_password="secret")
    with reach_database(settings) as address:
        assert address == Address("bolt://db.example:7687", "neo4j", "secret", database=None)
    assert not list(tmp_path.iterdir())


def test_status_and_stop_before_any_start_create_nothing(unstarted):
    status = json.loads(venuerec(unstarted, "db", "status", "--json").stdout)
    assert (status["running"], status["pid"], status["uri"]) == (False, None, None)
    assert venuerec(unstarted, "db", "stop").returncode == 0
    assert not list(unstarted.settings.home.iterdir())


def test_memory_follows_the_machine_and_the_data_unless_set():
    assert Memory.suited_to(machine=2048, store=0) == Memory(heap=512, page_cache=128)
    assert Memory.suited_to(machine=24_000, store=0) == Memory(heap=2000, page_cache=1500)
    assert Memory.suited_to(machine=24_000, store=3000) == Memory(heap=3000, page_cache=4500)
    assert Memory.suited_to(machine=24_000, store=90_000) == Memory(heap=4000, page_cache=8000)
    assert choose_memory(0, Settings(heap_mb=700, page_cache_mb=90)) == Memory(heap=700, page_cache=90)


@pytest.mark.long
@pytest.mark.parametrize("path", ["databases/system/neostore", "transactions/system", "databases/neo4j"])
def test_a_kill_during_the_first_start_does_no_lasting_harm(unstarted, path):
    kill_while_creating(unstarted, path)
    unstarted.start()
    assert query(unstarted.address, "CREATE (n) RETURN count(n)") == [(1,)]


@pytest.mark.long
def test_a_lost_password_is_replaced_and_the_graph_kept(unstarted):
    unstarted.start()
    query(unstarted.address, "CREATE (:Survivor)")
    (unstarted.home / "server.json").write_text("{")
    assert unstarted.start()
    assert query(unstarted.address, "MATCH (n:Survivor) RETURN count(n)") == [(1,)]


@pytest.mark.long
def test_a_server_that_cannot_start_is_explained(unstarted):
    result = venuerec(unstarted, "db", "start", VENUEREC_HEAP_MB=str(2**40))
    assert result.returncode == 1
    assert "did not start" in result.stderr
    assert str(unstarted.log) in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.long
def test_a_scratch_server_is_gone_after_an_error_or_a_kill(unstarted):
    with pytest.raises(ZeroDivisionError), scratch_server(Settings()) as scratch:
        print(1 / 0)
    assert scratch.process() is None
    assert not scratch.home.parent.exists()

    with python(unstarted, SCRATCH) as command:
        pid, folder = command.stdout.readline().strip().split(" ", 1)
        process = psutil.Process(int(pid))
        command.kill()
    wait_until(lambda: not Path(folder).exists())
    assert not is_alive(process)


@pytest.mark.parametrize("error", [SystemError, OSError, psutil.AccessDenied])
def test_a_process_whose_command_line_cannot_be_read_is_passed_over(error, monkeypatch, tmp_path):
    def cmdline(process):
        if process.pid != os.getpid():
            raise error
        return [home_argument(tmp_path)]

    monkeypatch.setattr(psutil.Process, "cmdline", cmdline)
    assert find_server(tmp_path, os.getppid()).pid == os.getpid()
