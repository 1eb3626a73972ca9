"""Locks between commands. The system releases them when a process dies, so none can go stale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from app import terminal

PATIENCE_SECONDS = 1


@contextmanager
def waiting_lock(path: Path, explanation: str) -> Iterator[None]:
    """Waits for as long as it takes, and says why if that is long. The holder may take it again."""
    lock = FileLock(path, is_singleton=True)
    try:
        held = lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout:
        terminal.note(explanation)
        held = lock.acquire()
    with held:
        yield


class Claims:
    """A shared lock whose holders can tell whether they are alone: one locked file for each process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def own(self) -> BaseFileLock:
        return FileLock(self._own_file(), is_singleton=True, thread_local=False)

    def held_by_others(self) -> bool:
        """Also clears away the files of commands that have ended, so call it under the server's lock."""
        held = False
        for path in set(self._folder.glob("*.lock")) - {self._own_file()}:
            try:
                FileLock(path).acquire(blocking=False).lock.release()
            except Timeout:
                held = True
            else:
                path.unlink(missing_ok=True)
        return held

    def _own_file(self) -> Path:
        return self._folder / f"{os.getpid()}.lock"
