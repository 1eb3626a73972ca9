"""A local server for one job, in a temporary folder, of which nothing is left afterwards."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from venuerec.app.localdb.process import DETACHED
from venuerec.app.localdb.server import LocalServer
from venuerec.app.settings import Settings


@contextmanager
def scratch_server(settings: Settings) -> Iterator[LocalServer]:
    """Yields it started and empty, whatever NEO4J_URI says."""
    folder = Path(mkdtemp(prefix="venuerec-scratch-"))
    # Should this process be killed, the watcher's input closes and it clears up in our place.
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, **DETACHED) as watcher:
        try:
            server = LocalServer(folder, settings)
            server.start()
            yield server
        finally:
            _discard(folder)
            watcher.kill()


def _discard(folder: Path) -> None:
    LocalServer(folder, Settings.model_construct()).stop(patience=0)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    _discard(Path(sys.argv[1]))
