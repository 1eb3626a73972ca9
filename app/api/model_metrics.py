"""The models' ages and the state of automatic training, as the folder of models has them, for `/metrics`."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from venuerec.app.training.attempt import Attempt
from venuerec.app.training.folder import ModelFolder
from venuerec.app.training.loaded import LoadedModels
from venuerec.domain.errors import UnavailableError


def model_metrics(models: LoadedModels) -> bytes:
    try:
        return generate_latest(_Models(models.folder))
    except UnavailableError:  # only Neo4j can say which folder it is; the other metrics must still come
        return b""


@dataclass(frozen=True)
class _Models(Collector):
    folder: ModelFolder

    def collect(self) -> Iterator[Metric]:
        ages = GaugeMetricFamily("venuerec_model_age_seconds", "Since it was trained.", labels=["model"])
        for name, release in self.folder.newest().items():
            ages.add_metric([name], release.age_seconds)
        attempt = Attempt.read(self.folder)
        yield ages
        yield GaugeMetricFamily("venuerec_training", "1 while training runs.", attempt.state == "training")
        yield GaugeMetricFamily(
            "venuerec_training_failures", "Automatic trainings, in a row.", attempt.failures
        )
