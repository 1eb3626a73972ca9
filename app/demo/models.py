"""The demo's models, trained on its first start."""

from app.recommend.recommender import Recommender
from app.training import TRAINED

REHEARSALS = 1500  # a small city needs few, and someone is waiting


def train_missing(recommender: Recommender) -> None:
    if missing := [strategy for strategy in TRAINED if not recommender.shelf.release(strategy)]:
        from app.training.choices import choose_settings  # slow to import, and later starts need neither
        from app.training.trainer import train_models

        quick = [f"rehearsals={REHEARSALS}"] if "blend" in missing else []
        settings = recommender.settings
        train_models(recommender.graph, settings, choose_settings(settings, missing, quick))
