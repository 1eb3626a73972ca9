"""`als`, `als-geo`, `als-cluster` and `blend`: a trained model, given the user's live history."""

from venuerec.app.recommend.strategy import Ask, Ranking, SimilarUser, Strategy
from venuerec.app.training import NEIGHBOURLY
from venuerec.app.training.shelf import Shelf


class Trained(Strategy):
    slow_at_first = True  # a request may have to wait for a new model to load

    def __init__(self, name: str, shelf: Shelf) -> None:
        self._name = name
        self._shelf = shelf

    def rank(self, ask: Ask, depth: int) -> Ranking:
        return self._shelf.model(self._name).rank(ask, depth)

    def similar_users(self, ask: Ask, limit: int) -> list[SimilarUser]:
        if self._name not in NEIGHBOURLY:
            return super().similar_users(ask, limit)
        return self._shelf.model(self._name).similar_users(ask, limit)
