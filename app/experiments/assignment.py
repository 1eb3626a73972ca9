"""Which variant a user gets. It is computed and not stored, so every replica agrees."""

from bisect import bisect
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple

from venuerec.cypher.experiments import Experiment, Exposure, read_experiment, save_exposures
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import InputError
from venuerec.domain.values import now


class Assignment(NamedTuple):
    experiment: str
    variant: str
    strategy: str
    user: str

    def record(self, graph: Graph, venues: list[str]) -> None:
        save_exposures(graph, [Exposure(self.experiment, self.variant, self.user, now(), venues)])


def assign(experiment: Experiment, user: str) -> Assignment:
    """The experiment's name is hashed too, so that two experiments split users independently."""
    draw = int.from_bytes(sha256(f"{experiment.name}:{user}".encode()).digest()[:8])
    chosen = bisect(list(accumulate(experiment.weights)), draw % sum(experiment.weights))
    return Assignment(experiment.name, experiment.variants[chosen], experiment.strategies[chosen], user)


def assignment_for(graph: Graph, name: str, user: str | None, strategy: str | None) -> Assignment | None:
    """For a request that names this experiment and this strategy. None if the experiment has stopped."""
    if strategy:
        raise InputError("An experiment chooses the strategy.", "Give experiment or strategy, not both.")
    if user is None:
        raise InputError("An experiment needs a user to follow.", "Ask for a user's recommendations instead.")
    experiment = read_experiment(graph, name)
    return None if experiment.stopped else assign(experiment, user)
