"""The ways in which a column of a table can be read."""

from dataclasses import dataclass
from typing import Literal

ColumnType = Literal["number", "ordered", "tags", "label", "name", "ignore"]


@dataclass(frozen=True)
class Feature:
    """How one column is read. Those of type `name` and `ignore` are not compared."""

    name: str
    type: ColumnType
    weight: float = 1
    order: tuple[str, ...] = ()  # of an ordered column's labels, lowest first
