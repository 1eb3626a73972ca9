"""`als`, `als-geo`, `als-cluster` and `blend`: the newest trained model of each."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from venuerec.app.strategies.base import ListRequest, Ranking, SimilarUser, Strategy
from venuerec.app.training import NEIGHBOURLY
from venuerec.app.training.loaded import LoadedModels
from venuerec.domain.arrays import Floats

if TYPE_CHECKING:
    from venuerec.app.strategies.served_model import ServedModel


class Trained(Strategy):
    slow_at_first = True  # a request may have to wait for a new model to load

    def __init__(self, name: str, models: LoadedModels) -> None:
        self._name = name
        self._models = models
        self._served: ServedModel | None = None

    def rankings(self, request: ListRequest) -> Iterator[Ranking]:
        return self._serving(request).rankings(request)

    def rough_scores(self, request: ListRequest) -> Floats | None:
        return self._serving(request).rough_scores(request)

    def similar_users(self, request: ListRequest, limit: int) -> list[SimilarUser]:
        if self._name not in NEIGHBOURLY:
            return super().similar_users(request, limit)
        return self._serving(request).similar_users(request, limit)

    def _serving(self, request: ListRequest) -> "ServedModel":
        from venuerec.app.strategies.served_model import ServedModel  # the models are slow to import

        loaded, served = self._models.model(self._name), self._served
        if not served or not served.suits(loaded, request.index):
            served = self._served = ServedModel(loaded, request.index, request.connected())
        return served
