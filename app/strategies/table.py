"""Every strategy, by name."""

from venuerec.app.settings import Settings
from venuerec.app.strategies.base import Strategy
from venuerec.app.strategies.cosine import Cosine
from venuerec.app.strategies.item import ItemBased
from venuerec.app.strategies.popular import Popular, Trending
from venuerec.app.strategies.trained import Trained
from venuerec.app.training import TRAINED
from venuerec.app.training.loaded import LoadedModels


def all_strategies(settings: Settings, models: LoadedModels) -> dict[str, Strategy]:
    return {
        "cosine": Cosine(settings.answer_cache_mb),
        "item": ItemBased(),
        "popular": Popular(),
        "trending": Trending(),
        **{name: Trained(name, models) for name in TRAINED},
    }
