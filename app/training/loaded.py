"""The models that one worker holds, each replaced as soon as a newer one is published."""

import logging
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from venuerec.app.settings import Settings
from venuerec.app.training import MODEL_NAMES
from venuerec.app.training.folder import ModelFolder, Release
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError

if TYPE_CHECKING:
    from venuerec.app.models.base import Model

_log = logging.getLogger("venuerec")


class LoadedModel(NamedTuple):
    release: Release
    model: "Model"


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    looked_at: object = None  # the edition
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
        """The newest that can be read, or failing that the one already held."""
        slot = self._slots[strategy]
        with slot.lock:
            # A trainer may sweep away the version that we are reading; the index has then changed again.
            while (edition := self.folder.edition()) != slot.looked_at or not slot.loaded:
                self._reload(strategy, slot)
                slot.looked_at = edition
                if not slot.loaded and edition == self.folder.edition():
                    state = "cannot be read" if slot.refused else "has not been trained on this database"
                    raise ConflictError(f"The model for {strategy} {state}.", self._remedy(strategy))
            return slot.loaded

    def release(self, strategy: str) -> Release | None:
        """What `model` would give, as far as can be told without loading it."""
        slot = self._slots[strategy]
        held = slot.loaded.release if slot.loaded else None
        for release in self.folder.releases(strategy):
            if release == held or (release not in slot.refused and self.folder.is_intact(release)):
                return release
        return None if self.folder.withdrawn(strategy) else held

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
            raise ConflictError(f"The model in {files} is damaged.")
        return LoadedModel(release, load(files))

    def _remedy(self, strategy: str) -> str:
        settings = self._settings
        dataset = (
            "" if settings.neo4j_uri or settings.dataset == "default" else f" --dataset {settings.dataset}"
        )
        return f"Run `venuerec train --strategy {strategy}{dataset}`."
