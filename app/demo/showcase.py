"""What the demo's first start adds to its city: an evaluation."""

from venuerec.app.evaluation.configurations import choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import open_holdout
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.report import keep_report
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.evaluation.summary import summarise
from venuerec.app.settings import Settings
from venuerec.app.training.folder import ModelFolder
from venuerec.cypher.graph import Graph
from venuerec.loaders.tables import Dataset

# Someone is waiting, and a small city needs no more.
QUICK = ["rehearsals=500"]
COMPARED = ["popular", "cosine", "als-geo", "blend"]
DESIGN = EvaluationDesign(sample=100)


def evaluate_on_the_way(empty: Graph, settings: Settings, dataset: Dataset) -> None:
    """Until its latest check-ins are loaded, the demo's database is as good as a scratch one."""
    configurations = choose_configurations(settings, COMPARED, DESIGN.seed, QUICK)
    with open_holdout(empty, settings, split_data(SourceData(dataset), DESIGN), DESIGN) as holdout:
        report = summarise(
            holdout, [measure(holdout, configuration, errors=False) for configuration in configurations]
        )
    keep_report(ModelFolder(empty, settings), report)
