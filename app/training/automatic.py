"""`auto_train`: a thread of `serve` that starts a training whenever one is due, and watches over it.

Replicas that share a folder of models take turns by a lock in it, which the system releases if one dies.
"""

import logging
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from threading import Event, Thread

from filelock import FileLock, Timeout

from venuerec.app.settings import Settings
from venuerec.app.training import AUTOMATIC, MODEL_NAMES
from venuerec.app.training.attempt import Attempt
from venuerec.app.training.capacity import memory_is_running_out, memory_shortage
from venuerec.app.training.folder import ModelFolder, Release
from venuerec.app.training.process import TrainingProcess, training_process
from venuerec.app.training.schedule import Published, Reason, due_models
from venuerec.cypher.address import Address
from venuerec.cypher.graph import Graph
from venuerec.cypher.jobs import job_is_running
from venuerec.cypher.snapshot import GraphState, first_erased_since, read_state
from venuerec.domain.errors import UnavailableError

LOOK_SECONDS = 10
WATCH_SECONDS = 0.25
LONGEST_TRAINING = timedelta(hours=6)
ERASURE_DEADLINE = timedelta(minutes=55)
FIRST_CHANCE = timedelta(minutes=10)  # to replace models that were past that deadline when the service began

_log = logging.getLogger("venuerec")


@contextmanager
def training_automatically(address: Address, settings: Settings, also: Sequence[str] = ()) -> Iterator[None]:
    """For as long as the block runs, if the settings ask for it. `also` names further models to have."""
    if not settings.auto_train:
        yield
        return
    with Graph(address, LOOK_SECONDS) as graph:
        trainer = AutomaticTrainer(graph, settings, also)
        thread = Thread(target=trainer.run, name="automatic training", daemon=True)
        thread.start()
        try:
            yield
        finally:
            trainer.stopping.set()
            thread.join(LOOK_SECONDS)


class AutomaticTrainer:
    def __init__(self, graph: Graph, settings: Settings, also: Sequence[str] = ()) -> None:
        self._graph = graph
        self._settings = settings
        self._wanted = [name for name in (settings.strategy, *AUTOMATIC, *also) if name in MODEL_NAMES]
        self._began = datetime.now(UTC)
        self._readable: dict[Hashable, bool] = {}
        self.stopping = Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self.look()
            except UnavailableError:
                pass  # requests meet the same outage, and report it
            except Exception:
                _log.exception("automatic training could not look at the models")
            self.stopping.wait(LOOK_SECONDS)

    def look(self) -> None:
        """Trains whatever is due, unless another replica is seeing to it."""
        folder = ModelFolder(self._graph, self._settings)
        if not folder.is_writable():
            return
        folder.create()
        with suppress(Timeout), FileLock(folder.path / "automatic.lock", blocking=False):
            self._delete_overdue(folder)
            last = Attempt.read(folder)
            if (attempt := self._next_attempt(folder, last)) != last:
                attempt.save(folder)
                _log_attempt(attempt)

    def _next_attempt(self, folder: ModelFolder, last: Attempt) -> Attempt:
        if last.state == "training":  # yet its lock was free
            return last.failed("The service that was training ended abruptly.")
        state, now = read_state(self._graph), datetime.now(UTC)
        due = due_models(self._wanted, self._newest(folder), state, now)
        if not due:
            return last.idle()
        # Whoever restarts the service after a failure has likely mended its cause.
        restarted = last.failures and last.ended_at and last.ended_at < self._began
        if last.not_before and now < last.not_before and not restarted:
            return last if last.failures else last.waiting(due, "The last training ended only a while ago.")
        if obstacle := self._obstacle(due, state):
            return last.waiting(due, obstacle)
        return self._train(folder, last.begun(due))

    def _newest(self, folder: ModelFolder) -> dict[str, Published]:
        """A release's files are read through only when they are new or have been touched."""
        known, self._readable, published = self._readable, {}, {}
        for name, release in folder.newest().items():
            stamp = folder.stamp(release)
            self._readable[stamp] = known[stamp] if stamp in known else folder.is_readable(release)
            published[name] = Published(release, self._readable[stamp])
        return published

    def _obstacle(self, due: dict[str, Reason], state: GraphState) -> str | None:
        if "erasure" not in due.values() and job_is_running(self._graph):
            return "A load is under way."
        return memory_shortage(state.size)

    def _train(self, folder: ModelFolder, attempt: Attempt) -> Attempt:
        attempt.save(folder)
        _log_attempt(attempt)
        versions = {name: release.version for name, release in folder.newest().items()}
        replacing = {name: versions.get(name) for name in attempt.models}
        try:
            with training_process(self._graph.address, self._settings, replacing) as process:
                failure = self._watch(folder, process)
        except OSError as error:
            failure = f"Training could not be run: {error.strerror}."
        if not failure:
            return attempt.succeeded()
        folder.tidy()
        return attempt.idle() if self.stopping.is_set() else attempt.failed(failure)

    def _watch(self, folder: ModelFolder, process: TrainingProcess) -> str | None:
        """Returns when it has ended or must be ended, with what went wrong."""
        began = looked = time.monotonic()
        while process.running:
            if self.stopping.wait(WATCH_SECONDS):
                return "The service is stopping."
            if memory_is_running_out():
                return "Training was stopped, as memory was running out."
            if time.monotonic() - began > LONGEST_TRAINING.total_seconds():
                return "Training was stopped, as it took too long."
            if time.monotonic() - looked > LOOK_SECONDS:
                looked = time.monotonic()
                with suppress(UnavailableError):
                    self._delete_overdue(folder)
        return process.failure()

    def _delete_overdue(self, folder: ModelFolder) -> None:
        """An erasure is honoured even if no training succeeds. Workers keep the models that they hold."""
        if datetime.now(UTC) - self._began < FIRST_CHANCE:
            return
        for release in folder.releases():
            if folder.files_of(release).exists() and self._is_overdue(release):
                folder.delete_files(release)
                _log.warning("the files of %s were deleted, as they hold an erased user", release.strategy)

    def _is_overdue(self, release: Release) -> bool:
        now = datetime.now(UTC)
        erased_at = first_erased_since(self._graph, release.erasures)
        return erased_at is not None and now - erased_at >= ERASURE_DEADLINE


def _log_attempt(attempt: Attempt) -> None:
    level = logging.WARNING if attempt.state == "failed" else logging.INFO
    fields = {"state": attempt.state, "models": attempt.models, "detail": attempt.message}
    _log.log(level, "automatic training", extra={"fields": fields})
