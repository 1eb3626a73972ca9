"""One training in a process of its own, whose memory and whose failures are not the service's."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from tempfile import TemporaryFile
from typing import IO

import orjson

from venuerec.app.settings import Settings
from venuerec.cypher.address import Address

# -P keeps the modules of the current folder from standing in for ours.
COMMAND = [sys.executable, "-P", "-m", "venuerec.app.training.background"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_log = logging.getLogger("venuerec")


@dataclass(frozen=True)
class TrainingProcess:
    _process: "subprocess.Popen[bytes]"
    _explanation: IO[bytes]
    _traceback: IO[bytes]

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def failure(self) -> str | None:
        """Once it has ended. None if it ended well."""
        if not (code := self._process.returncode):
            return None
        if frames := [line for line in _text(self._traceback).splitlines() if line.startswith("  File ")]:
            _log.error("training raised an error", extra={"fields": {"exception": "\n".join(frames)}})
        ending = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        return _text(self._explanation) or f"The training process {ending}."


@contextmanager
def training_process(
    address: Address, settings: Settings, replacing: Mapping[str, int | None]
) -> Iterator[TrainingProcess]:
    """Trains successors to these versions of these models. It is killed if the block ends before it does."""
    order = {"address": asdict(address), "settings": settings.model_dump(mode="json"), "replacing": replacing}
    with (
        TemporaryFile() as explanation,
        TemporaryFile() as traceback,
        subprocess.Popen(
            COMMAND,
            0,
            stdin=subprocess.PIPE,
            stdout=explanation,
            stderr=traceback,
            env=os.environ | ONE_THREAD,
        ) as process,
    ):
        try:
            assert process.stdin
            with suppress(BrokenPipeError):  # it has died already, which its status will show
                process.stdin.write(orjson.dumps(order) + b"\n")
            yield TrainingProcess(process, explanation, traceback)
        finally:
            process.kill()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
