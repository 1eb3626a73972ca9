"""Trained models: arrays in, rankings out. Nothing here knows of the database or the routes."""

from pathlib import Path
from typing import Any, get_type_hints

import orjson
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from venuerec.app.models.als import Als
from venuerec.app.models.als_cluster import AlsCluster
from venuerec.app.models.als_geo import AlsGeo
from venuerec.app.models.base import Model, ModelSettings, Progress
from venuerec.app.models.blend.model import Blend
from venuerec.app.models.next_checkin.model import NextCheckin
from venuerec.app.models.snapshot import Snapshot
from venuerec.app.models.storage import decode, encode
from venuerec.app.validation import describe_faults
from venuerec.domain.errors import ConflictError, InputError

# Each has a class method `fit`, for settings of the class that its `settings` field names.
Trainable = type[Als | AlsGeo | AlsCluster | Blend | NextCheckin]
Fitted = Model | NextCheckin
MODELS: dict[str, Trainable] = {
    "als": Als, "als-geo": AlsGeo, "als-cluster": AlsCluster, "blend": Blend, "next": NextCheckin,
}  # fmt: skip

# Raise a model's format whenever its saved arrays change in layout or meaning, as when blend gains a feature.
FORMATS: dict[str, int] = {}
MANIFEST = "model.json"


def format_of(strategy: str) -> int:
    return FORMATS.get(strategy, 1)


def settings_class(strategy: str) -> type[ModelSettings]:
    kind: type[ModelSettings] = get_type_hints(MODELS[strategy])["settings"]
    return kind


def fit(
    strategy: str,
    snapshot: Snapshot,
    settings: dict[str, Any] | None = None,
    progress: Progress = lambda stage, share: None,
) -> Fitted:
    """Settings left out take their defaults."""
    kind = settings_class(strategy)
    try:
        checked: Any = kind.model_validate(settings or {})
    except ValidationError as error:
        raise InputError(
            f"A setting of {strategy} is wrong ({describe_faults(error)}).",
            f"Its settings are {', '.join(kind.model_fields)}.",
        ) from None
    # The products are small, and threads that wait on each other only slow them. ALS runs threads of its own.
    with threadpool_limits(1, "blas"):
        model = MODELS[strategy].fit(snapshot, checked, progress)
    progress("Trained", 1)
    return model


def save(model: Fitted, folder: Path) -> None:
    """Into a new folder, lest a worker read parts of two models."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / MANIFEST).exists():
        raise ConflictError(f"{folder} already holds a model.", "Save to a new folder.")
    strategy = next(name for name, kind in MODELS.items() if type(model) is kind)
    manifest = {"format": format_of(strategy), "strategy": strategy, "model": encode(model, folder, "model")}
    (folder / MANIFEST).write_bytes(orjson.dumps(manifest))


def load(folder: Path) -> Fitted:
    remedy = "Train it again with `venuerec train`."
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != format_of(manifest["strategy"]):
            raise ConflictError(f"The model in {folder} is from another version of venuerec.", remedy)
        model: Fitted = decode(MODELS[manifest["strategy"]], manifest["model"], folder, "model")
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise ConflictError(f"The model in {folder} cannot be read ({error}).", remedy) from None
    return model
