"""The life of one local server, which any number of commands may share."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from app import terminal
from app.localdb.configuration import choose_memory, write_configuration
from app.localdb.locks import Claims, waiting_lock
from app.localdb.process import POLL_SECONDS, end, find_server, has_other_clients, is_alive
from app.localdb.state import ServerState
from app.settings import Settings
from cypher.address import Address
from cypher.errors import UnavailableError

START_SECONDS = 600  # recovery after a crash can be long
START_ATTEMPTS = 3


class LocalServer:
    """The Neo4j whose files are in `folder/neo4j`."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.home = folder.resolve() / "neo4j"
        self.data = self.home / "data"
        self.staging = self.home / "staging"
        self.log = self.home / "console.log"
        self._state_file = self.home / "server.json"
        self._claims = Claims(self.home / "claims")

    def saved_state(self) -> ServerState | None:
        """None until the first start."""
        return ServerState.read(self._state_file)

    @property
    def state(self) -> ServerState:
        if state := self.saved_state():
            return state
        raise UnavailableError("The local Neo4j has not been set up.", "Run `venuerec db start`.")

    @property
    def address(self) -> Address:
        return self.state.address

    @property
    def browser_url(self) -> str:
        return self.state.browser_url

    def process(self) -> psutil.Process | None:
        state = self.saved_state()
        return find_server(self.home, state.pid if state else None)

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """No other command starts, stops or begins to use the server during the block."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with waiting_lock(self.home / "server.lock", "Waiting for another command to get Neo4j ready."):
            yield

    @contextmanager
    def in_use(self) -> Iterator[bool]:
        """Keeps the server running for the block. Yields whether it had to be started."""
        with ExitStack() as claim:
            with self.exclusively():
                self._claims.held_by_others()
                claim.enter_context(self._claims.own())
                started = self.start()
            yield started

    def used_by_others(self) -> bool:
        """Whether another command has claimed the server, or another program is connected to it."""
        with self.exclusively():
            process = self.process()
            return self._claims.held_by_others() or bool(
                process and has_other_clients(process, self.state.bolt_port)
            )

    def start(self) -> bool:
        """Returns once the server answers: True if this call started it."""
        with self.exclusively():
            process = self.process()
            if process and self.saved_state() and self._comes_up(process):
                return False
            self.stop()
            self._launch()
            return True

    def stop(self) -> bool:
        """Stops the server whoever is using it: True if it was running."""
        if not self.home.exists():
            return False
        with self.exclusively():
            if process := self.process():
                end(process)
            return process is not None

    def stop_unless_used(self) -> bool:
        """True if the server is now stopped."""
        with self.exclusively():
            if self.used_by_others():
                return False
            self.stop()
            return True

    def replace_data(self, data: Path) -> None:
        """Stops the server, and swaps its data for a folder under `staging`. Only for an empty database:
        after a kill between the two renames there is no data, and the next start makes an empty one."""
        with self.exclusively():
            if process := self.process():
                end(process, patience=0)
            self.data.rename(data.with_name("replaced"))
            data.rename(self.data)

    def _launch(self) -> None:
        from app.localdb.java import Neo4jPrograms, failure_in  # slow, and needless while the server runs

        programs = Neo4jPrograms(self.settings)
        shutil.rmtree(self.staging, ignore_errors=True)  # left by an import that was killed
        state = self.saved_state() or ServerState()
        memory = choose_memory(self.data, self.settings)
        with terminal.progress("Starting Neo4j"):
            state.write(self._state_file)
            if not (self.data / "databases" / "system").exists():
                programs.set_initial_password(self.home, state.password)
            for _ in range(START_ATTEMPTS):
                state.leave_busy_ports()
                write_configuration(self.home, state, memory)
                state.write(self._state_file)
                with self.log.open("wb") as log:
                    state.pid = programs.launch_server(self.home, memory.heap, log)
                state.write(self._state_file)
                if self._comes_up(psutil.Process(state.pid)):
                    return
                # A port can be taken between our look at it and the server's use of it.
                if "already in use" not in self._output():
                    break
        raise UnavailableError(
            f"The local Neo4j did not start: {failure_in(self._output())}", f"Its log is {self.log}."
        )

    def _comes_up(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while is_alive(process) and time.monotonic() < deadline:
            output = self._output()
            if " Started." in output and " Stopping..." not in output:
                return True
            time.sleep(POLL_SECONDS)
        return False

    def _output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")
