"""Locks between commands. The system releases them when a process dies, so none can go stale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from venuerec.app import progress

PATIENCE_SECONDS = 1


@contextmanager
def waiting_lock(path: Path, explanation: str) -> Iterator[None]:
    """Waits for as long as it takes, and says why if that is long. The holder may take it again."""
    lock = FileLock(path, is_singleton=True)
    try:
        held = lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout:
        progress.note(explanation)
        held = lock.acquire()
    with held:
        yield


class Claims:
    """A shared lock whose holders can tell whether they are alone: one locked file for each process.

    Call these methods under the server's own lock, or a file could be cleared away as it is being claimed.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def own(self) -> BaseFileLock:
        return FileLock(self._own_file(), is_singleton=True, thread_local=False)

    def held_by_others(self) -> bool:
        self.clear_ended()
        return bool(self._other_files())

    def clear_ended(self) -> None:
        for path in self._other_files():
            with suppress(Timeout):
                FileLock(path).acquire(blocking=False).lock.release()
                path.unlink(missing_ok=True)

    def _own_file(self) -> Path:
        return self._folder / f"{os.getpid()}.lock"

    def _other_files(self) -> set[Path]:
        return set(self._folder.glob("*.lock")) - {self._own_file()}
