"""What all benchmarks share: a Neo4j of their own, services beside it, and the report."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import neo4j
import psutil

from benchmarks.client import Connection
from benchmarks.datasets import Files, files_of
from venuerec.app.database import local_server
from venuerec.app.localdb.server import LocalServer
from venuerec.app.settings import Settings

FOLDER = Path(__file__).parent
VENUEREC = str(Path(sys.executable).with_name("venuerec"))
TUTORIAL = (FOLDER / "tutorial.cypher").read_text()


@dataclass(frozen=True)
class Database:
    """A running local dataset."""

    server: LocalServer
    driver: neo4j.Driver
    environment: dict[str, str]

    def ask(self, query: str, **parameters: object) -> list[neo4j.Record]:
        return self.driver.execute_query(query, parameters, database_="neo4j").records

    def users_by_history(self) -> list[str]:
        """The lightest first."""
        return [row[0] for row in self.ask("MATCH (u:User) RETURN u.id ORDER BY COUNT { (u)-->() }, u.id")]

    def venues_by_crowd(self) -> list[str]:
        """The most visited first."""
        return [
            row[0] for row in self.ask("MATCH (v:Venue) RETURN v.id ORDER BY COUNT { (v)<--() } DESC, v.id")
        ]

    def command(self, *arguments: str) -> float:
        """Runs `venuerec`, and returns the seconds that it took."""
        started = time.perf_counter()
        done = subprocess.run([VENUEREC, *arguments], env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return time.perf_counter() - started

    def watched_command(self, *arguments: str) -> tuple[float, int]:
        """The same, with the most bytes that its own process held."""
        with ThreadPoolExecutor(1) as thread:
            running, peak = thread.submit(self.command, *arguments), 0
            while not wait([running], timeout=0.1).done:
                for child in psutil.Process().children():
                    with suppress(psutil.Error):
                        peak = max(peak, child.memory_info().rss if VENUEREC in child.cmdline() else 0)
            return running.result(), peak

    @contextmanager
    def product(self, **settings: object) -> Iterator["Running"]:
        settings = {"auto_train": False} | settings
        variables = {f"VENUEREC_{name.upper()}": str(value) for name, value in settings.items()}
        with _running([VENUEREC, "serve"], self.environment | variables) as running:
            yield running

    @contextmanager
    def baselines(self) -> Iterator["Running"]:
        address = self.server.address
        variables = {"NEO4J_URI": address.uri, "NEO4J_PASSWORD": address.password}
        command = [sys.executable, "-m", "uvicorn", "benchmarks.baselines:app", "--no-access-log"]
        with _running(command, self.environment | variables) as running:
            yield running


@dataclass(frozen=True)
class Running:
    port: int
    pid: int


@dataclass
class Bench:
    data: Path
    scratch: Path

    def files(self, name: str) -> Files:
        return files_of(name, self.data, self.scratch)

    @contextmanager
    def database(self, name: str, *, loaded: bool = True, copy: str = "") -> Iterator[Database]:
        """Only one runs at a time. Its data is kept for the next benchmark; a writer names a `copy`."""
        settings = Settings(home=self.scratch, dataset=name + copy)
        server = local_server(settings)
        server.start()
        ours = {"VENUEREC_HOME": str(self.scratch), "VENUEREC_DATASET": settings.dataset, "NEO4J_URI": ""}

        def connected() -> Database:
            auth = server.address.username, server.address.password
            driver = neo4j.GraphDatabase.driver(
                server.address.uri, auth=auth, notifications_min_severity="OFF"
            )
            return Database(server, driver, os.environ | ours)

        try:
            done = settings.dataset_folder / "loaded"
            if loaded and not done.exists():
                connected().command("load", *self.files(name).arguments())
                done.touch()
            database = connected()
            with database.driver:
                yield database
        finally:
            server.stop()

    def report(
        self, what: str, ours: str, baseline: str = "", ratio: float | None = None, target: str = ""
    ) -> None:
        """A target reads like `>= 2` or `<= 1.5`."""
        verdict = ""
        if ratio is not None and target:
            sign, bound = target.split()
            verdict = (
                "met" if (ratio >= float(bound) if sign == ">=" else ratio <= float(bound)) else "MISSED"
            )
        shown = "" if ratio is None else f"{ratio:.2f}"
        print(f"| {what} | {ours} | {baseline} | {shown} | {target} | {verdict} |", flush=True)

    def table(self, corner: str, columns: Sequence[str], rows: dict[str, list[str]]) -> None:
        lines = [
            [corner, *columns],
            ["---"] * (len(columns) + 1),
            *([name, *cells] for name, cells in rows.items()),
        ]
        print("", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


@contextmanager
def _running(command: list[str], environment: dict[str, str]) -> Iterator[Running]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [*command, "--port", str(port)], env=environment, cwd=FOLDER.parent, stderr=quiet
    )
    try:
        while not _answers(port):
            if process.poll() is not None:
                raise RuntimeError(f"{command} ended with {process.returncode}")
            time.sleep(0.2)
        yield Running(port, process.pid)
    finally:
        process.terminate()
        process.wait()


def _answers(port: int) -> bool:
    try:
        with Connection(port):
            return True
    except ConnectionError:
        return False


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds * 1000:,.0f} ms"
