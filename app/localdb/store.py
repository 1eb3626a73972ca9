"""A local server's data folder. Change it only while the server is stopped."""

import shutil
from collections.abc import Iterable
from pathlib import Path

SYSTEM = "system"  # Neo4j's own database, which holds the password and none of the graph
GRAPH = "neo4j"


class Store:
    def __init__(self, home: Path) -> None:
        self._data = home / "data"
        self.staging = home / "staging"

    def size(self) -> int:
        return sum(path.stat().st_size for path in (self._data / "databases").rglob("*"))

    def missing_databases(self) -> list[str]:
        return [name for name in (SYSTEM, GRAPH) if not (self._data / "databases" / name).exists()]

    def drop(self, databases: Iterable[str]) -> None:
        for name in databases:
            for part in ("transactions", "databases"):
                shutil.rmtree(self._data / part / name, ignore_errors=True)

    def replace_empty(self, staged_home: Path) -> None:
        """After a kill between the two renames there is no data, and the next start makes an empty store."""
        self._data.rename(staged_home / "replaced")
        (staged_home / "data").rename(self._data)

    def clear_staging(self) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)
