"""A seeded search for a strategy's settings, on a validation part."""

import random
from collections.abc import Sequence
from itertools import product
from typing import Any

from pydantic import BaseModel, Field

from venuerec.app import progress
from venuerec.app.evaluation.configurations import Configuration
from venuerec.app.evaluation.holdout import Holdout
from venuerec.app.evaluation.measuring import measure
from venuerec.app.evaluation.summary import difference, mean_share
from venuerec.app.intervals import Estimate

Space = dict[str, Sequence[Any]]

_FACTORS: Space = {
    "factors": (16, 32, 64, 128),
    "regularisation": (3, 10, 30, 100),
    "confidence": (5, 20, 60),
}
_NEIGHBOURS: Space = {"neighbours": (25, 50, 100, 200, 400, 800)}
_WEIGHTING: Space = {"weighting": ("log", "raw", "binary")}
SPACES: dict[str, Space] = {
    "cosine": _NEIGHBOURS | _WEIGHTING | {"min_common": (1, 2, 3)},
    "als": _FACTORS,
    "als-geo": _FACTORS | _NEIGHBOURS | {"distance_strength": (0, 0.03, 0.1, 0.3, 1)},
    "als-cluster": _FACTORS | _NEIGHBOURS | {"clusters": (2, 4, 8, 16, 32)},
    "blend": {"candidates": (100, 200, 400)},
}


class Trial(BaseModel):
    settings: dict[str, Any]
    score: Estimate
    gain: Estimate = Field(description="Over the current settings, paired by user.")


class Tuning(BaseModel):
    strategy: str
    current: Trial
    best: Trial
    trials: list[Trial] = Field(description="The best first.")

    @property
    def improved(self) -> bool:
        """Whether the best trial's gain is more than chance."""
        return (self.best.gain.low or 0) > 0


def tune_strategy(holdout: Holdout, current: Configuration, metric: str, trials: int) -> Tuning:
    """The first trial is the current settings, which also win a tie. Each later one is the untried
    combination nearest to the best so far, so that a few trials climb rather than scatter."""
    space, draw = SPACES[current.strategy], random.Random(holdout.design.seed)
    start = {name: current.settings[name] for name in space}
    choices = [dict.fromkeys([*values, start[name]]) for name, values in space.items()]
    untried = [dict(zip(space, values, strict=True)) for values in product(*choices)]
    draw.shuffle(untried)
    tried: list[Trial] = []
    values, baseline = start, None
    while True:
        untried.remove(values)
        progress.note(f"Trial {len(tried) + 1} of {current.strategy}: {describe(values)}")
        measured = measure(holdout, current._replace(settings=current.settings | values), errors=False)
        baseline = baseline or measured
        gain = difference(measured, baseline, metric)
        tried.append(Trial(settings=values, score=mean_share(measured.by_user[metric]), gain=gain))
        ranked = sorted(tried, key=lambda trial: -trial.score.value)
        if len(tried) == trials or not untried:
            return Tuning(strategy=current.strategy, current=tried[0], best=ranked[0], trials=ranked)
        values = _nearest(untried, ranked[0].settings)


def describe(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


def _nearest(untried: list[dict[str, Any]], best: dict[str, Any]) -> dict[str, Any]:
    return min(untried, key=lambda values: sum(values[name] != best[name] for name in best))
