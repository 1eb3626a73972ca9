"""The models that one worker holds, each replaced as soon as a newer one is published."""

import logging
import time
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from venuerec.app.settings import Settings
from venuerec.app.training import AUTOMATIC, MODEL_NAMES
from venuerec.app.training.folder import ModelFolder, Release
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError

if TYPE_CHECKING:
    from venuerec.app.models import Fitted

RETRY_SECONDS = 10

_log = logging.getLogger("venuerec")


class LoadedModel(NamedTuple):
    release: Release
    model: "Fitted"


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    looked_at: object = None  # the edition
    retry_at: float = 0
    loaded: LoadedModel | None = None
    refused: list[Release] = field(default_factory=list)


class LoadedModels:
    """Touches neither the database nor the disk until a model is asked for."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph = graph
        self._settings = settings
        self._folder: ModelFolder | None = None
        self._slots = {strategy: _Slot() for strategy in MODEL_NAMES}

    @property
    def folder(self) -> ModelFolder:
        self._folder = self._folder or ModelFolder(self._graph, self._settings)
        return self._folder

    def model(self, strategy: str) -> LoadedModel:
        if loaded := self.ready(strategy):
            return loaded
        state = "cannot be read" if self._slots[strategy].refused else "has not been trained on this database"
        raise ConflictError(f"The model for {strategy} {state}.", self._remedy(strategy))

    def ready(self, strategy: str) -> LoadedModel | None:
        """The newest that can be read, or failing that the one already held. Cheap until one is published."""
        slot = self._slots[strategy]
        if self._is_current(slot):
            return slot.loaded
        # While one request loads a new model, the others go on with the old.
        if not slot.lock.acquire(blocking=not slot.loaded):
            return slot.loaded
        try:
            # A trainer may sweep away the version that we are reading; the index has then changed again.
            while not self._is_current(slot):
                edition = self.folder.edition()
                self._reload(strategy, slot)
                slot.looked_at, slot.retry_at = edition, time.monotonic() + RETRY_SECONDS
            return slot.loaded
        finally:
            slot.lock.release()

    def release(self, strategy: str) -> Release | None:
        """What `model` would give, as far as can be told without loading it."""
        slot = self._slots[strategy]
        held = slot.loaded.release if slot.loaded else None
        for release in self.folder.releases(strategy):
            if release == held or (release not in slot.refused and self.folder.is_readable(release)):
                return release
        return None if self.folder.withdrawn(strategy) else held

    def _is_current(self, slot: _Slot) -> bool:
        """Files that could not be read may be mended with no change to the index."""
        worth_retrying = not slot.loaded and slot.refused and time.monotonic() > slot.retry_at
        return self.folder.edition() == slot.looked_at and not worth_retrying

    def _reload(self, strategy: str, slot: _Slot) -> None:
        if self.folder.withdrawn(strategy):
            slot.loaded = None
        for release in self.folder.releases(strategy):
            if slot.loaded and release == slot.loaded.release:
                return
            try:
                slot.loaded = self._load(release)
                return
            except ConflictError as error:
                if release not in slot.refused:
                    slot.refused.append(release)
                    _log.warning("%s %s", error.cause, self._remedy(strategy))

    def _load(self, release: Release) -> LoadedModel:
        from threadpoolctl import threadpool_limits

        from venuerec.app.models import load

        threadpool_limits(1, "blas")  # requests run side by side already, and its threads would wait on them
        files = self.folder.files_of(release)
        if not self.folder.is_intact(release):
            raise ConflictError(f"The model in {files} is missing or damaged.")
        return LoadedModel(release, load(files))

    def _remedy(self, strategy: str) -> str:
        settings = self._settings
        dataset = (
            "" if settings.neo4j_uri or settings.dataset == "default" else f" --dataset {settings.dataset}"
        )
        itself = settings.auto_train and strategy in (settings.strategy, *AUTOMATIC)
        waiting = ", or wait for `venuerec serve` to train it (see GET /v1/strategies)" if itself else ""
        return f"Run `venuerec train --strategy {strategy}{dataset}`{waiting}."
