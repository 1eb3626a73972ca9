"""Finds, watches and ends the server's process, whichever command started it."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

POLL_SECONDS = 0.05

# Options of `Popen` for a process that outlives this one and does not hear its Ctrl-C.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}


def home_argument(home: Path) -> str:
    return f"--home-dir={home}"


def find_server(home: Path, last_pid: int | None) -> psutil.Process | None:
    """A process id is only a hint: ids are reused, and a command may have died before it saved one."""
    for pid in [last_pid, *psutil.pids()]:
        with suppress(psutil.Error, OSError, SystemError):  # on macOS, psutil lets the last two through
            if pid and home_argument(home) in (process := psutil.Process(pid)).cmdline():
                return process
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        # Its first thread can be a zombie while the others still hold files and ports.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process, patience: float) -> None:
    """Asks first, then insists. Neo4j recovers every committed write from its log either way."""
    deadline = time.monotonic() + patience
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        while is_alive(process):
            if time.monotonic() >= deadline:
                process.kill()
            time.sleep(POLL_SECONDS)


def has_other_clients(process: psutil.Process, port: int) -> bool:
    """Whether any process but this one is connected to that port of the server."""
    own = {connection.laddr[1] for connection in psutil.Process().net_connections("tcp")}
    with suppress(psutil.NoSuchProcess):
        return any(
            connection.laddr[1] == port and connection.raddr and connection.raddr[1] not in own
            for connection in process.net_connections("tcp")
            if connection.status == psutil.CONN_ESTABLISHED
        )
    return False
