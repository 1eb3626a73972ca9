"""Downloads, against a Maven mirror on loopback that can be told to misbehave."""

import hashlib
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from venuerec.app.localdb.jars import Jar, pinned_jars, provide_jars
from venuerec.domain.errors import UnavailableError

CONTENT = {"core-1.0.jar": b"core" * 9000, "native-2.1-linux.jar": b"native" * 9000}
JARS = [
    Jar(hashlib.sha256(CONTENT["core-1.0.jar"]).hexdigest(), "org.example", "core", "1.0"),
    Jar(hashlib.sha256(CONTENT["native-2.1-linux.jar"]).hexdigest(), "org.example", "native", "2.1", "linux"),
]


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        if name not in CONTENT:
            return self.send_error(404)
        self.server.asked.append(self.path)
        fault = self.server.faults.pop() if self.server.faults and name == "core-1.0.jar" else None
        if fault == "missing":
            return self.send_error(404)
        body = CONTENT[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write({"cut": body[:20_000], "altered": body[::-1], None: body}[fault])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.asked, server.faults = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/maven/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(library):
    return {path.name: path.read_bytes() for path in library.iterdir()}


def test_jars_are_fetched_once_however_many_ask(mirror, tmp_path):
    with ThreadPoolExecutor() as pool:
        (library,) = set(pool.map(lambda _: provide_jars(JARS, tmp_path, mirror.url), range(3)))
    assert provide_jars(JARS, tmp_path, mirror.url) == library
    assert contents(library) == CONTENT
    assert sorted(mirror.asked) == [
        "/maven/org/example/core/1.0/core-1.0.jar",
        "/maven/org/example/native/2.1/native-2.1-linux.jar",
    ]


def test_an_interrupted_or_altered_download_is_tried_again(mirror, tmp_path):
    mirror.faults = ["cut", "altered"]
    assert contents(provide_jars(JARS, tmp_path, mirror.url)) == CONTENT
    assert not mirror.faults


@pytest.mark.parametrize("damaged", [b"", b"core" * 10, b"eroc" * 9000], ids=["empty", "partial", "corrupt"])
def test_only_a_damaged_jar_is_fetched_again(mirror, tmp_path, damaged):
    library = provide_jars(JARS, tmp_path, mirror.url)
    (library / "core-1.0.jar").write_bytes(damaged)
    mirror.asked.clear()
    assert contents(provide_jars(JARS, tmp_path, mirror.url)) == CONTENT
    assert mirror.asked == ["/maven/org/example/core/1.0/core-1.0.jar"]


@pytest.mark.parametrize(("fault", "cause"), [("altered", "checksum is wrong"), ("missing", "not there")])
def test_a_lasting_fault_is_explained_and_the_next_run_goes_on(mirror, tmp_path, fault, cause):
    mirror.faults = [fault] * 4
    with pytest.raises(UnavailableError, match=rf"core-1\.0\.jar.*{cause}") as failure:
        provide_jars(JARS, tmp_path, mirror.url.replace("//", "//ada:hunter2@"))
    assert "hunter2" not in str(failure.value)
    assert [path.name for path in tmp_path.rglob("*.jar")] == ["native-2.1-linux.jar"]
    assert contents(provide_jars(JARS, tmp_path, mirror.url)) == CONTENT


def test_every_pinned_jar_has_a_checksum_and_a_name_of_its_own():
    jars = pinned_jars()
    assert len({jar.filename for jar in jars}) == len(jars) > 200
    assert all(re.fullmatch("[0-9a-f]{64}", jar.sha256) for jar in jars)
