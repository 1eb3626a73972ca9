"""The process in which automatic training runs. `process.py` starts it.

It reads its order from standard input, and ends when that closes, so it cannot outlive the service.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import orjson
import psutil

from venuerec.domain.errors import VenuerecError


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the service, which then ends this
    _give_way()
    order = orjson.loads(sys.stdin.buffer.readline())
    Thread(target=_end_with_service, daemon=True).start()
    try:
        _train(order)
    except VenuerecError as error:
        sys.stdout.buffer.write(f"{error.cause} {error.remedy}".strip().encode(errors="replace"))
        sys.exit(1)
    except Exception as error:
        # The text of an unforeseen error might hold someone's id.
        cause = error.strerror if isinstance(error, OSError) else None
        sys.stdout.buffer.write(f"Training failed: {cause or type(error).__name__}.".encode())
        raise


def _give_way() -> None:
    """Requests get the processor first, and if memory runs out, this is the process to kill."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid either
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")


def _end_with_service() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _train(order: dict[str, Any]) -> None:
    # Importing these is work too, and so comes after giving way.
    from venuerec.app.settings import Settings
    from venuerec.app.training.choices import settings_to_retrain
    from venuerec.app.training.folder import ModelFolder
    from venuerec.app.training.trainer import train_models
    from venuerec.cypher.address import Address
    from venuerec.cypher.graph import Graph

    settings = Settings.model_validate(order["settings"])
    with Graph(Address(**order["address"])) as graph:
        folder = ModelFolder(graph, settings)
        with folder.writing():
            newest = folder.newest()
            # `venuerec train` may have replaced some while we waited for our turn.
            earlier = {
                name: newest[name].settings if name in newest else {}
                for name, version in order["replacing"].items()
                if name not in newest or newest[name].version == version
            }
            if earlier:
                train_models(graph, settings, settings_to_retrain(settings, earlier))


if __name__ == "__main__":
    main()
