"""Where a database's models are published: a subfolder for each version, and an index that names them.

Replacing the index is the one step that publishes, so a killed trainer leaves only files that nobody reads.
"""

import os
import shutil
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from venuerec.app.localdb.locks import waiting_lock
from venuerec.app.settings import Settings
from venuerec.app.training import MODEL_NAMES
from venuerec.cypher.changes import Head
from venuerec.cypher.graph import Graph
from venuerec.cypher.index import GraphSize
from venuerec.cypher.snapshot import Erasures, read_identity
from venuerec.loaders.atomic import replacing


class Cluster(BaseModel):
    latitude: float
    longitude: float
    users: int
    radius_km: float = Field(description="Half of its users are this close to the centre.")


class TrainingRecord(BaseModel):
    """What a model was made from."""

    strategy: str = Field(pattern=r"^[a-z-]+$")
    settings: dict[str, Any]
    users: int
    venues: int
    visits: int
    erasures: Erasures
    clusters: list[Cluster] = []
    # The defaults are for models that 0.2.0 trained.
    format: int = 1
    head: Head | None = None
    size: GraphSize | None = None


class Release(TrainingRecord):
    version: int
    trained_at: datetime
    checksum: int

    @property
    def age_seconds(self) -> int:
        return max(int((datetime.now(UTC) - self.trained_at).total_seconds()), 0)


_INDEX = TypeAdapter(list[Release])


class ModelFolder:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        root = settings.models.expanduser() if settings.models else settings.dataset_folder / "models"
        self.path = root.absolute() / read_identity(graph)
        self._index = self.path / "index.json"
        # Models hold users' histories. A folder that was named may be meant for replicas under other users.
        self._mode = 0o777 if settings.models else 0o700

    def create(self) -> None:
        self.path.mkdir(self._mode, parents=True, exist_ok=True)

    def is_writable(self) -> bool:
        return os.access(next(filter(os.path.exists, (self.path, *self.path.parents))), os.W_OK)

    def edition(self) -> object:
        """Changes with the index, for the price of one system call."""
        try:
            status = self._index.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def releases(self, strategy: str | None = None) -> list[Release]:
        """The newest first. A damaged index names none, and the next training replaces it."""
        try:
            releases = _INDEX.validate_json(self._index.read_bytes())
        except (OSError, ValidationError):
            return []
        return [release for release in releases if strategy in (None, release.strategy)]

    def newest(self) -> dict[str, Release]:
        """Of each model."""
        return {one.strategy: one for one in reversed(self.releases()) if one.strategy in MODEL_NAMES}

    def withdrawn(self, strategy: str) -> bool:
        """Whether a sound index names no model of it, as after a reset."""
        with suppress(OSError, ValidationError):
            return all(other.strategy != strategy for other in _INDEX.validate_json(self._index.read_bytes()))
        return False

    def files_of(self, release: Release) -> Path:
        return self._version(release.strategy, release.version)

    def stamp(self, release: Release) -> Hashable:
        """Changes when any of its files is written or deleted."""
        files = self.files_of(release)
        with suppress(OSError):
            return files, frozenset((path.name, path.stat().st_mtime_ns) for path in files.iterdir())
        return files

    def is_intact(self, release: Release) -> bool:
        with suppress(OSError):
            return _checksum(self.files_of(release)) == release.checksum
        return False

    def is_readable(self, release: Release) -> bool:
        """A later version's format passes, lest replicas undo each other's work during an upgrade."""
        from venuerec.app.models import format_of  # the models are slow to import

        return release.format >= format_of(release.strategy) and self.is_intact(release)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One trainer at a time, so that an older snapshot cannot be published over a newer one."""
        self.create()
        with waiting_lock(self.path / "lock", "Waiting for another training to finish."):
            yield

    def publish(self, origin: TrainingRecord, save: Callable[[Path], None]) -> Release:
        """Within `writing`. The version before is kept to fall back on, unless it holds erased data."""
        self._sweep()
        earlier = self.releases(origin.strategy)
        version = 1 + max((release.version for release in earlier), default=0)
        files = self._version(origin.strategy, version)
        save(files)
        release = Release(
            **dict(origin), version=version, trained_at=datetime.now(UTC), checksum=_checksum(files)
        )
        spare = [old for old in earlier if old.erasures == origin.erasures and self.is_readable(old)][:1]
        others = [other for other in self.releases() if other not in earlier]
        self._keep_only([release, *spare, *others])
        return release

    def withdraw_all(self) -> None:
        """Deletes the models and their reports. Running workers drop the ones that they hold."""
        if self.path.exists():
            with self.writing():
                self._keep_only([])
                for report in set(self.path.glob("*.json")) - {self._index}:
                    report.unlink()

    def delete_files(self, release: Release) -> None:
        """The index still names it, so that workers keep it in memory, and its settings are not lost."""
        shutil.rmtree(self.files_of(release))

    def tidy(self) -> None:
        """Deletes what a killed trainer left, unless another is at work, which will do so itself."""
        with suppress(Timeout), FileLock(self.path / "lock", blocking=False):
            self._sweep()

    def _keep_only(self, releases: list[Release]) -> None:
        with replacing(self._index) as index:
            index.write(_INDEX.dump_json(releases, indent=2))
        self._sweep()

    def _version(self, strategy: str, version: int) -> Path:
        return self.path / f"{strategy}.v{version}"

    def _sweep(self) -> None:
        listed = set(map(self.files_of, self.releases()))
        for files in set(self.path.glob("*.v[0-9]*")) - listed:
            shutil.rmtree(files, ignore_errors=True)


def _checksum(files: Path) -> int:
    checksum = 0
    for path in sorted(files.iterdir()):
        if path.suffix in (".npy", ".json") and not path.name.startswith("."):  # not a file manager's notes
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum
