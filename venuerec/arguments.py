"""Python's values as the options and files that the rest of the product takes."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_origin

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, TypeAdapter, ValidationError

from venuerec.app.fields import Id
from venuerec.app.validation import advice_on, describe_faults
from venuerec.domain.errors import InputError
from venuerec.loaders.reading.options import ReadOptions
from venuerec.loaders.reading.sources import Source, Upload
from venuerec.loaders.tables import Dataset

Table = pd.DataFrame | str | PathLike[str]
Tables = Table | Iterable[Table]
Model = TypeVar("Model", bound=BaseModel)


def options_of(model: type[Model], given: Mapping[str, Any]) -> Model:
    """Also takes one value for a list, tuples for `near` and `bbox`, and a dict for `where`."""
    _refuse_unknown(given, model.model_fields)
    values = {}
    for name, value in given.items():
        if name == "where" and isinstance(value, Mapping):
            value = [f"{key}:{one}" for key, wanted in value.items() for one in _listed(wanted)]
        elif name in ("near", "bbox") and value is not None:
            value = ",".join(map(str, _listed(value)))
        if value is not None:
            is_list = get_origin(model.model_fields[name].annotation) is list
            values[name] = _listed(value) if is_list else _plain(value)
    options: Model = validated(model, values)
    return options


def read_options_of(given: Mapping[str, Any]) -> ReadOptions:
    _refuse_unknown(given, [field.name for field in fields(ReadOptions)])
    options: ReadOptions = validated(ReadOptions, given)
    return options


def id_of(value: object) -> str:
    return str(validated(Id, _plain(value)))


def ids_of(values: object) -> list[str]:
    return list(map(id_of, _listed(values)))


def sources_of(tables: Tables | None, name: str) -> list[Source]:
    """A DataFrame goes through the same reader as a file, and so is checked in the same way."""
    if tables is None:
        return []
    some = [tables] if isinstance(tables, pd.DataFrame | str | PathLike) else tables
    return [_upload(table, name) if isinstance(table, pd.DataFrame) else Path(table) for table in some]


def require_feedback(dataset: Dataset, sources: list[Source]) -> None:
    """A table of likes with only users and venues would otherwise load as check-ins."""
    only_checkins = {table.name for table in dataset.activities} - {table.name for table in dataset.feedback}
    for source in sources:
        if (name := source.name if isinstance(source, Upload) else str(source)) in only_checkins:
            raise InputError(f"There is no feedback in {name}.", "Give it a column `kind` or `rating`.")


def validated(kind: Any, value: object) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(f"An argument is wrong ({describe_faults(error)}).") from None


def _upload(frame: pd.DataFrame, name: str) -> Upload:
    name = f"the DataFrame of {name}"
    try:
        table = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
        return Upload(name, table.to_parquet(index=False, compression=None))
    except (pa.ArrowException, ValueError) as error:
        raise InputError(
            f"Cannot read {name}: {error.args[-1]}.",
            "Give each column one name and one type, as with astype(str).",
        ) from None


def _refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    for name in sorted(set(given).difference(known)):
        raise InputError(f"There is no option {name!r}; {advice_on(name, list(known))}.")


def _listed(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(_plain, value if several else [value]))


def _plain(value: Any) -> Any:
    """Ids and numbers taken out of a DataFrame are NumPy's."""
    return value.item() if isinstance(value, np.generic) else value
