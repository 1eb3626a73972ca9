"""The connection: runs the files in `queries` by name.

Neo4j plans a query anew for each mix of its parameters' types and list sizes, but does not look inside a
map. Queries that must be quick therefore take their lists and optional values in one map.
"""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

import neo4j
from more_itertools import spy
from neo4j import exceptions as driver_errors
from neo4j.api import BookmarkManager

from venuerec.cypher.address import Address
from venuerec.cypher.driver_errors import bad_uri, code_of, explain, lost_connection
from venuerec.domain.errors import UnavailableError

Row = neo4j.Record
Result = TypeVar("Result")

CONNECT_SECONDS = 5.0
RETRY_SECONDS = 20.0
# Firewalls forget a connection that is idle for some minutes, and may then swallow all that it sends. The
# driver's liveness check would wait out a request's whole time on each, so none is kept that long.
CONNECTION_SECONDS = 45.0
SAME_ON_NEWER_SERVERS = "CYPHER 5\n"

# With no handler, Python would print each deadlock that the driver retries to the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())
_BOLT_URI = re.compile(r"(bolt|neo4j)(\+ss?c?)?://([\w.-]+|\[[\w:]+\])(:\d{1,5})?/?(\?.*)?", re.IGNORECASE)


@cache
def query_text(name: str) -> str:
    return SAME_ON_NEWER_SERVERS + _source(name)


def _source(name: str) -> str:
    return (files("venuerec.cypher") / "queries" / f"{name}.cypher").read_text(encoding="utf-8")


class _Map(dict[str, Any]):
    """The driver spells out all parameters for its debug log, even when that is off, which is slow."""

    def __repr__(self) -> str:
        return "{...}"


def _quiet(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: _Map(value) if isinstance(value, dict) else value for name, value in parameters.items()}


def _again_if_lost(work: Callable[..., Result], *arguments: Any) -> Result:
    """On losing a connection the driver closes the idle ones too, so the second try has a new one."""
    try:
        return work(*arguments)
    except UnavailableError as error:
        if not lost_connection(error.__cause__):
            raise
    return work(*arguments)


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        return list(self._transaction.run(query_text(query), _quiet(parameters)))

    def run_script(self, script: str) -> None:
        """Runs a file of several statements, each ending its line with a semicolon."""
        for statement in _source(script).split(";\n")[:-1]:
            self._transaction.run(SAME_ON_NEWER_SERVERS + statement).consume()


class _NoBookmarks(BookmarkManager):
    """One server needs none, but a session with no manager would keep its own."""

    def get_bookmarks(self) -> Collection[str]:
        return ()

    def update_bookmarks(self, previous_bookmarks: Collection[str], new_bookmarks: Collection[str]) -> None:
        pass


class Graph:
    """One database, shared by any number of threads. `query_seconds` limits each read, wait and retry."""

    def __init__(self, address: Address, query_seconds: float | None = None) -> None:
        self.address = address
        self._query_seconds = query_seconds
        if not _BOLT_URI.fullmatch(address.uri):
            raise bad_uri()
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                connection_timeout=query_seconds or CONNECT_SECONDS,
                connection_acquisition_timeout=query_seconds or CONNECT_SECONDS,
                max_transaction_retry_time=query_seconds or RETRY_SECONDS,
                max_connection_lifetime=CONNECTION_SECONDS,
                initial_retry_delay=0.02,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (driver_errors.ConfigurationError, ValueError):
            raise bad_uri() from None
        self._routed = address.uri.lower().startswith("neo4j")
        self._start_afresh()

    def _start_afresh(self) -> None:
        # Bookmarks make a cluster's readers wait for what this process last saw on the leader.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if self._routed else _NoBookmarks()
        self._idle_sessions: dict[str, SimpleQueue[neo4j.Session]] = {
            neo4j.READ_ACCESS: SimpleQueue(),
            neo4j.WRITE_ACCESS: SimpleQueue(),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def verify(self) -> str:
        """Returns the server's name and version; fails, with the cause, if it does not let us in."""
        with self._explained(), self._new_session(neo4j.WRITE_ACCESS) as session:
            summary = session.run(query_text("store/ping")).consume()
        # Left unnamed, the home database would be looked up again for each query.
        self.address = replace(self.address, database=self.address.database or summary.database)
        return summary.server.agent

    def catch_up(self) -> None:
        """Makes later reads see all that any process has written so far, even on a cluster's readers."""
        if self._routed:
            self.ping()

    def ping(self) -> None:
        self.run_on_leader("store/ping")

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.read_text(query_text(query), parameters)

    def read_text(self, text: str, parameters: dict[str, Any]) -> list[Row]:
        limited = neo4j.Query(text, timeout=self._query_seconds)
        return _again_if_lost(self._run, neo4j.READ_ACCESS, limited, parameters)

    def stream(self, query: str, /, **parameters: Any) -> Iterator[Row]:
        """Reads a result of any size, with no time limit."""

        def rows() -> Iterator[Row]:
            with self._explained(), self._new_session(neo4j.READ_ACCESS, fetch_size=1000) as session:
                yield from session.run(query_text(query), parameters)

        # Once a row has been handed out, starting again would repeat it.
        yield from _again_if_lost(lambda: spy(rows())[1])

    def run_on_leader(self, query: str, /, **parameters: Any) -> list[Row]:
        """Runs one query that commits itself: a schema change, a batched job, or a read of the latest.

        It must be safe to run twice.
        """
        return _again_if_lost(self._run, neo4j.WRITE_ACCESS, query_text(query), parameters)

    def write(self, work: Callable[[Transaction], Result]) -> Result:
        """Runs `work` in one transaction, again after a deadlock, a lost connection or a change of leader."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(lambda transaction: work(Transaction(transaction)))

    @contextmanager
    def idle_transaction(self, **metadata: str) -> Iterator[None]:
        """Stays in the leader's list of transactions until the block ends or the process dies."""
        self.ping()  # replaces any connection that was dropped
        session = self._new_session(neo4j.WRITE_ACCESS)
        try:
            with self._explained():
                session.begin_transaction(metadata).run(query_text("store/ping")).consume()
            yield
        finally:
            with suppress(driver_errors.Neo4jError, driver_errors.DriverError):  # it has nothing to lose
                session.close()

    def _run(self, access: str, query: neo4j.Query | str, parameters: dict[str, Any]) -> list[Row]:
        with self._session(access) as session:
            return list(session.run(query, _quiet(parameters)))

    def _new_session(self, access: str, fetch_size: int = -1) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            fetch_size=fetch_size,
        )

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        # Opening a session costs as much as a small query, so those that end well are used again.
        idle = self._idle_sessions[access]
        try:
            session = idle.get_nowait()
        except Empty:
            session = self._new_session(access)
        with self._explained():
            try:
                yield session
            except BaseException:
                session.close()
                raise
        idle.put(session)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (driver_errors.Neo4jError, driver_errors.DriverError) as error:
            if "Bookmark" in code_of(error):  # the database was put back to before what we last saw
                self._start_afresh()
            if explanation := explain(error, self.address):
                raise explanation from error
            raise
