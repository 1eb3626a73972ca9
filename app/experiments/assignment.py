"""Which variant a user gets. It is computed and not stored, so every replica agrees."""

from bisect import bisect
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple, TypeVar

from venuerec.app.experiments.definition import Variant, variant_of
from venuerec.app.fields import checked
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.cypher.experiments import Experiment, Exposure, read_experiment, save_exposures
from venuerec.cypher.graph import Graph
from venuerec.domain.errors import InputError
from venuerec.domain.values import now

# A variant adds to these, so that it cannot bring back what the app has ruled out.
_ADDED_TO = {"exclude", "exclude_category", "where"}

Options = TypeVar("Options", bound=RecommendationOptions)


class Assignment(NamedTuple):
    experiment: str
    variant: Variant
    user: str

    def options(self, asked: RecommendationOptions, model: type[Options]) -> Options:
        """The request's, with the variant's in their place. Those that `model` lacks are dropped."""
        values = asked.model_dump()
        values.update(experiment=None, strategy=self.variant.strategy)
        for name, value in self.variant.options.items():
            values[name] = [*values[name], *value] if name in _ADDED_TO else value
        if not values["near"]:
            values["radius_km"] = None
        return checked(model, values)

    def record(self, graph: Graph, venues: list[str]) -> None:
        save_exposures(graph, [Exposure(self.experiment, self.variant.title, self.user, now(), venues)])


def assign(experiment: Experiment, user: str) -> Assignment:
    """The experiment's name is hashed too, so that two experiments split users independently."""
    draw = int.from_bytes(sha256(f"{experiment.name}:{user}".encode()).digest()[:8])
    chosen = bisect(list(accumulate(experiment.weights)), draw % sum(experiment.weights))
    return Assignment(experiment.name, variant_of(experiment, chosen), user)


def assignment_for(graph: Graph, user: str | None, options: RecommendationOptions) -> Assignment | None:
    """None if the request names no experiment, or one that has stopped."""
    if not options.experiment:
        return None
    if options.strategy:
        raise InputError("An experiment chooses the strategy.", "Give experiment or strategy, not both.")
    if user is None:
        raise InputError("An experiment needs a user to follow.", "Ask for a user's recommendations instead.")
    experiment = read_experiment(graph, options.experiment)
    return None if experiment.stopped else assign(experiment, user)
