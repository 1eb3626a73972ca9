"""Replaces a local server's database with one built by `neo4j-admin database import`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import mkdtemp

from venuerec.app.localdb.java import Neo4jPrograms
from venuerec.app.localdb.server import LocalServer
from venuerec.app.localdb.store import GRAPH
from venuerec.cypher.address import Address
from venuerec.domain.errors import ConflictError


class ImportRefusedError(ConflictError):
    """Nothing was changed, and the same data can still be written the ordinary way."""


def bulk_import(
    server: LocalServer, arguments: Sequence[str], is_empty: Callable[[Address], bool]
) -> Address:
    """Imports with `arguments` (`--nodes=…` and so on), and returns the address of the restarted server.

    The caller may be inside `reach_database`, but must connect anew afterwards. The new store is built
    beside the old one, so a failure or a kill at any moment leaves one of the two, whole.
    """
    with server.exclusively():
        server.start()
        _check_replaceable(server, is_empty)
        programs = Neo4jPrograms(server.settings)
        # A folder of its own, since the importer of a killed command may still be writing to another.
        server.store.staging.mkdir(exist_ok=True)
        staged_home = Path(mkdtemp(dir=server.store.staging))
        try:
            report = f"--report-file={staged_home / 'import.report'}"
            programs.run_admin(staged_home, ["database", "import", "full", report, *arguments, "--", GRAPH])
            _check_replaceable(server, is_empty)  # programs that only know the address take no lock
            server.stop()
            server.store.replace_empty(staged_home)
        finally:
            server.store.clear_staging()
        server.start()
        return server.address


def _check_replaceable(server: LocalServer, is_empty: Callable[[Address], bool]) -> None:
    if server.used_by_others():
        raise ImportRefusedError("The local Neo4j is in use.", "End the other command or connection first.")
    if not is_empty(server.address):
        raise ImportRefusedError("The local database is not empty.", "Use another --dataset.")
