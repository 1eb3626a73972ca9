"""Each model's settings: from `--set`, then the setting `training`, then the model's defaults."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from venuerec.app.models import settings_class
from venuerec.app.settings import Settings
from venuerec.app.training import MODEL_NAMES
from venuerec.app.validation import describe_faults
from venuerec.domain.errors import InputError

Choices = dict[str, dict[str, Any]]  # by strategy
Start = tuple[type[BaseModel], dict[str, Any]]  # which settings a strategy has, and the values stated so far


def choose_settings(
    settings: Settings, strategies: Sequence[str], assignments: Sequence[str] = ()
) -> Choices:
    return apply_assignments(
        {strategy: model_settings(settings, strategy) for strategy in strategies}, assignments
    )


def settings_to_retrain(settings: Settings, earlier: Choices) -> Choices:
    """Each model keeps the settings of the one that it replaces, but for those that `training` states."""
    choices = {}
    for strategy, values in earlier.items():
        kind, stated = model_settings(settings, strategy)
        kept = {name: value for name, value in values.items() if name in kind.model_fields}
        choices[strategy] = _checked(strategy, kind, kept | stated)
    return choices


def model_settings(settings: Settings, strategy: str) -> Start:
    for unknown in settings.training.keys() - set(MODEL_NAMES):
        raise InputError(
            f"The setting `training` names {unknown!r}.", f"Choose from {', '.join(MODEL_NAMES)}."
        )
    return settings_class(strategy), dict(settings.training.get(strategy, {}))


def apply_assignments(starts: Mapping[str, Start], assignments: Sequence[str]) -> Choices:
    """`factors=128` applies to every strategy that has the setting, and `als.factors=128` to one.

    All are checked at once, so that a slip in the last model's settings does not cost the others' time.
    """
    for assignment in assignments:
        target, equals, value = map(str.strip, assignment.partition("="))
        only, _, name = target.rpartition(".")
        name = name.replace("-", "_")
        takers = [
            values
            for strategy, (kind, values) in starts.items()
            if only in ("", strategy) and name in kind.model_fields
        ]
        if not equals or not takers:
            known = [_offer(strategy, kind) for strategy, (kind, _) in starts.items() if kind.model_fields]
            raise InputError(
                f"--set {assignment} fits none of these strategies.", "\n".join(["Write NAME=VALUE.", *known])
            )
        for values in takers:
            values[name] = value
    return {strategy: _checked(strategy, *start) for strategy, start in starts.items()}


def _checked(strategy: str, kind: type[BaseModel], values: dict[str, Any]) -> dict[str, Any]:
    try:
        return kind.model_validate(values).model_dump()
    except ValidationError as error:
        raise InputError(f"{strategy}.{describe_faults(error)}.", _offer(strategy, kind)) from None


def _offer(strategy: str, kind: type[BaseModel]) -> str:
    return f"{strategy} has {', '.join(kind.model_fields)}."
