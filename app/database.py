"""Which Neo4j a command talks to: the one in NEO4J_URI, or else the local one."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app import terminal
from app.localdb.server import LocalServer
from app.settings import Settings
from cypher.address import Address


def local_server(settings: Settings) -> LocalServer:
    return LocalServer(settings.dataset_folder, settings)


def stop_command(settings: Settings) -> str:
    return "venuerec db stop" + ("" if settings.dataset == "default" else f" --dataset {settings.dataset}")


@contextmanager
def reach_database(settings: Settings, *, stop_if_started: bool = False) -> Iterator[Address]:
    """The local server is started if need be, and no other command stops it by itself during the block."""
    if settings.neo4j_uri:
        password = settings.neo4j_password.get_secret_value()
        yield Address(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)
        return
    server = local_server(settings)
    with _exiting_on_sigterm(), server.in_use() as started:
        try:
            yield server.address
        finally:
            if started and not (stop_if_started and server.stop_unless_used()):
                reason = ", because it is in use" if stop_if_started else " for the next command"
                terminal.note(
                    f"The local Neo4j keeps running{reason}. Stop it with `{stop_command(settings)}`."
                )


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """By default SIGTERM ends Python on the spot, which would leave behind a server meant to be stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
