"""Each model's settings: from `--set`, then the setting `training`, then the model's defaults."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from app.models import settings_class
from app.settings import Settings
from app.training import TRAINED
from cypher.errors import InputError

Choices = dict[str, dict[str, Any]]  # by strategy


def choose_settings(
    settings: Settings, strategies: Sequence[str], assignments: Sequence[str] = ()
) -> Choices:
    """`factors=128` applies to every model that has the setting, and `als.factors=128` to one."""
    for strategy in settings.training.keys() - set(TRAINED):
        raise InputError(f"The setting `training` names {strategy!r}.", f"Choose from {', '.join(TRAINED)}.")
    chosen: Choices = {strategy: dict(settings.training.get(strategy, {})) for strategy in strategies}
    for assignment in assignments:
        target, equals, value = map(str.strip, assignment.partition("="))
        only, _, name = target.rpartition(".")
        name = name.replace("-", "_")
        takers = [s for s in strategies if only in ("", s) and name in settings_class(s).model_fields]
        if not equals or not takers:
            known = "; ".join(f"{s} has {', '.join(settings_class(s).model_fields)}" for s in strategies)
            raise InputError(
                f"--set {assignment} fits no model being trained.", f"Write NAME=VALUE. {known}".strip()
            )
        for strategy in takers:
            chosen[strategy][name] = value
    return {strategy: _checked(strategy, values) for strategy, values in chosen.items()}


def _checked(strategy: str, values: dict[str, Any]) -> dict[str, Any]:
    """Before any work, so that a slip in the last model's settings does not cost the others' time."""
    kind = settings_class(strategy)
    try:
        return kind.model_validate(values).model_dump()
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"{strategy}.{fault['loc'][0]}: {fault['msg']}.",
            f"Its settings are {', '.join(kind.model_fields)}.",
        ) from None
