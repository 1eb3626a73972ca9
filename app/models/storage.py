"""Dataclasses of arrays as a folder of .npy files and one JSON document. Reading one runs no code."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.sparse import csr_array

SPARSE_PARTS = ("data", "indices", "indptr")


def encode(value: Any, folder: Path, name: str) -> Any:
    """Writes the arrays in `value` to the folder, and returns the rest as JSON values."""
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}.npy", value, allow_pickle=False)
        return {"shape": value.shape}
    if isinstance(value, csr_array):
        parts = {part: encode(getattr(value, part), folder, f"{name}.{part}") for part in SPARSE_PARTS}
        return {"shape": value.shape, **parts}
    if isinstance(value, BaseModel):
        return value.model_dump()
    if is_dataclass(value):
        return {
            field.name: encode(getattr(value, field.name), folder, f"{name}.{field.name}")
            for field in fields(value)
        }
    if isinstance(value, tuple) and not all(isinstance(item, str) for item in value):
        return [encode(item, folder, f"{name}.{index}") for index, item in enumerate(value)]
    return value


def decode(kind: Any, value: Any, folder: Path, name: str) -> Any:
    """Undoes `encode`, led by type hints alone."""
    origin = get_origin(kind) or kind
    if origin is UnionType:
        (present,) = set(get_args(kind)) - {NoneType}
        return None if value is None else decode(present, value, folder, name)
    if origin in (str, float):
        return origin(value)
    if origin is tuple:
        item = get_args(kind)[0]
        if item is str:
            return tuple(value)
        return tuple(decode(item, part, folder, f"{name}.{index}") for index, part in enumerate(value))
    if origin in (np.ndarray, NDArray):  # newer NumPy makes NDArray a `type` alias, which is its own origin
        return np.load(folder / f"{name}.npy").reshape(value["shape"])
    if origin is csr_array:
        data, indices, indptr = (
            decode(np.ndarray, value[part], folder, f"{name}.{part}") for part in SPARSE_PARTS
        )
        matrix = csr_array((data, indices, indptr), shape=tuple(value["shape"]))
        matrix.check_format()  # SciPy trusts indices, so a damaged one would crash the process
        return matrix
    if issubclass(origin, BaseModel):
        return origin.model_validate(value)
    # Fields go by position, so one may be renamed, or added last with a default, within the same format.
    saved = zip(get_type_hints(kind).values(), value, strict=False)
    return kind(*(decode(hint, value[field], folder, f"{name}.{field}") for hint, field in saved))
