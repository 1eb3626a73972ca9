"""What the demo's first start adds to its city: an evaluation and the models."""

from app.evaluation.contenders import choose_contenders
from app.evaluation.design import Design
from app.evaluation.ground import open_ground
from app.evaluation.material import Material
from app.evaluation.measuring import measure
from app.evaluation.report import keep_report
from app.evaluation.splitting import split_material
from app.evaluation.summary import summarise
from app.recommend.recommender import Recommender
from app.settings import Settings
from app.training import TRAINED
from app.training.choices import choose_settings
from app.training.folder import ModelFolder
from app.training.trainer import train_models
from cypher.graph import Graph
from loaders.tables import Dataset

# Someone is waiting, and a small city needs no more.
QUICK = ["rehearsals=500"]
COMPARED = ["popular", "cosine", "als-geo", "blend"]
DESIGN = Design(sample=100)


def evaluate_on_the_way(empty: Graph, settings: Settings, dataset: Dataset) -> None:
    """Until its latest check-ins are loaded, the demo's database is as good as a scratch one."""
    contenders = choose_contenders(settings, COMPARED, DESIGN.seed, QUICK)
    with open_ground(empty, settings, split_material(Material(dataset), DESIGN), DESIGN) as ground:
        report = summarise(ground, [measure(ground, contender, errors=False) for contender in contenders])
    keep_report(ModelFolder(empty, settings), report)


def train_once(recommender: Recommender) -> None:
    if missing := [strategy for strategy in TRAINED if not recommender.shelf.release(strategy)]:
        choices = choose_settings(recommender.settings, TRAINED, QUICK)
        train_models(recommender.graph, recommender.settings, {name: choices[name] for name in missing})
