"""What an experiment shows so far. Credit is worked out here, which keeps it off the check-in path."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from venuerec.app.experiments.definition import Screen, variant_of
from venuerec.app.intervals import Estimate, Rate
from venuerec.cypher.experiments import Experiment, UserOutcome, read_outcomes
from venuerec.cypher.graph import Graph
from venuerec.domain.values import to_moment

WINDOW = 7 * 86_400 * 1_000_000
# Below these, the normal approximation behind the intervals is not to be trusted.
MIN_USERS = 50
MIN_CONVERTED = 10

Verdict = Literal["better", "worse", "no clear difference", "too little data"]


class VariantReport(BaseModel):
    name: str
    strategy: str | None
    screen: Screen | None
    options: dict[str, Any]
    weight: int
    users: int
    lists: int
    shown: int = Field(description="Venues shown, each counted once for a user.")
    credited: int = Field(description="Of those, the ones visited within seven days of being shown.")
    converted_users: int = Field(description="Users with at least one credited venue.")
    rate: Estimate = Field(description="Credited over shown.")
    user_rate: Estimate = Field(description="Converted users over users.")
    difference: Estimate | None = Field(None, description="Its rate minus the control's.")
    verdict: Verdict | None = Field(None, description="Against the control, for which it is null.")


class ExperimentReport(BaseModel):
    name: str
    started_at: datetime | None
    stopped_at: datetime | None
    enough_data: bool
    summary: str
    variants: list[VariantReport] = Field(description="The first is the control.")


def report_on(graph: Graph, experiment: Experiment) -> ExperimentReport:
    return summarise(experiment, read_outcomes(graph, experiment.name, WINDOW))


def summarise(experiment: Experiment, outcomes: Sequence[UserOutcome]) -> ExperimentReport:
    groups = [[user for user in outcomes if user.variant == name] for name in experiment.variants]
    rates = [Rate.of([user.credited for user in group], [user.shown for user in group]) for group in groups]
    control, *others = variants = [
        _variant(experiment, position, group, rates[position]) for position, group in enumerate(groups)
    ]
    for variant, rate in zip(others, rates[1:], strict=True):
        variant.difference = rate.minus(rates[0]).estimate(least=-1, most=1, comparisons=len(others))
        variant.verdict = _verdict(control, variant, variant.difference)
    return ExperimentReport(
        name=experiment.name,
        started_at=to_moment(experiment.started),
        stopped_at=to_moment(experiment.stopped),
        enough_data=all(variant.verdict != "too little data" for variant in others),
        summary=" ".join(_sentence(control, variant) for variant in others),
        variants=variants,
    )


def _variant(experiment: Experiment, position: int, users: list[UserOutcome], rate: Rate) -> VariantReport:
    converted = [user.credited > 0 for user in users]
    return VariantReport(
        **dict(variant_of(experiment, position)),
        users=len(users),
        lists=sum(user.lists for user in users),
        shown=sum(user.shown for user in users),
        credited=sum(user.credited for user in users),
        converted_users=sum(converted),
        rate=_share(rate),
        user_rate=_share(Rate.of(converted)),
    )


def _share(rate: Rate) -> Estimate:
    """While no user differs from another, the spread is unknown rather than zero."""
    return rate._replace(error=rate.error or None).estimate(most=1)


def _verdict(control: VariantReport, variant: VariantReport, difference: Estimate) -> Verdict:
    smaller, both = min(control.users, variant.users), control.users + variant.users
    # What the smaller side would see if the two were alike: with uneven weights it is the weak spot.
    converted = control.converted_users + variant.converted_users
    if smaller < MIN_USERS or converted * smaller / both < MIN_CONVERTED:
        return "too little data"
    if difference.low is None or difference.high is None:
        return "too little data"
    return "better" if difference.low > 0 else "worse" if difference.high < 0 else "no clear difference"


def _sentence(control: VariantReport, variant: VariantReport) -> str:
    if variant.verdict == "too little data":
        return (
            f"There is too little data to compare {variant.name} with {control.name}: it takes {MIN_USERS} "
            f"users in each, and about {MIN_CONVERTED} in each who visit a venue they were shown."
        )
    if variant.verdict == "no clear difference":
        return f"There is no clear difference between {variant.name} and {control.name}."
    return f"{variant.name} is {variant.verdict} than {control.name}."
