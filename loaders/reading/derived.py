"""Columns that are made from a table's own, by recipes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce

import pyarrow as pa
import pyarrow.compute as pc

from venuerec.loaders.reading.stream import Block, TableStream, filled, matching

SAME = "\0"  # as the outcome of a case: the cell itself


@dataclass(frozen=True)
class Pick:
    """The first value among the columns whose headings fit."""

    headings: str
    cases: Mapping[str, str] = field(default_factory=dict)  # a cell's value, by the first pattern that fits
    split: str = ""  # what stands between the items of a list
    edits: Mapping[str, str] = field(
        default_factory=dict
    )  # patterns within the value, and what replaces each


class Join:
    """The values of all parts that have one."""

    def __init__(self, separator: str, *parts: "Recipe") -> None:
        self.separator, self.parts = separator, parts


class First:
    """The value of the first part that has one."""

    def __init__(self, *parts: "Recipe") -> None:
        self.parts = parts


Recipe = Pick | Join | First


def fitting(pattern: str, header: Sequence[str]) -> list[int]:
    return [index for index, heading in enumerate(header) if re.fullmatch(pattern, heading, re.IGNORECASE)]


def with_column(table: TableStream, heading: str, make: Callable[[Block], pa.Array]) -> TableStream:
    def blocks() -> Iterator[Block]:
        return (replace(block, columns=[*block.columns, make(block)]) for block in table.blocks())

    return replace(table, header=[*table.header, heading], blocks=blocks, derived=table.derived + 1)


def derive(table: TableStream, recipe: Recipe) -> tuple[TableStream, int | None]:
    """The table with the recipe's column, and its index; None if the table has nothing to make it from."""
    header = table.header[: len(table.header) - table.derived]
    picks = [(index, pick) for pick in _picks(recipe) for index in fitting(pick.headings, header)]
    if not picks:
        return table, None
    if len(picks) == 1 and not (picks[0][1].cases or picks[0][1].split or picks[0][1].edits):
        return table, picks[0][0]
    heading = "+".join(dict.fromkeys(header[index] for index, _ in picks))
    return with_column(table, heading, partial(_values, recipe, header)), len(table.header)


def _picks(recipe: Recipe) -> list[Pick]:
    return [recipe] if isinstance(recipe, Pick) else [pick for part in recipe.parts for pick in _picks(part)]


def _values(recipe: Recipe, header: Sequence[str], block: Block) -> pa.Array:
    if isinstance(recipe, Pick):
        parts = [_translated(recipe, block.columns[index]) for index in fitting(recipe.headings, header)]
    else:
        parts = [_values(part, header, block) for part in recipe.parts]

    def combine(left: pa.Array, right: pa.Array) -> pa.Array:
        if isinstance(recipe, Join):
            left = pc.if_else(filled(right), pc.binary_join_element_wise(left, right, recipe.separator), left)
            return pc.utf8_ltrim(left, recipe.separator)
        return pc.if_else(filled(left), left, right)

    return reduce(combine, parts) if parts else pa.repeat("", len(block))


def _translated(pick: Pick, cells: pa.Array) -> pa.Array:
    values = pa.repeat("", len(cells)) if pick.cases else cells
    for pattern, outcome in reversed(list(pick.cases.items())):
        values = pc.if_else(matching(cells, f"(?i){pattern}"), cells if outcome == SAME else outcome, values)
    for pattern, replacement in pick.edits.items():
        values = pc.replace_substring_regex(values, pattern, replacement)
    return pc.replace_substring(values, pick.split, "|") if pick.split else values
