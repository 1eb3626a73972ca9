"""The life of one local server, which any number of commands may share."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from venuerec.app import progress
from venuerec.app.localdb.configuration import choose_memory, write_configuration
from venuerec.app.localdb.locks import Claims, waiting_lock
from venuerec.app.localdb.process import POLL_SECONDS, end, find_server, has_other_clients, is_alive
from venuerec.app.localdb.state import ServerState
from venuerec.app.localdb.store import SYSTEM, Store
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address
from venuerec.domain.errors import UnavailableError

START_SECONDS = 600  # recovery after a crash can be long
START_ATTEMPTS = 3
STOP_SECONDS = 120
STARTED, STOPPING = "INFO  Started.", "INFO  Stopping..."


class LocalServer:
    """The Neo4j whose files are in `folder/neo4j`."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.home = folder.resolve() / "neo4j"
        self.store = Store(self.home)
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
                self._claims.clear_ended()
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
            process, state = self.process(), self.saved_state()
            if process and state and self._comes_up(process, state):
                return False
            self.stop()
            try:
                self._launch()
            except BaseException:
                self.stop(patience=0)  # nobody else can be using it yet
                raise
            return True

    def stop(self, patience: float = STOP_SECONDS) -> bool:
        """Stops the server whoever is using it: True if it was running."""
        if not (self.home.exists() or self.process()):
            return False
        with self.exclusively():
            if process := self.process():
                end(process, patience)
            return process is not None

    def stop_unless_used(self) -> bool:
        """True if the server is now stopped."""
        with self.exclusively():
            if self.used_by_others():
                return False
            self.stop()
            return True

    def _launch(self) -> None:
        from venuerec.app.localdb.java import (  # slow, and needless while the server runs
            Neo4jPrograms,
            failure_in,
        )

        programs = Neo4jPrograms(self.settings)
        with progress.task("Starting Neo4j"):
            for _ in range(START_ATTEMPTS):
                state = self._prepare_store()
                if SYSTEM in state.unfinished:
                    programs.set_initial_password(self.home, state.password)
                memory = choose_memory(self.store.size(), self.settings)
                state.leave_busy_ports()
                write_configuration(self.home, state, memory)
                state.write(self._state_file)
                with self.log.open("wb") as log:
                    state.pid = programs.launch_server(self.home, memory.heap, log)
                if self._comes_up(psutil.Process(state.pid), state):
                    return
                # A port can be taken between our look at it and the server's use of it.
                if "already in use" not in self._output():
                    break
        raise UnavailableError(
            f"The local Neo4j did not start: {failure_in(self._output())}", f"Its log is {self.log}."
        )

    def _prepare_store(self) -> ServerState:
        """Clears away what a kill left half made, and returns the state for the coming start."""
        self.store.clear_staging()
        state = self.saved_state()
        if state is None:
            state = ServerState()
            self.store.drop([SYSTEM])  # if there is one, its password has been lost
        elif STARTED not in self._output():
            self.store.drop(state.unfinished)  # Neo4j cannot recover a database it had not finished creating
        return state.model_copy(update={"ready": False, "unfinished": self.store.missing_databases()})

    def _comes_up(self, process: psutil.Process, state: ServerState) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while is_alive(process) and time.monotonic() < deadline:
            output = self._output()
            if (state.ready or STARTED in output) and STOPPING not in output:
                if not state.ready:
                    state.pid, state.ready, state.unfinished = process.pid, True, []
                    state.write(self._state_file)
                return True
            time.sleep(POLL_SECONDS)
        return False

    def _output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace") if self.log.exists() else ""
