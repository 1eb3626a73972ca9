"""The models that one worker holds, each replaced as soon as a newer one is published."""

import logging
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING

from venuerec.app.settings import Settings
from venuerec.app.training import TRAINED
from venuerec.app.training.folder import ModelFolder, Release
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import ConflictError

if TYPE_CHECKING:
    from venuerec.app.training.served import ServedModel

_log = logging.getLogger("venuerec")


@dataclass
class _Place:
    lock: Lock = field(default_factory=Lock)
    looked_at: object = None  # the edition
    served: "ServedModel | None" = None
    refused: list[Release] = field(default_factory=list)


class Shelf:
    """Touches neither the database nor the disk until a model is asked for."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph = graph
        self._settings = settings
        self._folder: ModelFolder | None = None
        self._places = {strategy: _Place() for strategy in TRAINED}

    @property
    def folder(self) -> ModelFolder:
        self._folder = self._folder or ModelFolder(self._graph, self._settings)
        return self._folder

    @property
    def edition(self) -> object:
        return self._folder and self._folder.edition()

    def model(self, strategy: str) -> "ServedModel":
        """The newest that can be read, or failing that the one already held."""
        place = self._places[strategy]
        with place.lock:
            # A trainer may sweep away the version that we are reading; the index has then changed again.
            while (edition := self.folder.edition()) != place.looked_at or not place.served:
                self._restock(strategy, place)
                place.looked_at = edition
                if not place.served and edition == self.folder.edition():
                    state = "cannot be read" if place.refused else "has not been trained on this database"
                    raise ConflictError(f"The model for {strategy} {state}.", self._remedy(strategy))
            return place.served

    def release(self, strategy: str) -> Release | None:
        """What `model` would give, as far as can be told without loading it."""
        place = self._places[strategy]
        held = place.served.release if place.served else None
        for release in self.folder.releases(strategy):
            if release == held or (release not in place.refused and self.folder.is_intact(release)):
                return release
        return None if self.folder.withdrawn(strategy) else held

    def _restock(self, strategy: str, place: _Place) -> None:
        if self.folder.withdrawn(strategy):
            place.served = None
        for release in self.folder.releases(strategy):
            if place.served and release == place.served.release:
                return
            try:
                place.served = self._load(release)
                return
            except ConflictError as error:
                if release not in place.refused:
                    place.refused.append(release)
                    _log.warning("%s %s", error.cause, self._remedy(strategy))

    def _load(self, release: Release) -> "ServedModel":
        from threadpoolctl import threadpool_limits

        from venuerec.app.models import load
        from venuerec.app.training.served import ServedModel

        threadpool_limits(1, "blas")  # requests run side by side already, and its threads would wait on them
        files = self.folder.files_of(release)
        if not self.folder.is_intact(release):
            raise ConflictError(f"The model in {files} is damaged.")
        return ServedModel(release, load(files))

    def _remedy(self, strategy: str) -> str:
        settings = self._settings
        dataset = (
            "" if settings.neo4j_uri or settings.dataset == "default" else f" --dataset {settings.dataset}"
        )
        return f"Run `venuerec train --strategy {strategy}{dataset}`."
