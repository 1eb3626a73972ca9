"""Item-based recommendation step by step, on data small enough to draw: A, then AᵀA, then (AᵀA)·u."""

import csv
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from venuerec.app.similarity.answers import Status
from venuerec.app.similarity.matrix import similarity_matrix
from venuerec.app.similarity.measures import Measure
from venuerec.domain.arrays import TIE_DECIMALS, Floats
from venuerec.domain.errors import InputError

MAX_USERS = 200
MAX_ITEMS = 100
MAX_LINE = 2000
MAX_VALUE = 1e12
_USER_HEADING = re.compile(r"(user|customer)[\W_]*(id)?", re.IGNORECASE)
_ITEM_HEADING = re.compile(r"(item|venue|place|product|movie|book)(id)?|.*[\W_]id", re.IGNORECASE)

Preferences = Mapping[tuple[str, str], float]  # by user and item


class Line(NamedTuple):
    number: int
    user: str
    item: str
    value: float


@dataclass(frozen=True)
class Walkthrough:
    users: list[str]
    items: list[str]
    visits: Floats  # A: users × items
    matrix: Floats  # items × items; AᵀA of boolean visits under co-occurrence
    vector: Floats  # u
    scores: Floats  # matrix · u
    status: list[Status]  # at most one item is recommended: the best unseen one, if it scores above 0


def walk_through(
    preferences: Preferences, vector: Mapping[str, float], measure: Measure = "cooccurrence"
) -> Walkthrough:
    """`vector` is the history to recommend for, by item. Users and items come out in order of id."""
    users, items = (sorted({pair[side] for pair in preferences}) for side in (0, 1))
    if not preferences or len(users) > MAX_USERS or len(items) > MAX_ITEMS:
        raise InputError(
            f"There are {len(users):,} users and {len(items):,} items.",
            f"Give 1 to {MAX_USERS} users and 1 to {MAX_ITEMS} items, as lines of user,item.",
        )
    for item, value in vector.items():
        if item not in items:
            raise InputError(f"No user has the item {item!r}.", "Leave it out of the vector.")
        _check_value(value, f"The value of {item!r}")

    visits = np.array([[preferences.get((user, item), 0) for item in items] for user in users], np.float64)
    matrix = similarity_matrix(csr_array(visits), measure)
    history = np.array([vector.get(item, 0) for item in items], np.float64)
    scores = matrix @ history
    status: list[Status] = ["seen" if value else "outscored" for value in history]
    unseen = np.where(history > 0, 0, scores.round(TIE_DECIMALS))
    if unseen.max() > 0:
        status[unseen.argmax()] = "recommended"
    return Walkthrough(users, items, visits, matrix, history, scores, status)


def preferences_in(lines: list[Line]) -> Preferences:
    """As in Mahout, a repeated pair replaces the earlier one."""
    return {(line.user, line.item): line.value for line in lines}


def parse_lines(text: str) -> list[Line]:
    """Lines of `user,item[,value[,timestamp]]`, under a line of headings if there is one."""
    lines: list[Line] = []
    may_be_headings = True
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if not line.strip(" \t,;") or line.lstrip().startswith("#"):
            continue
        user, item, value, *_ = *_fields(line, number), "", ""
        if not user or not item:
            raise InputError(f"Line {number} lacks a user or an item.", "Write it as user,item.")
        first, may_be_headings = may_be_headings, False
        if first and _USER_HEADING.fullmatch(user) and (_ITEM_HEADING.fullmatch(item) or value[:1].isalpha()):
            continue
        try:
            amount = float(value.replace(",", ".") or 1)
        except ValueError:
            amount = math.nan
        _check_value(amount, f"Line {number}: the value {value[:40]!r}")
        lines.append(Line(number, user, item, amount))
    return lines


def _fields(line: str, number: int) -> list[str]:
    if len(line) > MAX_LINE:
        raise InputError(f"Line {number} is longer than {MAX_LINE:,} characters.", "Write it as user,item.")
    unquoted = re.sub('"[^"]*"', '""', line.strip())
    separator = next((mark for mark in "\t;," if mark in unquoted), " ")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _check_value(value: float, subject: str) -> None:
    if not 0 <= value <= MAX_VALUE:
        raise InputError(f"{subject} is not a number from 0 to {MAX_VALUE:g}.", "Give a count or a rating.")
