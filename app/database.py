"""Which Neo4j a command talks to: the one in NEO4J_URI, or else the local one."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from venuerec.app import progress
from venuerec.app.localdb.server import LocalServer
from venuerec.app.settings import Settings
from venuerec.cypher.address import Address, server_of
from venuerec.domain.errors import NotFoundError

if TYPE_CHECKING:
    from venuerec.cypher.graph import Graph


def local_server(settings: Settings) -> LocalServer:
    return LocalServer(settings.dataset_folder, settings)


def db_command(action: str, settings: Settings) -> str:
    return f"venuerec db {action}" + (
        "" if settings.dataset == "default" else f" --dataset {settings.dataset}"
    )


def unknown_dataset(settings: Settings) -> NotFoundError | None:
    """What to say if the settings name a local dataset that was never made, most likely by a slip."""
    if settings.neo4j_uri or settings.dataset == "default" or local_server(settings).home.exists():
        return None
    names = sorted(folder.name for folder in settings.dataset_folder.parent.glob("*/"))
    return NotFoundError(
        f"There is no local dataset {settings.dataset!r}.",
        f"Those that exist: {', '.join(names) or 'none'}. `load`, `restore` or `db start` makes a new one.",
    )


@contextmanager
def reach_database(settings: Settings, *, stop_if_started: bool = False) -> Iterator[Address]:
    """The local server is started if need be, and no other command stops it by itself during the block."""
    if settings.neo4j_uri:
        password = settings.neo4j_password.get_secret_value()
        yield Address(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)
        return
    server = local_server(settings)
    if unknown_dataset(settings):
        progress.note(f"Creating the local dataset {settings.dataset!r}.")
    with _unwinding_on_signals(), server.in_use() as started:
        try:
            yield replace(server.address, start_command=db_command("start", settings))
        finally:
            if started and not (stop_if_started and server.stop_unless_used()):
                reason = ", because it is in use" if stop_if_started else " for the next command"
                progress.note(
                    f"The local Neo4j keeps running{reason}. Stop it with `{db_command('stop', settings)}`."
                )


@contextmanager
def open_graph(settings: Settings, *, create: bool = False) -> Iterator["Graph"]:
    """For a one-off command: the database, checked and set up. Only `create` makes a named dataset."""
    from venuerec.cypher.store import open_store  # the driver is slow to import, and `db` has no use for it

    if not create and (error := unknown_dataset(settings)):
        raise error
    with reach_database(settings) as address, open_store(address) as graph:
        yield graph


def describe_target(settings: Settings) -> str:
    if settings.neo4j_uri:
        name = f"database {settings.neo4j_database!r}" if settings.neo4j_database else "the home database"
        return f"{name} at {server_of(settings.neo4j_uri)}"
    return f"the local dataset {settings.dataset!r}"


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """`kill` or a closed terminal would end Python on the spot, and leave a server meant to be stopped."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers: dict[signal.Signals, Callable[..., None]] = {
        signal.SIGTERM: lambda *_: sys.exit(128 + signal.SIGTERM)
    }
    if sys.platform != "win32":
        # Passed on as SIGTERM, which the web server takes over in order to finish its requests.
        handlers[signal.SIGHUP] = lambda *_: signal.raise_signal(signal.SIGTERM)
    with ExitStack() as installed:
        for ending, handler in handlers.items():
            if in_main_thread and signal.getsignal(ending) == signal.SIG_DFL:
                signal.signal(ending, handler)
                installed.callback(signal.signal, ending, signal.SIG_DFL)
        yield
